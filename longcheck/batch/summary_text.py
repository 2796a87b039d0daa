"""What a summary and a comparison say in words."""

from collections.abc import Iterator

from longcheck.batch.comparison import Change, Comparison
from longcheck.batch.rows import RowId, id_key
from longcheck.batch.summary import Summary
from longcheck.records.feedback import one_line, shortened
from longcheck.report.wording import VERDICT_NAMES, counted

_MOST_FAILURES = 20
_MOST_IDS = 5


def share(value: float) -> str:
    """To a tenth of a percent, but never rounded to all or none."""
    return f"{min(max(value, 0.001), 0.999) if 0 < value < 1 else value:.1%}"


def score_figure(summary: Summary) -> str | None:
    if summary.mean_score is not None:
        return share(summary.mean_score)
    if summary.score_range is None or summary.score_range == (0, 1):
        return None
    return f"{share(summary.score_range[0])[:-1]}-{share(summary.score_range[1])}"


def score_meaning(summary: Summary) -> str:
    if not summary.complete:
        known = "is only known as a range" if score_figure(summary) else "is unknown"
        rows = counted(summary.rows, "row")
        return f"{summary.incomplete:,} of {rows} could not be checked in full, so the mean score {known}."
    if summary.mean_score is None:
        return "No answer has a checkable claim, so there is no score."
    spread = f"; 95% interval {share(summary.interval[0])} to {share(summary.interval[1])}" if summary.interval else ""
    left_out = f" On average {share(summary.unchecked)} of the text was not checked." if summary.unchecked else ""
    return f"The mean share of supported claims in {counted(summary.scored, 'answer')}{spread}.{left_out}"


def summary_lines(summary: Summary) -> Iterator[str]:
    figure = score_figure(summary)
    yield (f"{figure} confirmed. " if figure else "") + score_meaning(summary)
    verdicts = (f"{name.lower()} {getattr(summary.counts, verdict):,}" for verdict, name in VERDICT_NAMES.items())
    recalled = f" ({count:,} only by the model's own knowledge)" if (count := summary.supported_by_knowledge) else ""
    yield f"Claims: {', '.join(verdicts)}{recalled}."
    yield f"Answers with no claims: {summary.no_claims:,} of {summary.rows:,} ({share(summary.no_claims_share)})."
    for cause in summary.causes:
        others = f" and {cause.rows - 1:,} more" if cause.rows > 1 else ""
        yield f"Incomplete: {shortened(cause.first)}{others}: {one_line(cause.message)}"
    yield from (f"Note: {one_line(warning)}" for warning in summary.warnings)


def comparison_lines(comparison: Comparison) -> Iterator[str]:
    failures = comparison.new_failures
    if failures:
        yield f"Claims that newly fail ({len(failures):,})"
        for failure in failures[:_MOST_FAILURES]:
            was = f"was {VERDICT_NAMES[failure.was].lower()}" if failure.was else "new"
            yield f"  {_ids((failure.id,))}  {VERDICT_NAMES[failure.verdict]} ({was}): {shortened(failure.claim)}"
            if failure.evidence:
                yield f'      Source: "{shortened(failure.evidence)}"'
        if len(failures) > _MOST_FAILURES:
            yield f"  and {len(failures) - _MOST_FAILURES:,} more (--json lists them all)"
        yield ""
    for name, change in (("Mean score", comparison.score), ("Answers with no claims", comparison.no_claims)):
        if change:
            yield f"{name}: {_change(change)}"
    for what, ids in (
        ("Incomplete in one batch or both", comparison.incomplete),
        ("Missing from the new batch", comparison.only_old),
        ("Only in the new batch", comparison.only_new),
    ):
        if ids:
            yield f"{what}, and left out: {counted(len(ids), 'row')} ({_ids(ids)})."
    for warning in comparison.warnings:
        yield f"Note: {warning}."


def _change(change: Change) -> str:
    spread = (
        f" (95% interval {change.interval[0] * 100:+.1f} to {change.interval[1] * 100:+.1f})" if change.interval else ""
    )
    return (
        f"{share(change.old)} -> {share(change.new)}, {change.difference * 100:+.1f} points{spread}. "
        f"Of {counted(change.pairs, 'answer')}, {change.worse:,} got worse and {change.better:,} better."
    )


def _ids(ids: tuple[RowId | None, ...]) -> str:
    return ", ".join(shortened(id_key(each)) for each in ids[:_MOST_IDS]) + (", ..." if len(ids) > _MOST_IDS else "")
