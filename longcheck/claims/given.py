"""Claims that the user supplies, which are checked as they stand."""

import re
from collections.abc import Sequence

from longcheck.claims.merging import merge_repeats
from longcheck.errors import InputError
from longcheck.records import Block, Claim, Document, Extraction, Run


def given_claims(claims: Sequence[str | Claim], document: Document | None) -> tuple[Document, Extraction]:
    """Tie the claims to the document or, with none, to a text that is the claims joined by newlines."""
    given = [Claim(text=claim) if isinstance(claim, str) else claim for claim in claims]
    for number, claim in enumerate(given, 1):
        if not claim.text.strip():
            raise InputError(f"claim {number} is empty")
    if document is None:
        document = _document_of([claim.text for claim in given])
        placed = [
            claim.model_copy(update={"spans": (block.span,)})
            for claim, block in zip(given, document.blocks, strict=True)
        ]
    else:
        placed = [_placed(claim, number, document.text) for number, claim in enumerate(given, 1)]
    return document, Extraction(text=document.text, claims=merge_repeats(placed))


def _document_of(lines: Sequence[str]) -> Document:
    blocks = []
    start = 0
    for line in lines:
        span = (start, start + len(line))
        blocks.append(Block(kind="paragraph", span=span, runs=(Run(span=span, text=line),)))
        start = span[1] + 1
    return Document(text="\n".join(lines), blocks=tuple(blocks))


def _placed(claim: Claim, number: int, text: str) -> Claim:
    for start, end in claim.spans:
        if not 0 <= start < end <= len(text):
            raise InputError(f"claim {number}: span [{start}, {end}] is not within the text's {len(text)} characters")
    if claim.spans:
        return claim
    # The text may wrap its lines, or go on where the claim has its full stop; "in 19" is not found in "in 1950".
    words = claim.text.strip().rstrip(".。").split() or claim.text.split()
    pattern = r"(?<![A-Za-z0-9])" + r"\s+".join(map(re.escape, words)) + r"(?![A-Za-z0-9]|[.,]\d)"
    if claim.text.rstrip().endswith((".", "。")):
        pattern += "[.。]?"
    return claim.model_copy(update={"spans": tuple(found.span() for found in re.finditer(pattern, text))})
