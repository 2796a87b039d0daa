"""The report: the stored result of one check. Its JSON is a released format."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal, Self, get_args

from pydantic import Field, JsonValue

from longcheck.errors import InputError
from longcheck.records.base import Record, Span
from longcheck.records.document import Block, Citation, Claim, Ornament, Skipped
from longcheck.records.feedback import feedback_on

Verdict = Literal["supported", "refuted", "unverifiable", "failed"]
FailOn = Literal["refuted", "unverifiable"]
Stance = Literal["supports", "refutes", "neutral"]
EngineName = Literal["embedded", "multilingual", "llm"]
Stop = Literal["confident", "search_limit", "repeated_query", "repeated_results", "no_query"]

_WORST_FIRST: tuple[Verdict, ...] = ("refuted", "unverifiable", "failed", "supported")
_MOST_IN_FEEDBACK = 20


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

    @property
    def quote(self) -> str:
        return "".join(label + value for label, value in self.labelled_parts())

    def labelled_parts(self) -> list[tuple[str, str]]:
        """`text` in parts, each after what a quote puts before it: a table row has its header before each value."""
        parts = re.split(r"(?<= \| )", self.text)
        if len(parts) != len(self.headers):
            return [(f"{' | '.join(self.headers)}: " if self.headers else "", self.text)]
        return [(f"{header}: " if header else "", part) for header, part in zip(self.headers, parts, strict=True)]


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
    engine: EngineName | None = None
    """What decided it: the English encoders, the multilingual ones, or the LLM."""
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

    @property
    def proof(self) -> tuple[Evidence, ...]:
        """The passages that settled it."""
        if self.verdict not in ("supported", "refuted") or self.basis == "knowledge":
            return ()
        return tuple(
            self.evidence[at] for at in self.best_excerpt("supports" if self.verdict == "supported" else "refutes")
        )

    @property
    def faulty_citations(self) -> tuple[Citation, ...]:
        return tuple(citation for citation in self.citations if citation.outcome not in ("backs", None))

    @property
    def is_problem(self) -> bool:
        return self.verdict != "supported" or bool(self.faulty_citations)

    def best_excerpt(self, stance: Stance) -> list[int]:
        """The places of the first passage of that stance, and of those that were read together with it."""
        places = [at for at, each in enumerate(self.evidence) if each.stance == stance]
        excerpt = self.evidence[places[0]].excerpt if places else None
        return [at for at in places if self.evidence[at].excerpt == excerpt] if excerpt else places[:1]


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
    ornaments: tuple[Ornament, ...] = ()
    warnings: tuple[str, ...] = ()
    calibrated: bool = False
    """Whether `p_true` and `confidence` come from weights trained for the encoders in use."""
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    models: dict[str, str] = Field(default_factory=dict)
    version: str = ""

    @property
    def problems(self) -> tuple[CheckedClaim, ...]:
        """The claims that are not supported, or whose citation does not hold. The worst come first."""
        found = (claim for claim in self.claims if claim.is_problem)
        return tuple(sorted(found, key=lambda claim: _WORST_FIRST.index(claim.verdict)))

    def falling_short(self, fail_on: FailOn) -> tuple[CheckedClaim, ...]:
        """The claims with that verdict or a worse one."""
        if fail_on not in get_args(FailOn):
            raise InputError(f"fail_on is 'refuted' or 'unverifiable', not {fail_on!r}")
        return tuple(claim for claim in self.problems if claim.verdict in ("refuted", fail_on))

    def passes(self, *, fail_on: FailOn | None = None, fail_under: float | None = None) -> bool:
        """As the flags of those names. With neither, every claim must be supported. An incomplete one never passes."""
        if fail_under is not None and not 0 <= fail_under <= 1:
            raise InputError(f"fail_under is a share from 0 to 1, not {fail_under}")
        fail_on = fail_on or ("unverifiable" if fail_under is None else None)
        is_under = fail_under is not None and (self.score is None or self.score < fail_under)
        return not (fail_on and self.falling_short(fail_on)) and self.complete and not is_under

    def feedback(self) -> str:
        """The problems in plain words, with what the sources say. Empty if there are none."""
        return feedback_on(self.problems, _MOST_IN_FEEDBACK)
