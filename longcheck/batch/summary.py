"""A batch in a few figures, and the gate on them. The summary's JSON is a released format."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean
from typing import Literal

from pydantic import Field

from longcheck.batch.bootstrap import interval_of_mean
from longcheck.batch.results import Result
from longcheck.records import Counts, FailOn, Record, Report, Usage
from longcheck.report.score import score_range
from longcheck.report.wording import counted

# The mean of 0.1 and 0.7 is not under 0.4, whatever floating point says.
ROUNDING = 1e-9
_MOST_CAUSES = 5


class Cause(Record):
    """A reason why rows are incomplete."""

    code: str
    message: str
    rows: int
    first: str
    """The first such row, in words."""


class Summary(Record):
    schema_version: Literal[1] = Field(default=1, alias="schema")
    rows: int
    scored: int
    no_claims: int
    incomplete: int
    """Rows with an error or a failed claim. With `scored` and `no_claims`, these make up `rows`."""
    complete: bool
    mean_score: float | None
    """Over the answers that have claims; null when there are none, or when any row is incomplete."""
    interval: tuple[float, float] | None
    score_range: tuple[float, float] | None
    """Where the mean lies, however the incomplete rows turn out."""
    no_claims_share: float
    unchecked: float = 0.0
    """The mean share of an answer's text that was not checked, over those that have claims."""
    counts: Counts
    supported_by_knowledge: int
    """Of the supported claims, those that rest only on the model's own knowledge."""
    causes: tuple[Cause, ...]
    """The commonest ones."""
    warnings: tuple[str, ...] = ()
    """The commonest of the rows' warnings, such as the sources that were not read."""
    bugs: int = Field(default=0, exclude=True)
    usage: Usage


def summarise(results: Iterable[Result]) -> Summary:
    lows: list[float] = []
    highs: list[float] = []
    unchecked: list[float] = []
    verdicts: Counter[str] = Counter()
    causes: Counter[tuple[str, str]] = Counter()
    first: dict[tuple[str, str], str] = {}
    warnings: Counter[str] = Counter()
    rows = bugs = recalled = 0
    usage = Usage()
    for result in results:
        rows += 1
        bugs += result.met_a_bug
        if result.report:
            verdicts.update(dict(result.report.counts))
            unchecked += [result.report.unchecked] if result.report.claims else []
            warnings.update(result.report.warnings)
            usage += result.report.usage
            recalled += supported_by_knowledge(result.report)
        if bounds := score_range(result.report.counts) if result.report else (0.0, 1.0):
            lows.append(bounds[0])
            highs.append(bounds[1])
        if failure := result.failure:
            causes[failure.code, failure.message] += 1
            first.setdefault((failure.code, failure.message), result.name)
    incomplete = causes.total()
    return Summary(
        rows=rows,
        scored=len(lows) - incomplete,
        no_claims=rows - len(lows),
        incomplete=incomplete,
        complete=not incomplete,
        mean_score=fmean(lows) if lows and not incomplete else None,
        interval=None if incomplete else interval_of_mean(lows),
        score_range=(fmean(lows), fmean(highs)) if lows else None,
        no_claims_share=(rows - len(lows)) / max(rows, 1),
        unchecked=round(fmean(unchecked or [0]), 4),
        counts=Counts.model_validate(verdicts),
        supported_by_knowledge=recalled,
        causes=tuple(
            Cause(code=code, message=message, rows=count, first=first[code, message])
            for (code, message), count in causes.most_common(_MOST_CAUSES)
        ),
        warnings=tuple(warning for warning, _ in warnings.most_common(_MOST_CAUSES)),
        bugs=bugs,
        usage=usage,
    )


def supported_by_knowledge(report: Report) -> int:
    return sum(claim.verdict == "supported" and claim.basis == "knowledge" for claim in report.claims)


def missed_bars(
    summary: Summary, fail_on: FailOn | None, fail_under: float | None, max_no_claims: float | None
) -> list[str]:
    """Why a complete batch does not pass; empty when it does."""
    missed = []
    if fail_on and (count := summary.counts.refuted + summary.counts.unverifiable * (fail_on == "unverifiable")):
        missed.append(f"{counted(count, 'claim')} {'falls' if count == 1 else 'fall'} short of --fail-on {fail_on}")
    if fail_under is not None and summary.mean_score is None:
        missed.append("no answer has a claim, so there is no score to hold against --fail-under")
    elif fail_under is not None and summary.mean_score is not None:
        if summary.mean_score < fail_under - ROUNDING:
            missed.append(f"the mean score, {summary.mean_score:.4f}, is under --fail-under {fail_under:g}")
        # The mean leaves refusals out, so a system could reach any bar by answering only the easiest question.
        if max_no_claims is None and summary.no_claims_share > 1 - fail_under + ROUNDING:
            missed.append(
                f"only {1 - summary.no_claims_share:.1%} of the answers have claims, which is under "
                f"--fail-under {fail_under:g} (--max-no-claims sets another limit)"
            )
    if max_no_claims is not None and summary.no_claims_share > max_no_claims + ROUNDING:
        missed.append(
            f"{summary.no_claims_share:.1%} of answers have no claims, over --max-no-claims {max_no_claims:g}"
        )
    return missed
