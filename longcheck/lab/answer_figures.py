"""How many good answers a gate passes and how many bad ones it catches, at each threshold, from one run."""

import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import NormalDist

from longcheck.lab.answer_labels import AnswerLabel
from longcheck.records import CheckedClaim, FailOn, Record, Report, Span
from longcheck.text.sentences import sentence_spans

_THRESHOLDS = (0.55, 0.6, 0.7, 0.8, 0.9, 0.95)
_GATES: tuple[FailOn, ...] = ("unverifiable", "refuted")
_FEWEST_WORDS = 4
_Z = NormalDist().inv_cdf(0.975)


class Share(Record):
    value: float
    interval: tuple[float, float]
    """Wilson's, at 95%."""
    of: int


class GateFigures(Record):
    fail_on: FailOn
    threshold: float
    good_passed: Share | None
    bad_caught: Share | None
    right_sentences_passed: Share | None
    wrong_sentences_flagged: Share | None
    flagged_claims_wrong: Share | None


def gate_figures(pairs: Sequence[tuple[AnswerLabel, Report]], own_threshold: float) -> list[GateFigures]:
    return [_figures(pairs, gate, at) for gate in _GATES for at in sorted({*_THRESHOLDS, own_threshold})]


def best_gate(figures: Sequence[GateFigures], own_threshold: float) -> GateFigures | None:
    """By the sum of its two shares of answers; of equals, the nearest to the threshold in use."""
    merits = [
        (each.good_passed.value + each.bad_caught.value, -abs(each.threshold - own_threshold), -at)
        for at, each in enumerate(figures)
        if each.good_passed and each.bad_caught
    ]
    return figures[-max(merits)[2]] if merits else None


def _figures(pairs: Sequence[tuple[AnswerLabel, Report]], fail_on: FailOn, threshold: float) -> GateFigures:
    answers, sentences, claims = [], [], []
    for label, report in pairs:
        flagged = [claim for claim in report.claims if _is_flagged(claim, fail_on, threshold)]
        answers.append((label.is_good, bool(flagged)))
        if label.errors is not None:
            spans = [span for claim in flagged for span in claim.spans]
            sentences += [(not _touch([each], label.errors), _touch([each], spans)) for each in _sentences(report.text)]
            claims += [_touch(claim.spans, label.errors) for claim in flagged]
    return GateFigures(
        fail_on=fail_on,
        threshold=threshold,
        good_passed=_share(not flag for is_good, flag in answers if is_good),
        bad_caught=_share(flag for is_good, flag in answers if not is_good),
        right_sentences_passed=_share(not flag for is_right, flag in sentences if is_right),
        wrong_sentences_flagged=_share(flag for is_right, flag in sentences if not is_right),
        flagged_claims_wrong=_share(claims),
    )


def _is_flagged(claim: CheckedClaim, fail_on: FailOn, threshold: float) -> bool:
    is_settled = claim.confidence >= threshold
    return not (is_settled and claim.label) if fail_on == "unverifiable" else is_settled and not claim.label


def _sentences(text: str) -> Iterator[Span]:
    for line in re.finditer(".+", text):
        for start, end in sentence_spans(line[0]):
            if len(line[0][start:end].split()) >= _FEWEST_WORDS:
                yield line.start() + start, line.start() + end


def _touch(spans: Sequence[Span], others: Sequence[Span]) -> bool:
    return any(start < other_end and other_start < end for start, end in spans for other_start, other_end in others)


def _share(flags: Iterable[bool]) -> Share | None:
    if not (found := list(flags)):
        return None
    count, value = len(found), sum(found) / len(found)
    middle = (count * value + _Z**2 / 2) / (count + _Z**2)
    half = _Z * (count * value * (1 - value) + _Z**2 / 4) ** 0.5 / (count + _Z**2)
    return Share(value=value, interval=(max(0.0, middle - half), min(1.0, middle + half)), of=count)
