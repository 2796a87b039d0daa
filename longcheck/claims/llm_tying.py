"""Tying a model's claims back to the text's own words, and noticing what it changed or left out."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby

from spacy.lang.en.stop_words import STOP_WORDS

from longcheck.claims.draft import Draft
from longcheck.claims.placing import placed_claims
from longcheck.claims.prose import Prose
from longcheck.records import Claim, Span
from longcheck.text.negation import NEGATION_IN_ANY_LANGUAGE
from longcheck.text.numbers import number_words_in, numbers_in
from longcheck.text.terms import prefix_of

LEAST_KNOWN_SHARE = 0.5
PASSED_OVER_WORDS = 3
LONGEST_ENDING = 3

_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]|\d+|[^\W\d_{_HAN}]+")


def prefixes_of(text: str) -> set[str]:
    """The beginnings of the words that carry meaning, so that "opened" meets "opening"."""
    return {prefix_of(word) for word in _WORD.findall(text) if _carries_meaning(word)}


def is_from(claim: str, source: str) -> bool:
    """Whether the model took the claim from the source. One that mends a wrong year or name would hide the error."""
    words = set(_WORD.findall(source))
    known, own = {prefix_of(word) for word in words}, prefixes_of(claim)
    names = [word for word in _WORD.findall(claim) if word[0].isupper() and _carries_meaning(word)]
    return (
        numbers_in(claim) <= numbers_in(source)
        and all(any(_same_name(name, word) for word in words) for name in names)
        and len(own & known) > LEAST_KNOWN_SHARE * len(own)
    )


def swap_a_word(claims: Sequence[str], sentence: str, source: str) -> bool:
    """Whether the claims put a word of the model's own in the place of one of the sentence's: "two" for "three"."""
    together = " ".join(claims)
    counted, counts = (number_words_in(text) for text in (sentence, together))
    if counted - counts and counts - counted:
        return True
    lost, added = prefixes_of(sentence) - prefixes_of(together), prefixes_of(together) - prefixes_of(source)
    before = _all_prefixes(sentence)
    return any(
        change == "replace" and end - start == stop - at == 1 and before[start] in lost and after[at] in added
        for after in map(_all_prefixes, claims)
        for change, start, end, at, stop in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    )


def keep_the_point(claims: Sequence[str], sentence: str, label: str) -> bool:
    """Whether a sentence's claims hold all of its numbers, and deny something if and only if it does."""
    together = " ".join(claims)
    denied, denies = bool(NEGATION_IN_ANY_LANGUAGE.search(sentence)), bool(NEGATION_IN_ANY_LANGUAGE.search(together))
    return numbers_in(sentence) <= numbers_in(together) and (
        denied == denies or bool(NEGATION_IN_ANY_LANGUAGE.search(label))
    )


def tied_claims(sentence: Prose, claims: Sequence[str]) -> list[Claim]:
    """Each claim with the words that it shares with its sentence. A lone claim stands for them all."""
    words = list(_WORD.finditer(sentence.text))
    prefixes = [prefix_of(word[0]) for word in words]
    drafts = []
    for claim in claims:
        matcher = SequenceMatcher(None, prefixes, _all_prefixes(claim), autojunk=False)
        runs = [words[start : start + size] for start, _, size in matcher.get_matching_blocks()]
        shared = [run for run in runs if any(_carries_meaning(word[0]) for word in run)]
        drafts.append(Draft(claim, tuple(place for run in shared for place in range(run[0].start(), run[-1].end()))))
    if len(drafts) == 1 and not passed_over(sentence, claims):
        drafts = [Draft(claims[0], tuple(range(len(sentence.text))))]
    return placed_claims(sentence, drafts)


def passed_over(sentence: Prose, claims: Sequence[str]) -> list[Span]:
    """The stretches of a sentence that no claim took up, if they hold a name or several words."""
    used = prefixes_of(" ".join(claims))
    words = [word for word in _WORD.finditer(sentence.text) if _carries_meaning(word[0])]
    stretches = [
        list(group) for taken, group in groupby(words, key=lambda word: prefix_of(word[0]) in used) if not taken
    ]
    return [
        sentence.span_of(stretch[0].start(), stretch[-1].end())
        for stretch in stretches
        if sum(min(len(word[0]), 2) / 2 for word in stretch) >= PASSED_OVER_WORDS  # a Chinese word is two characters
        or any(word[0][0].isupper() and word.start() for word in stretch)
    ]


def _same_name(one: str, other: str) -> bool:
    """They may differ in an ending: "Germany" is "German", but "Australia" is not "Austria"."""
    root = max(len(one), len(other), LONGEST_ENDING) - LONGEST_ENDING
    return prefix_of(one) == prefix_of(other) and one[:root].casefold() == other[:root].casefold()


def _all_prefixes(text: str) -> list[str]:
    return [prefix_of(word) for word in _WORD.findall(text)]


def _carries_meaning(word: str) -> bool:
    return word.casefold() not in STOP_WORDS and not (len(word) == 1 and word.islower())
