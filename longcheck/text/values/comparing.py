"""Whether a passage's values show, leave open or rule out those of a claim."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from longcheck.text.terms import is_unspaced, terms
from longcheck.text.values.clock import has_twelve_hour_time, with_twelve_hour_times
from longcheck.text.values.parsing import DAYS_A_YEAR, Value, values_in
from longcheck.text.values.units import convert

Outcome = Literal["agrees", "open", "differs", "missing"]
_BEST_FIRST: tuple[Outcome, ...] = ("agrees", "open", "differs")
_NEIGHBOURHOOD = 40
# Chinese terms are overlapping pairs of characters, so a word or two make this many.
_PAIRS_BESIDE = 3
_BOUNDS = {"above", "below"}


@dataclass(frozen=True, slots=True)
class ValueComparison:
    claimed: Value
    outcome: Outcome
    found: Value | None = None
    rival: Value | None = None
    """The differing value that stands in the most similar words, even if another one agrees."""


def compare_values(claim: str, passage: str) -> list[ValueComparison]:
    """One comparison for each value in the claim."""
    claimed, offered = values_in(claim), values_in(passage)
    return [_compare(value, claim, _counterparts(value, claimed, offered), passage) for value in claimed]


def with_conversions(passage: str, claim: str) -> str:
    """Add the claim's spelling after each value that equals it: to the NLI model "150 minutes" denies "2.5 hours".

    The passage's own words all stay.
    """
    additions = {
        each.found.span[1]: each.claimed.text
        for each in compare_values(claim, passage)
        if each.found and each.outcome == "agrees" and _is_another_spelling(each.claimed, each.found)
    }
    for end, text in sorted(additions.items(), reverse=True):
        passage = f"{passage[:end]} ({text}){passage[end:]}"
    return with_twelve_hour_times(passage) if has_twelve_hour_time(claim) else passage


def _is_another_spelling(claimed: Value, found: Value) -> bool:
    """A bound or a range that merely holds the value is none."""
    if claimed.unit == "time of day":
        return has_twelve_hour_time(found.text) and not has_twelve_hour_time(claimed.text)
    if {claimed.manner, found.manner} & _BOUNDS or _spelling(claimed) <= _spelling(found):
        return False
    return claimed.unit == "date" or (claimed.stated is not None and found.stated is not None)


def _spelling(value: Value) -> set[str]:
    return {*terms(value.text), *re.findall("^[-−]|[°$€£]", value.text)}


def _counterparts(value: Value, claimed: Sequence[Value], offered: Sequence[Value]) -> list[Value]:
    """The offered values that may measure the same thing, in the claimed value's unit."""
    alike = [_signed_like(value, converted) for other in offered if (converted := in_unit(other, value.unit))]
    if value.unit in ("", "rank"):
        same_thing = [other for other in alike if other.counted & value.counted]
        return same_thing or [
            other for other in alike if other.stated == value.stated is not None or not (other.counted or value.counted)
        ]
    if value.unit == "year" and any(
        not (each.unit or each.counted) and each.stated == value.stated for each in offered
    ):
        # "Jordan, 37," may well be "37-year-old", whatever else is 47 years old.
        return [other for other in alike if relation(value, other) != "differs"]
    # In "from 1990 to 1995", the passage's 1990 answers to the claim's 1990, and is no rival to its 1995.
    taken = {other.text for other in claimed if other.text != value.text}
    return [other for other in alike if other.text not in taken or relation(value, other) == "agrees"]


def _signed_like(claimed: Value, found: Value) -> Value:
    """A fall of 11% is a change of -11%."""
    if claimed.stated is None or found.stated is None or claimed.stated * found.stated >= 0:
        return found
    unsigned = claimed if claimed.stated > 0 else found
    return replace(found, low=-found.high, high=-found.low, stated=-found.stated) if unsigned.direction < 0 else found


def in_unit(value: Value, unit: str) -> Value | None:
    if (value.unit, unit) == ("date", "day of the year") and value.low == value.high:
        return replace(value, unit=unit, low=value.low % DAYS_A_YEAR, high=value.low % DAYS_A_YEAR)
    low, high = (convert(end, value.unit, unit) for end in (value.low, value.high))
    if low is None or high is None:
        return None
    stated = None if value.stated is None else convert(value.stated, value.unit, unit)
    return replace(value, low=low, high=high, stated=stated)


def _compare(value: Value, claim: str, others: Sequence[Value], passage: str) -> ValueComparison:
    around = _words_around(value, claim)
    nearest = sorted(others, key=lambda other: -len(around & _words_around(other, passage)))
    if is_unspaced(claim):  # there a value's surroundings take in whole sentences
        nearest.sort(key=lambda other: -len(words_beside(value, claim) & words_beside(other, passage)))
    related = [(relation(value, other), other) for other in nearest]
    rival = nearest[0] if related and related[0][0] == "differs" else None
    if value.manner in ("above", "below"):
        related = related[:1]  # some number or other in a passage is nearly always under a bound
    elif value.unit == "date" and not any(around & _words_around(other, passage) for other in nearest):
        related, rival = [pair for pair in related if pair[0] != "differs"], None  # the date of something else
    for wanted in _BEST_FIRST:
        for outcome, other in related:
            if outcome == wanted:
                return ValueComparison(value, outcome, other, rival)
    return ValueComparison(value, "missing")


def relation(claimed: Value, found: Value) -> Outcome:
    manners = {claimed.manner, found.manner}
    if claimed.unit == "time of day":
        return "differs" if (claimed.low - found.low) % (60 * (24 if manners == {"exact"} else 12)) else "agrees"
    return _relation_of_ranges(claimed, found, manners)


def _relation_of_ranges(claimed: Value, found: Value, manners: set[str]) -> Outcome:
    if claimed.stated is not None and found.stated is not None:
        if math.isclose(claimed.stated, found.stated):
            if manners == {"above", "below"}:
                return "differs"
            too_sharp = claimed.manner == "exact" and found.manner not in ("plain", "exact")
            too_sharp = too_sharp or (claimed.manner == "plain" and found.manner == "below")
            bound_not_shown = claimed.manner in ("above", "below") and not claimed.low <= found.stated <= claimed.high
            return "open" if too_sharp or (bound_not_shown and len(manners) > 1) else "agrees"
        if len(manners) == 1 and manners < _BOUNDS:
            return "open"  # a limit of 4 is no limit of 8, whatever logic says
        if claimed.low <= found.stated <= claimed.high and _is_sharp_enough(found, claimed):
            return "agrees"
    if claimed.unit == "date" and "about" in manners and claimed.low <= (found.low + found.high) / 2 <= claimed.high:
        return "agrees"
    if claimed.low <= found.low and found.high <= claimed.high:
        return "agrees"
    return "open" if claimed.low <= found.high and found.low <= claimed.high else "differs"


def _is_sharp_enough(found: Value, claimed: Value) -> bool:
    """ "5,003 km" shows "about 5,000 km", but "about 5,000 km" does not show "5,003 km"."""
    if found.manner in ("above", "below"):
        return claimed.manner == "about"
    converted = found.unit != claimed.unit and found.manner != "about"
    return converted or found.high - found.low <= 2 * (claimed.high - claimed.low)


def _words_around(value: Value, text: str) -> set[str]:
    start, end = value.span
    return set(terms(f"{text[max(0, start - _NEIGHBOURHOOD) : start]} {text[end : end + _NEIGHBOURHOOD // 2]}"))


def words_beside(value: Value, text: str) -> set[str]:
    start, end = value.span
    count = _PAIRS_BESIDE if is_unspaced(text) else 1
    before, after = terms(text[max(0, start - _NEIGHBOURHOOD) : start]), terms(text[end : end + _NEIGHBOURHOOD])
    return {*before[-count:], *after[:count]}
