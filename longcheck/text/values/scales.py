"""The scale that a table gives its numbers once, as in "($ in millions)"."""

import re
from dataclasses import dataclass

from longcheck.text.numbers import NUMERAL

_CURRENCY = r"[$€£¥₹]|\b(?:USD|EUR|GBP|dollars|euros)\b"
_SIGNS = {"usd": "$", "dollars": "$", "eur": "€", "euros": "€", "gbp": "£"}
_WORD = "thousand|million|billion"
_SCALE = re.compile(
    rf"\bin ({_WORD})s\b(?! of (?!(?:U\.?S\.? )?(?:{_CURRENCY})))"
    rf"|\(({_WORD}|['’]?000)s?(?: (?:of )?(?:{_CURRENCY}))?[),;]"
    rf"|(?<![\d.])(?<!\d )(?:{_CURRENCY}) ?({_WORD}|k|m[nm]?|bn?|['’]?000)s?\b",
    re.IGNORECASE,
)
_BY_INITIAL = {"t": "thousand", "k": "thousand", "0": "thousand", "m": "million", "b": "billion"}
_CELL = re.compile(rf"(?P<minus>[-−])?(?P<open>\()?(?P<sign>[$€£¥₹])? ?(?P<inner>[-−(])?(?P<number>{NUMERAL})\)?")
# A statement in millions still counts these one by one.
_NEVER_SCALED = re.compile(
    r"%|\b(?:per|eps|employees|headcount|staff|number|count|ratio|rate|margin|price|years?|days|notes?|rank)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Scale:
    word: str
    sign: str


def scale_in(label: str) -> Scale | None:
    label = label.replace("_", " ")
    if not (found := _SCALE.search(label)):
        return None
    currency = re.search(_CURRENCY, label, re.IGNORECASE)
    initial = found[found.lastindex or 0].lstrip("'’")[0].lower()
    return Scale(_BY_INITIAL[initial], _SIGNS.get(currency[0].lower(), currency[0]) if currency else "")


def scaled(cell: str, column: str, row: str, table: Scale | None) -> str:
    """The cell's number written out. A scale in its own column's or row's label wins over the table's."""
    if not (found := _CELL.fullmatch(cell)):
        return cell
    scale = scale_in(column) or scale_in(row) or (None if _NEVER_SCALED.search(f"{column} {row}") else table)
    if scale is None:
        return cell
    minus = "-" if found["minus"] or found["open"] or found["inner"] else ""  # accounts put a loss in brackets
    return f"{minus}{found['sign'] or scale.sign}{found['number']} {scale.word}"
