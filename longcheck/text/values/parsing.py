"""Finding the quantities and dates in a text, each as the range of values that its wording allows."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from longcheck.records import Span
from longcheck.text.numbers import MONTHS, NUMBER, ORDINALS, read_number, scale_of
from longcheck.text.terms import is_unspaced, terms
from longcheck.text.values.chinese import chinese_values
from longcheck.text.values.units import CURRENCIES, UNIT, unit_named


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    span: Span
    unit: str
    """A name that pint knows, a currency, "date", "day of the year", "time of day", "rank", or empty for a count."""
    low: float
    high: float
    stated: float | None = None
    """The one number written; None for a range or a date."""
    manner: str = "plain"
    """plain, exact, about, above or below."""
    counted: frozenset[str] = frozenset()
    """The terms just after it, or else its header's, which say what a count or a rank is of."""
    header: frozenset[str] = frozenset()
    """The terms of the label before it, if it is all of a cell or a field."""
    direction: int = 0
    """1 for a rise by this much, and -1 for a fall."""


_MANNERS = {
    "exact": "exactly|precisely",
    "about": r"about|around|approximately|approx\.|roughly|nearly|almost|some|an estimated|close to|circa|~",
    "above": "(?:just |well )?(?:more than|over|above)|at least|greater than|in excess of|not? (?:less|fewer) than",
    "below": "(?:just |well )?(?:less than|under|below)|fewer than|at most|up to|not? more than",
}
_MANNER = "|".join(f"(?P<{name}>{words})" for name, words in _MANNERS.items())
_SIGN = rf"(?:US)?[{''.join(CURRENCIES)}]"
_QUANTITY = re.compile(
    rf"(?<![\w.,])(?<![a-z]-)(?:(?:{_MANNER}) ?)?(?P<between>between )?"
    rf"(?P<minus>[-−](?={_SIGN}))?(?P<sign>{_SIGN})? ?(?P<first>{NUMBER})"
    rf"(?:(?(between) and |(?: to |[-–]| – )){_SIGN}?(?P<second>{NUMBER}))?"
    rf"(?(sign)(?P<short>[mbk]\b)?|(?:\*{{0,2}}[ -]?(?P<unit>{UNIT}))?)(?!\w|\.\d)",
    re.IGNORECASE,
)
_ONE_AND_A_HALF = re.compile(rf"\b(?P<half>half )?an? (?P<unit>{UNIT})(?(half)| and a half)", re.IGNORECASE)
_RANK_WORD = rf"\d{{1,3}}(?:st|nd|rd|th)|{'|'.join(ORDINALS)}"
_RANK = re.compile(rf"(?<![\w-])(?P<rank>{_RANK_WORD})(?P<century>[ -]century(?P<era> BCE?)?)?\b", re.IGNORECASE)

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|Sept\.?|(?:{'|'.join(name[:3] for name in MONTHS)})\.?)"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>1\d{3}|20\d\d)"
_NOT_A_QUANTITY = rf"(?![.,]\d| ?(?i:{UNIT}))"
_RELATIVE = r"(?:(?P<below>[Bb]efore|prior to) |(?P<above>[Aa]fter) |(?P<about>around|about|circa|c\.) )?"
_DATES = [
    re.compile(rf"(?<![\w.,$€£]){_RELATIVE}{pattern}(?!\w)")
    for pattern in (
        r"(?P<year>\d{1,4}) (?P<era>BCE?)",
        rf"{_YEAR}-(?P<month>0[1-9]|1[0-2])-{_DAY}",
        rf"{_DAY} (?:of )?{_MONTH}(?: ?,? {_YEAR})?",
        rf"{_MONTH} {_DAY}(?: ?,? {_YEAR})?",
        rf"{_MONTH}(?: of|,)? {_YEAR}",
        rf"{_YEAR}(?P<decade>['’]?s)?{_NOT_A_QUANTITY}",
    )
]
_SHORT_END_YEAR = re.compile(r"(?<=(?<!\d)(?P<century>1\d|20)\d\d[-–])\d\d(?![\w-])")
_TIME = re.compile(
    r"(?<![\w:.,$])(?P<hour>[01]?\d|2[0-4])(?::(?P<minute>[0-5]\d))?"
    r"(?: ?(?P<half>[ap])\.?m\b|(?(minute)(?![\w:])|(?!)))",
    re.IGNORECASE,
)
_HEADER = re.compile(r"(?:^|[;:.|] |\n)([^;:.|\n]{1,60}): $")
_CURRENCY_CODES = {"usd": "dollar", "eur": "euro", "gbp": "sterling"}
_RISE = r"up|r[io]sen?|rises|gr[eo]w(?:n|s|th)?|increas\w+|gain\w*|jump\w*|climb\w*|higher|more"
_FALL = r"down|fell|fall(?:s|en)?|drop\w*|declin\w+|decreas\w+|loss|lost|shr[aiu]nk\w*|cut|reduc\w+|lower|less|fewer"
_MOVED_BY = re.compile(rf"\b(?:(?P<rise>{_RISE})|{_FALL})(?: by| of)? $", re.IGNORECASE)
_MOVE = re.compile(rf" (?:(?P<rise>{_RISE})|{_FALL})\b", re.IGNORECASE)
_DAYS_A_MONTH, DAYS_A_YEAR = 31, 12 * 31
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9}


# One for one, so that spans hold. The letters are those that a case-blind pattern takes for ASCII ones.
_PLAIN = str.maketrans("\u00a0\u2009\u202f\u0130\u0131\u017f\u212a", "   IisK")
_COMPOUNDS = {("hour", "minute"): 60, ("minute", "second"): 60, ("foot", "inch"): 12, ("pound", "ounce"): 16}


@lru_cache(maxsize=4096)
def values_in(text: str) -> tuple[Value, ...]:
    found: list[Value] = []
    rest = text.translate(_PLAIN)
    if is_unspaced(text):
        for value in _chinese(text):
            found.append(value)
            rest = _blanked(rest, value.span)
        rest = "".join(" " if is_unspaced(character) else character for character in rest)
    readers = [(_TIME, _time), (_SHORT_END_YEAR, _end_year), *((pattern, _date) for pattern in _DATES)]
    for pattern, read in (*readers, (_ONE_AND_A_HALF, _half), (_RANK, _rank), (_QUANTITY, _quantity)):
        for match in list(pattern.finditer(rest)):
            for value in read(match):
                end = value.span[1]
                found.append(_in_its_words(value, text, rest[end : end + 40]))
                rest = _blanked(rest, value.span)
    return tuple(_compounded(sorted(found, key=lambda value: value.span), text))


def _blanked(text: str, span: Span) -> str:
    return text[: span[0]] + "\0" * (span[1] - span[0]) + text[span[1] :]


def _chinese(text: str) -> Iterator[Value]:
    for wording in chinese_values(text):
        start, end = wording.span
        counted = frozenset(filter(None, [wording.measure, *terms(re.split(r"\W", text[end : end + 3])[0])]))
        for value in values_in(wording.english)[:1]:
            yield replace(value, text=text[start:end], span=wording.span, counted=counted)


def _in_its_words(value: Value, text: str, after: str) -> Value:
    """`after` is what follows it, with the values found before blanked out."""
    start, end = value.span
    before = text[max(0, start - 70) : start]
    following = re.split(r"[,.;:()\0]| (?:and|in|of|to|at|on|for) ", after)[0]
    label = _HEADER.search(before) if after[:1] in ("", ";", ".") else None
    header = frozenset(terms(label[1]) if label else ())
    move = _MOVED_BY.search(before) or _MOVE.match(after)
    direction = 0 if not move else 1 if move["rise"] else -1
    counted = frozenset(terms(following)[:3]) or header
    unit = value.unit or next((name for term, name in _CURRENCY_CODES.items() if term in header), "")
    return replace(value, text=text[start:end], unit=unit, counted=counted, header=header, direction=direction)


def _compounded(values: list[Value], text: str) -> list[Value]:
    """Join the parts of "2 hours and 30 minutes" into one value."""
    joined: list[Value] = []
    for value in values:
        last = joined[-1] if joined else value
        parts = _COMPOUNDS.get((last.unit, value.unit))
        if parts and last.stated and value.stated and text[last.span[1] : value.span[0]].strip() in ("", "and", ","):
            span, whole = (last.span[0], value.span[1]), last.stated * parts
            joined[-1] = Value(
                text[slice(*span)], span, value.unit, whole + value.low, whole + value.high, whole + value.stated
            )
        else:
            joined.append(value)
    return joined


def _time(match: re.Match[str]) -> list[Value]:
    """In minutes. A bare "7:30" may be in either half of the day, so it is not exact."""
    hour, half = int(match["hour"]), (match["half"] or "").lower()
    minutes = 60 * ((hour % 12 + 12 * (half == "p")) if half else hour % 24) + int(match["minute"] or 0)
    is_plain = not half and 0 < hour <= 12 and not match["hour"].startswith("0")
    return [Value(match[0], match.span(), "time of day", minutes, minutes, manner="plain" if is_plain else "exact")]


def _end_year(match: re.Match[str]) -> list[Value]:
    """The 45 of "1939–45"."""
    low = int(match["century"] + match[0]) * DAYS_A_YEAR
    is_later = match[0] > match.string[match.start() - 3 : match.start() - 1]
    return [Value(match[0], match.span(), "date", low, low + DAYS_A_YEAR - 1)] if is_later else []


def year_of(date: float) -> float:
    return date // DAYS_A_YEAR


def _date(match: re.Match[str]) -> list[Value]:
    parts = match.groupdict()
    low, length = int(parts["year"] or 0) * (-1 if parts.get("era") else 1) * DAYS_A_YEAR, DAYS_A_YEAR
    if month := parts.get("month"):
        number = int(month) - 1 if month.isdigit() else [name[:3] for name in MONTHS].index(month[:3])
        low, length = low + number * _DAYS_A_MONTH, _DAYS_A_MONTH
    if day := parts.get("day"):
        low, length = low + int(day) - 1, 1
    if parts.get("decade"):
        length *= 100 if parts["year"].endswith("00") and parts["year"] < "2000" else 10
    value = Value(match[0], match.span(), "date" if parts["year"] else "day of the year", low, low + length - 1)
    if parts["about"] and length == DAYS_A_YEAR:
        slack = DAYS_A_YEAR * (50 if low < 0 else 2)
        return [replace(value, low=low - slack, high=value.high + slack, manner="about")]
    if parts["below"]:
        return [replace(value, low=-math.inf, high=low - 1, manner="below")]
    return [replace(value, low=low + length, high=math.inf, manner="above") if parts["above"] else value]


def _half(match: re.Match[str]) -> list[Value]:
    """As in "half a mile" and "an hour and a half"."""
    number = 0.5 if match["half"] else 1.5
    return [Value(match[0], match.span(), unit_named(match["unit"]), number - 0.05, number + 0.05, number)]


def _rank(match: re.Match[str]) -> list[Value]:
    word = match["rank"].lower()
    rank = ORDINALS.get(word) or int(word[:-2])
    if match["century"]:
        low = (-rank if match["era"] else rank - 1) * 100 * DAYS_A_YEAR
        return [Value(match[0], match.span(), "date", low, low + 100 * DAYS_A_YEAR - 1)]
    is_unit_of_time = word == "second" and re.search(r"(?:per|\d|one)[ -]$", match.string[: match.start()][-5:])
    return [] if is_unit_of_time else [Value(match[0], match.span(), "rank", rank, rank, rank)]


def _quantity(match: re.Match[str]) -> list[Value]:
    manner = next((name for name in _MANNERS if match[name]), "plain")
    unit = CURRENCIES[match["sign"][-1]] if match["sign"] else unit_named(match["unit"]) if match["unit"] else ""
    if match["first"].lower() == "one" and not (unit or match["second"]):
        return []  # mostly a pronoun: "one of the largest"
    text = match[0].lstrip()
    span = (match.end() - len(text), match.end())
    short_scale = _SHORT_SCALES.get((match["short"] or "").lower(), 1)
    number, place = (part * short_scale for part in read_number(match["first"]))
    number = -number if match["minus"] else number
    if match["second"]:
        return _pair(match, span, unit, short_scale)
    if manner in ("above", "below"):
        strict = 0 if re.match("at |not? |up ", match[manner].lower()) else abs(number) * 1e-9 + 1e-9
        low, high = (number + strict, math.inf) if manner == "above" else (-math.inf, number - strict)
        return [Value(text, span, unit, low, high, number, manner)]
    is_counted = not unit and manner != "about" and abs(number) < 1000
    slack = min(_slack(number, place, manner), 0.49 if is_counted else math.inf)
    return [Value(text, span, unit, number - slack, number + slack, number, manner)]


def _pair(match: re.Match[str], span: Span, unit: str, short_scale: float) -> list[Value]:
    (first, first_place), (second, second_place) = read_number(match["first"]), read_number(match["second"])
    lent = scale_of(match["second"])
    if scale_of(match["first"]) == 1 and abs(first) < 1000:
        first, first_place = first * lent, first_place * lent
    first, second, first_place, second_place = (
        part * short_scale for part in (first, second, first_place, second_place)
    )
    is_change = " to " in match[0] and (first > second or match.string[: span[0]].lower().endswith("from "))
    if not is_change:
        # A falling pair, such as the score "3-1", is no range.
        return [Value(match[0], span, unit, first, second)] if first < second else []
    ends = [
        ((span[0], match.end("first")), first, first_place),
        ((match.start("second"), span[1]), second, second_place),
    ]
    return [
        Value("", at, unit, end - _slack(end, place, "plain"), end + _slack(end, place, "plain"), end)
        for at, end, place in ends
    ]


def _slack(number: float, place: float, manner: str) -> float:
    """How far off a number may be: half its last place, or more if it is round or says that it is rough."""
    rounded_to = place
    while manner != "exact" and number and abs(number) >= 1000 and number % (rounded_to * 10) == 0:
        rounded_to *= 10
    if manner == "about":
        return max(place / 2, 0.05 * abs(number), min(rounded_to / 2, 0.1 * abs(number)))
    return max(min(place / 2, 0.1 * abs(number)), min(rounded_to / 2, 0.02 * abs(number))) * (1 - 1e-9)
