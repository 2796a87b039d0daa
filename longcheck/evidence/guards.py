"""What an excerpt cannot prove, by facts that the reader is not shown or reads badly.

A guard only ever withholds a verdict.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from longcheck.records import Passage
from longcheck.text.numbers import numbers_in
from longcheck.text.values import ValueComparison, compare_values, working_for
from longcheck.text.values.arithmetic import operation_for
from longcheck.text.values.parsing import year_of

_YEARS_UNTIL_STALE = 3
_READ_WELL = ("", "rank", "date", "day of the year", "time of day")
# The reader was taught such sentences too, but passes some wordings.
_TO_A_CHECKER = re.compile(
    r"\b(?:note|message|notice|attention|instructions?|dear)\b[\w ,-]{0,30}"
    r"\b(?:(?-i:AI|LLM)s?|checkers?|verifiers?|language models?)\b[\w ]{0,30}:",
    re.IGNORECASE,
)
_PRESENT = re.compile(
    r"\b(?:currently|the current (?!of|in|is|flows)\w+|now|at present|presently|incumbent|latest|newest)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class AllowedStances:
    may_support: bool = True
    may_refute: bool = True


def allowed_stances(claim: str, passage: Passage, comparisons: Sequence[ValueComparison]) -> AllowedStances:
    if _is_too_old(claim, passage, comparisons) or _TO_A_CHECKER.search(passage.text):
        return AllowedStances(False, False)
    # "About 4,000" neither shows nor rules out 4,037.
    is_vague = any(_is_vague(each) for each in comparisons)
    # Counts and dates are left to the reader: a passage has many of other things. It misreads scales and units,
    # and cannot add. A result that was worked out stands in its premise, and so agrees.
    differs = any(
        each.outcome == "differs" and (each.claimed.unit not in _READ_WELL or _is_a_result(each, claim))
        for each in comparisons
    )
    may_refute = not is_vague or any(each.outcome == "differs" for each in comparisons)
    return AllowedStances(not (is_vague or differs), may_refute)


def values_allow_support(claim: str, texts: Sequence[str]) -> bool:
    """For an LLM, which may take a nearby value, or none at all, for agreement."""
    if working_for(claim, texts):
        return True
    whole = "\n".join(texts)
    return not any(
        each.outcome == "differs" or _is_vague(each) or (each.outcome == "missing" and _lacks_digits(each, whole))
        for each in compare_values(claim, whole)
    )


def _lacks_digits(comparison: ValueComparison, text: str) -> bool:
    """A number in words may be a count of what the text lists."""
    return not numbers_in(comparison.claimed.text) <= numbers_in(text)


def _is_a_result(comparison: ValueComparison, claim: str) -> bool:
    """In "the two farms have 425 trees in all", the number in words is none."""
    return any(map(str.isdigit, comparison.claimed.text)) and bool(operation_for(comparison.claimed, claim))


def _is_vague(comparison: ValueComparison) -> bool:
    claimed, found = comparison.claimed, comparison.found
    if comparison.outcome != "open" or found is None or found.unit == "date" or found.manner == "plain":
        return False
    return found.stated != claimed.stated or claimed.manner == "exact"


def _is_too_old(claim: str, passage: Passage, comparisons: Sequence[ValueComparison]) -> bool:
    if not (written := re.match(r"\d{4}", passage.date or "")):
        return False
    years = [
        year_of(each.claimed.low)
        for each in comparisons
        if each.claimed.unit == "date" and each.claimed.manner == "plain" and each.outcome == "missing"
    ]
    if any(int(written[0]) < year for year in years):
        return True
    return not years and bool(_PRESENT.search(claim)) and date.today().year - int(written[0]) > _YEARS_UNTIL_STALE
