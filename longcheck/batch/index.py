"""A batch as web pages: an index, worst first, that links to each answer's report."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from longcheck.batch import summary_text
from longcheck.batch.results import Result
from longcheck.batch.summary import Summary, supported_by_knowledge
from longcheck.files import write_whole
from longcheck.records import Counts, Report
from longcheck.records.feedback import shortened
from longcheck.report.html import render_html
from longcheck.report.templating import render_page
from longcheck.report.wording import score_text

ANSWERS_PER_PAGE = 500
_LONGEST_EXCERPT = 200


@dataclass(frozen=True, slots=True)
class _Entry:
    rank: tuple[float, ...]
    id: str
    file: str | None
    score: str | None
    unchecked: float
    counts: Counts
    recalled: int
    excerpt: str
    tone: str | None
    problem: str
    """The worst claim, or why the row is incomplete."""


def reports_folder(index: Path) -> Path:
    return index.with_name(f"{index.stem}_reports")


def write_index(results: Iterable[Result], summary: Summary, index: Path, *, title: str) -> None:
    folder = reports_folder(index)
    entries = []
    for number, result in enumerate(results, 1):
        file = f"answer-{number}.html"  # an id is untrusted, and need not make a file name
        entries.append(_entry(result, file))
        if result.report:
            row = entries[-1].id or str(number)
            write_whole(folder / file, render_html(result.report, row=row, index=f"../{quote(index.name)}"))
    entries.sort(key=lambda entry: entry.rank)

    starts = range(0, len(entries), ANSWERS_PER_PAGE)
    for page, start in reversed(list(enumerate(starts, 1))):
        inside = f"{quote(folder.name)}/" if page == 1 else ""
        earlier = f"../{quote(index.name)}" if page == 2 else f"page-{page - 1}.html"
        content = render_page(
            "batch.html",
            styles=["batch.css"],
            title=title,
            summary=summary,
            figure=summary_text.score_figure(summary),
            meaning=summary_text.score_meaning(summary),
            no_claims_share=summary_text.share(summary.no_claims_share),
            entries=entries[start : start + ANSWERS_PER_PAGE],
            start=start,
            inside=inside,
            earlier=earlier if page > 1 else None,
            later=f"{inside}page-{page + 1}.html" if page < len(starts) else None,
        )
        write_whole(index if page == 1 else folder / f"page-{page}.html", content)


def _entry(result: Result, file: str) -> _Entry:
    report, failure = result.report, result.failure
    counts = report.counts if report else Counts()
    unsupported = [claim for claim in (report.claims if report else ()) if claim.verdict != "supported"]
    worst = min(unsupported, key=lambda claim: (claim.verdict != "refuted", claim.p_true or 0), default=None)
    rank: tuple[float, ...]
    if failure:
        where = f"Line {result.line}: " if result.line else ""
        rank, tone, problem = (0.0,), "failed", where + failure.message
    elif worst:
        rank, tone, problem = (
            (1, counts.supported / counts.total, -counts.refuted, -counts.total),
            worst.verdict,
            worst.text,
        )
    else:
        rank, tone, problem = (3 if counts.total else 2,), None, ""
    return _Entry(
        rank=rank,
        id="" if result.id is None else shortened(str(result.id), _LONGEST_EXCERPT),
        file=file if report else None,
        score=score_text(counts),
        unchecked=result.report.unchecked if result.report else 0.0,
        counts=counts,
        recalled=supported_by_knowledge(report) if report else 0,
        excerpt=_opening(report) if report else "",
        tone=tone,
        problem=shortened(problem, _LONGEST_EXCERPT),
    )


def _opening(report: Report) -> str:
    """The answer as a reader sees it, without markup."""
    words = " ".join(block.text for block in report.blocks[:_LONGEST_EXCERPT]) or report.text
    return shortened(words[: 2 * _LONGEST_EXCERPT], _LONGEST_EXCERPT)
