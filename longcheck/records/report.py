"""The report: the stored result of one check. Its JSON is a released format."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field, JsonValue

from longcheck.records.base import Record, Span
from longcheck.records.document import Block, Claim, Skipped

Verdict = Literal["supported", "refuted", "unverifiable", "failed"]
Stance = Literal["supports", "refutes", "neutral"]
Stop = Literal["confident", "search_limit", "repeated_query", "repeated_results", "no_query"]


class Reference(Record):
    """A page that a passage cites or links to."""

    url: str
    text: str
    """The cited page's most relevant words if it was read, or else the link's own."""
    read: bool = False
    attention: float | None = None


class Evidence(Record):
    text: str
    """Verbatim from the source."""
    url: str
    title: str = ""
    date: str | None = None
    stance: Stance
    quality: float
    context: str = ""
    """The passage with the text around it."""
    references: tuple[Reference, ...] = ()
    marks: tuple[Span, ...] = ()
    """The deciding words, as offsets into this passage's `text`."""
    snippet: bool = False
    """The page could not be had, so this is the search engine's excerpt."""
    attention: float | None = None
    """This passage's share in the claim's verdict; null without the graph."""
    context_attention: float | None = None
    excerpt: int | None = None
    """Passages of one claim that have the same number were read together."""
    headers: tuple[str, ...] = ()
    """For a table row: the header of each value in `text`, where " | " parts the values."""


class Step(Record):
    query: str | None
    """Null for a step that made no search: one that read pages already fetched, or asked the model alone."""
    confidence: float
    """The confidence after this step."""


class Failure(Record):
    code: str
    message: str


class Difference(Record):
    """The value on which a refuted claim and its source part ways."""

    claimed: str
    found: str


class CheckedClaim(Claim):
    verdict: Verdict
    label: bool | None = None
    """The best guess, given for `unverifiable` too; null only when `failed`."""
    p_true: float | None = None
    confidence: float = 0.0
    basis: Literal["evidence", "knowledge"] | None = None
    evidence: tuple[Evidence, ...] = ()
    """The deciding passage comes first."""
    steps: tuple[Step, ...] = ()
    stop: Stop | None = None
    """The rule that ended the loop."""
    reason: str | None = None
    unsupported: tuple[Span, ...] = ()
    """The words that the evidence does not bear out, as offsets into this claim's `text`."""
    working: str | None = None
    """The arithmetic that leads from the evidence to a number in the claim."""
    difference: Difference | None = None
    correction: str | None = None
    error: Failure | None = None


class Counts(Record):
    supported: int = 0
    refuted: int = 0
    unverifiable: int = 0
    failed: int = 0

    @classmethod
    def of(cls, claims: Iterable[CheckedClaim]) -> Self:
        return cls.model_validate(Counter(claim.verdict for claim in claims))

    @property
    def total(self) -> int:
        return self.supported + self.refuted + self.unverifiable + self.failed


class Usage(Record):
    searches: int = 0
    pages: int = 0
    model_calls: int = 0
    tokens: int = 0
    seconds: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: value + getattr(other, name) for name, value in self})


class Report(Record):
    schema_version: Literal[1] = Field(default=1, alias="schema")
    text: str
    """What all spans refer to, in code points."""
    title: str = ""
    question: str = ""
    score: float | None
    """The share confirmed: supported claims over all distinct claims; null when there are none, or when any failed."""
    estimate: float | None = None
    """The share of the claims that is likely to be true; null when `score` is, or when the report is uncalibrated."""
    complete: bool
    counts: Counts
    claims: tuple[CheckedClaim, ...]
    skipped: tuple[Skipped, ...] = ()
    unchecked: float = 0.0
    """The share of the text's letters and digits that was skipped, code included."""
    usage: Usage = Usage()
    blocks: tuple[Block, ...] = ()
    warnings: tuple[str, ...] = ()
    calibrated: bool = False
    """Whether `p_true` and `confidence` come from weights trained for the encoders in use."""
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    models: dict[str, str] = Field(default_factory=dict)
    version: str = ""
