"""Frozen types that every stage speaks."""

from longcheck.records.base import Record, Span
from longcheck.records.document import (
    Block,
    Citation,
    Claim,
    Container,
    Document,
    Extraction,
    Ornament,
    Run,
    Skipped,
    Style,
)
from longcheck.records.report import (
    CheckedClaim,
    Counts,
    Difference,
    EngineName,
    Evidence,
    FailOn,
    Failure,
    Reference,
    Report,
    Stance,
    Step,
    Stop,
    Usage,
    Verdict,
)
from longcheck.records.sources import Link, Page, Paragraph, ParsedPage, Passage, SearchResult

__all__ = [
    "Block", "CheckedClaim", "Citation", "Claim", "Container", "Counts", "Difference", "Document", "EngineName",
    "Evidence", "Extraction", "FailOn", "Failure", "Link", "Ornament", "Page", "Paragraph", "ParsedPage", "Passage",
    "Record", "Reference", "Report", "Run", "SearchResult", "Skipped", "Span", "Stance", "Step", "Stop", "Style",
    "Usage", "Verdict",
]  # fmt: skip
