"""Numbers as people write them, in digits or in words."""

import re
import unicodedata

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORDS = {word: value for value, word in enumerate(_SMALL)} | {word: 20 + 10 * at for at, word in enumerate(_TENS)}
_SCALES = {
    "mn": 1e6,
    "dozen": 12,
    "hundred": 100,
    "thousand": 1e3,
    "million": 1e6,
    "billion": 1e9,
    "bn": 1e9,
    "trillion": 1e12,
}
MONTHS = "January February March April May June July August September October November December".split()
ORDINALS = {
    word: value
    for value, word in enumerate(
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
        "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth".split(),
        start=1,
    )
}

_WORD = rf"(?:{'|'.join(_WORDS)})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,18})(?:\.\d{1,12})?"
_SPELLED = rf"(?:{_WORD}|(?:half )?a(?= {_SCALE}))(?:[ -](?:{_WORD}|{_SCALE}(?: and(?= {_WORD}))?)){{0,8}}"
_POWER = r" ?[×x] ?10\^[-−]?\d{1,2}"
NUMBER = rf"(?:(?:(?<![\w)])[-−]|minus )?{_DIGITS}|{_SPELLED})(?:[ -]and[ -]a[ -]half)?(?:[ -]?{_SCALE}|{_POWER})?"

NUMERAL = r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?"
"""Digits as they stand, of any length and with no sign or scale."""
_NUMBER_WORDS = [
    *_SMALL[1:],
    *_TENS,
    *"once twice first second third last hundred thousand million billion trillion".split(),
]
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_NUMBER_WORDS)})\b|[一二两三四五六七八九十百千万亿]")


def numbers_in(text: str) -> set[str]:
    """The numerals in a text, which a model must neither lose nor make up."""
    return {number.replace(",", "") for number in re.findall(NUMERAL, unicodedata.normalize("NFKC", text))}


def number_words_in(text: str) -> set[str]:
    return set(_NUMBER_WORD.findall(text.lower()))


def read_number(text: str) -> tuple[float, float]:
    """The value of a match of NUMBER, and the size of its last written place: 0.1 million for "2.4 million"."""
    if power := re.search(_POWER, text, re.IGNORECASE):
        size = 10.0 ** int(power[0].partition("^")[2].replace("−", "-"))
        number, place = read_number(text[: power.start()])
        return number * size, place * size
    total, group, place = 0.0, 0.0, 1.0
    for word in re.findall(rf"{_DIGITS}|[a-z]+", text.lower()):
        if word in _SCALES:
            group, place = (group or 1) * _SCALES[word], place * _SCALES[word]
            if _SCALES[word] >= 1000:
                total, group = total + group, 0
        elif word == "half":
            group, place = group + 0.5, 0.1
        elif word in _WORDS:
            group, place = group + _WORDS[word], 1
        elif word[0].isdigit():
            group, place = float(word.replace(",", "")), 10.0 ** -len(word.partition(".")[2])
    return (-1 if text.lower().startswith(("-", "−", "minus")) else 1) * (total + group), place


def scale_of(text: str) -> float:
    """The scale word that ends a number, which "2 to 3 million" lends to both its ends."""
    return _SCALES.get(re.split(r"[^a-z]", text.lower())[-1], 1)
