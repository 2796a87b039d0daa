"""Which texts of a run fall short of its gate, and why."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from longcheck.records import CheckedClaim, FailOn, Report
from longcheck.records.feedback import feedback_on, shortened
from longcheck.report.wording import counted, percent

_MOST_CLAIMS = 5
_MOST_ROWS = 20


@dataclass(frozen=True)
class GateResult:
    """Of one row or file."""

    name: str
    file: str | None = None
    line: int | None = None
    """A row's. Without one, its claims have their own."""
    report: Report | None = None
    error: str | None = None
    """Why it is incomplete."""
    failure: str | None = None
    claims: tuple[CheckedClaim, ...] = ()
    """Those that made it fail."""

    @property
    def details(self) -> str:
        return feedback_on(self.claims, _MOST_CLAIMS)


@dataclass(frozen=True)
class Gate:
    fail_on: FailOn | None = None
    fail_under: float | None = None

    def failure(self, report: Report) -> tuple[str | None, tuple[CheckedClaim, ...]]:
        """The reason and the claims behind it, for a complete report."""
        if self.fail_under is not None and not report.passes(fail_under=self.fail_under):
            score = "there is no score" if report.score is None else f"{percent(report.score)} is confirmed"
            return f"{score}, and --fail-under is {self.fail_under:g}", report.falling_short("unverifiable")
        if self.fail_on and (claims := report.falling_short(self.fail_on)):
            kind = "contradicted" if all(claim.verdict == "refuted" for claim in claims) else "not supported"
            return f"{counted(len(claims), 'claim')} {'are' if claims[1:] else 'is'} {kind}", claims
        return None, ()


def failure_lines(results: Iterable[GateResult]) -> Iterator[str]:
    failed = 0
    for result in (result for result in results if result.failure):
        failed += 1
        if failed <= _MOST_ROWS:
            yield f"Row {shortened(result.name)} (line {result.line}): {result.failure}"
            yield from (f"  {line}" for line in result.details.splitlines())
    if failed > _MOST_ROWS:
        yield f"... and {counted(failed - _MOST_ROWS, 'more row')} (--junit and --csv list them all)"
    if failed:
        yield ""
