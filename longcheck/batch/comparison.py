"""Two batches, answer by answer: did the system get less factual, and where? The JSON is a released format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from pydantic import Field

from longcheck.batch.bootstrap import interval_of_mean
from longcheck.batch.results import Result
from longcheck.batch.rows import RowId, id_key
from longcheck.batch.summary import ROUNDING
from longcheck.errors import InputError
from longcheck.records import Evidence, Record, Report, Verdict

_RANK: dict[Verdict, int] = {"refuted": 0, "unverifiable": 1, "supported": 2}
# An interval needs four changed answers to leave zero, which a tenth of a small suite never is.
_ONE_WAY_ANSWERS = 2
_ONE_WAY_SHARE = 0.05


class Change(Record):
    """One measure, over the answers that have it in both batches."""

    pairs: int
    old: float
    new: float
    difference: float
    interval: tuple[float, float] | None
    worse: int
    better: int
    regression: bool


class NewFailure(Record):
    id: RowId | None
    claim: str
    verdict: Verdict
    was: Verdict | None
    """Null when the old answer did not make this claim in these words."""
    evidence: str | None = None
    url: str | None = None


class Comparison(Record):
    schema_version: Literal[1] = Field(default=1, alias="schema")
    regression: bool
    score: Change | None
    no_claims: Change | None
    """In the share of answers with no claims."""
    new_failures: tuple[NewFailure, ...]
    """Contradicted claims first."""
    incomplete: tuple[RowId | None, ...]
    """Rows that could not be compared, being incomplete in either batch."""
    only_old: tuple[RowId | None, ...]
    only_new: tuple[RowId | None, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Answer:
    """The little of an old result that has to stay in memory."""

    id: RowId | None
    complete: bool
    score: float | None
    question: int
    verdicts: dict[int, Verdict]


def compare(old: Iterable[Result], new: Iterable[Result], *, tolerance: float = 0.0) -> Comparison:
    """Pair the results by id. A change for the worse of at most `tolerance` is never a regression."""
    runs: set[str] = set()
    before: dict[str, _Answer] = {}
    for key, result in _keyed(old, "old", runs):
        before[key] = _answer(result)
    scores: list[tuple[float, float]] = []
    refusals: list[tuple[float, float]] = []
    failures: list[NewFailure] = []
    incomplete, only_new = [], []
    other_questions = paired = 0
    for key, result in _keyed(new, "new", runs):
        was, now = before.pop(key, None), _answer(result)
        paired += was is not None
        if not now.complete or (was and not was.complete):
            incomplete.append(result.id)
        elif was is None:
            only_new.append(result.id)
        elif result.report:
            other_questions += was.question != now.question
            refusals.append((was.score is None, now.score is None))
            if was.score is not None and now.score is not None:
                scores.append((was.score, now.score))
            failures += _new_failures(result.id, was, result.report)
    if not paired:
        raise InputError('the two batches have no id in common (the number 1 and the string "1" are different ids)')

    warnings = []
    if len(runs) > 1:
        warnings.append("the batches were checked with different settings, sources, models or versions")
    if other_questions:
        warnings.append(f"{other_questions} of the paired answers reply to different prompts: are the ids stable?")
    changes = _change(scores, tolerance, good=1), _change(refusals, tolerance, good=-1)
    return Comparison(
        regression=any(change.regression for change in changes if change),
        score=changes[0],
        no_claims=changes[1],
        new_failures=tuple(sorted(failures, key=lambda failure: _RANK[failure.verdict])),
        incomplete=tuple(incomplete),
        only_old=tuple(answer.id for answer in before.values()),
        only_new=tuple(only_new),
        warnings=tuple(warnings),
    )


def _keyed(results: Iterable[Result], side: str, runs: set[str]) -> Iterable[tuple[str, Result]]:
    seen = set()
    for result in results:
        key = id_key(result.id) if result.id is not None else f"{side} line {result.line}"
        if key in seen:
            raise InputError(f"the id {key} is repeated in the {side} batch")
        seen.add(key)
        runs.add(result.batch.run)
        yield key, result
    if not seen:
        raise InputError(f"the {side} batch is empty")


def _answer(result: Result) -> _Answer:
    if result.report is None:
        return _Answer(result.id, complete=False, score=None, question=0, verdicts={})
    verdicts = {_wording(claim.text): claim.verdict for claim in result.report.claims}
    return _Answer(result.id, result.complete, result.report.score, _wording(result.report.question), verdicts)


def _wording(text: str) -> int:
    return hash(" ".join(text.casefold().split()).rstrip("."))


def _new_failures(row_id: RowId | None, old: _Answer, report: Report) -> Iterable[NewFailure]:
    for claim in report.claims:
        was = old.verdicts.get(_wording(claim.text))
        if _RANK[claim.verdict] < _RANK[was or "supported"]:
            proof: Evidence | None = claim.evidence[0] if claim.verdict == "refuted" and claim.evidence else None
            yield NewFailure(
                id=row_id,
                claim=claim.text,
                verdict=claim.verdict,
                was=was,
                evidence=proof.quote if proof else None,
                url=proof.url if proof else None,
            )


def _change(pairs: Sequence[tuple[float, float]], tolerance: float, *, good: int) -> Change | None:
    """`good` is the sign of a change for the better."""
    if not pairs:
        return None
    differences = [float(new - old) for old, new in pairs]
    difference, interval = fmean(differences), interval_of_mean(differences)
    worse = sum(good * each < -ROUNDING for each in differences)
    better = sum(good * each > ROUNDING for each in differences)
    beyond_chance = interval is not None and max(good * end for end in interval) < -ROUNDING
    one_way = not better and worse >= max(_ONE_WAY_ANSWERS, _ONE_WAY_SHARE * len(pairs))
    return Change(
        pairs=len(pairs),
        old=fmean(old for old, _ in pairs),
        new=fmean(new for _, new in pairs),
        difference=difference,
        interval=interval,
        worse=worse,
        better=better,
        regression=(beyond_chance or one_way) and good * difference < -tolerance - ROUNDING,
    )
