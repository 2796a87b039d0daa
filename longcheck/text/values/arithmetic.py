"""Sums, differences, shares and percentage changes, worked out when a claim's wording asks for one."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from longcheck.text.terms import terms
from longcheck.text.values.comparing import compare_values, in_unit
from longcheck.text.values.parsing import Value, values_in

_SUM = re.compile(r"\b(?:together|altogether|combined|total\w*|in all|between them|add\w* up|sum)\b", re.I)
_COMPARISON = re.compile(r"^(?: \w+){0,2}? (?:more|fewer|less|\w+er than|apart)\b")
_DIFFERENCE = re.compile(r"\b(?:by|difference|gap)\b(?: \w+)? $")
_SHARE = re.compile(r"^ (?:of|share)\b")
_POINTS = re.compile(r"^ (?:percentage )?points?\b")
_NOT_AMOUNTS = ("date", "day of the year", "time of day", "rank")
# How many of the results tried may be expected to match by chance, for a number of the right order of magnitude.
_MOST_CHANCE = 0.05
_LARGEST_GROUP = 12

_Operand = tuple[int, Value]
"""With the place of its passage."""


@dataclass(frozen=True, slots=True)
class Working:
    text: str
    """As "110 + 20 = 130"."""
    statement: str
    """The result in words. It leaves to the reader what the numbers are of, and which way they moved."""
    passages: frozenset[int]


def working_for(claim: str, passages: Sequence[str]) -> Working | None:
    """For the first of the claim's numbers that no passage states, and that their numbers give."""
    asked = [(value, kind) for value in values_in(claim) if (kind := operation_for(value, claim))]
    if not asked:
        return None
    stated = {each.claimed for each in compare_values(claim, " ".join(passages)) if each.outcome == "agrees"}
    for value, kind in asked:
        if value not in stated and (working := _worked_out(value, kind, claim, passages)):
            return working
    return None


def operation_for(value: Value, claim: str) -> str | None:
    """What the claim's wording says that the value is the result of, if anything."""
    if not value.stated or value.unit in _NOT_AMOUNTS or not 0 < value.low * value.high < math.inf:
        return None
    before, after = claim[: value.span[0]], _after(value, claim)
    if value.direction or _DIFFERENCE.search(before) or _COMPARISON.match(after) or _POINTS.match(after):
        return "change" if value.unit == "percent" else "difference"
    if _SUM.search(claim) and not (value.unit == "percent" and _SHARE.match(after)):
        return "sum"
    return "share" if value.unit == "percent" and _SHARE.match(after) else None


def _worked_out(claimed: Value, kind: str, claim: str, passages: Sequence[str]) -> Working | None:
    """The likeliest operands are tried first, and no more than leave a chance match rare."""
    low, high = sorted((abs(claimed.low), abs(claimed.high)))
    allowed = max(1, int(_MOST_CHANCE / math.log10(high / low))) if high > low else _LARGEST_GROUP
    tried: dict[tuple[_Operand, ...], None] = {}
    for group in _groups(claimed, kind, claim, passages):
        pairs: list[tuple[_Operand, ...]] = list(combinations(group, 2))
        for choices in ([group], pairs) if kind == "sum" else (pairs,):
            tried |= dict.fromkeys(choices)
            if len(tried) > allowed:
                return None
            for operands in choices:
                result, formula = _result(kind, [value for _, value in operands], claimed)
                if low <= result <= high:
                    shown = _written(result, kind, claimed)
                    places = frozenset(at for at, _ in operands)
                    return Working(f"{formula} = {shown}", _statement(kind, claimed, claim), places)
    return None


def _groups(claimed: Value, kind: str, claim: str, passages: Sequence[str]) -> Iterator[tuple[_Operand, ...]]:
    """Numbers of one unit: in the passage that is closest to the claim, under one header or noun, and in all."""
    wanted = set(terms(claim))
    unit = "percent" if _POINTS.match(_after(claimed, claim)) else claimed.unit
    by_unit: dict[str, list[_Operand]] = {}
    for at, passage in enumerate(passages):
        for value in values_in(passage):
            if not value.stated or value.unit in _NOT_AMOUNTS or value.manner in ("above", "below"):
                continue
            if kind in ("share", "change"):
                by_unit.setdefault(value.unit, []).append((at, value))
            elif (alike := in_unit(value, unit)) and (unit or not value.counted or value.counted & wanted):
                by_unit.setdefault(unit, []).append((at, alike))
    closest = max(range(len(passages)), key=lambda at: len(wanted & set(terms(passages[at]))), default=0)
    for operands in by_unit.values():
        named = {value.counted & wanted for _, value in operands} - {frozenset()}
        groups = [
            [each for each in operands if each[0] == closest],
            *([each for each in operands if each[1].counted >= name] for name in sorted(named, key=sorted)),
            operands,
        ]
        yield from (tuple(group) for group in groups if 2 <= len(group) <= _LARGEST_GROUP)


def _result(kind: str, operands: Sequence[Value], claimed: Value) -> tuple[float, str]:
    if kind == "sum":
        return sum(value.stated or 0 for value in operands), " + ".join(value.text for value in operands)
    small, large = sorted(operands, key=lambda value: value.stated or 0)
    gap, formula = (large.stated or 0) - (small.stated or 0), f"{large.text} − {small.text}"
    if kind == "difference":
        return gap, formula
    if kind == "share":
        return 100 * (small.stated or 0) / (large.stated or 1), f"{small.text} ÷ {large.text}"
    base = large if claimed.direction < 0 or claimed.high < 0 else small
    return 100 * gap / abs(base.stated or 1), f"({formula}) ÷ {base.text}"


def _after(value: Value, claim: str) -> str:
    return claim[value.span[1] :]


def _written(result: float, kind: str, like: Value) -> str:
    if kind in ("share", "change"):
        return f"{result:,.1f}%"
    size, word = (1e9, " billion") if result >= 1e9 else (1e6, " million") if result >= 1e6 else (1, "")
    number = f"{result / size:,.3f}".rstrip("0").rstrip(".") + word
    if sign := re.search("[$€£¥₹]", like.text):
        return sign[0] + number
    return f"{number} {like.unit.replace('percent', 'points')}".rstrip()


def _statement(kind: str, claimed: Value, claim: str) -> str:
    noun = re.match(r"(?: (?!(?:more|fewer|less|in|of|to|than|and)\b)[a-z]+){0,2}", _after(claimed, claim))
    amount = claimed.text + (noun[0] if noun and not claimed.unit else "")
    return {
        "sum": f"Together that is a total of {amount}.",
        "difference": f"That is a difference of {amount}.",
        "change": f"That is a change of {amount}.",
        "share": f"That is a share of {amount}.",
    }[kind]
