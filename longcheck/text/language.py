"""Which language a claim is in."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

_SAMPLE = 1000
_MOST_DOUBT = 0.03
_FEWEST_WORDS = 6
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_ASIDE = re.compile(r"https?://\S+|\"[^\"]*\"|“[^”]*”|\([^()]*\)|`[^`]*`")
_NOT_LATIN = re.compile(r"[\u0400-\u1dff\u2e80-\ud7ff]|[\u0370-\u03ff]{2}")  # one Greek letter is a symbol
_HAN = re.compile(r"[\u3400-\u9fff]")
_SCRIPTS = {"ja": re.compile(r"[\u3040-\u30ff]"), "ko": re.compile(r"[\uac00-\ud7af]"), "zh": _HAN}
# Small English words, by how rare each is in other languages.
_ONLY_ENGLISH = re.compile(
    r"the|and|with|from|that|which|who|this|these|there|their|they|she|his|its|it|been|were|would|could|should|cannot"
    r"|does|did|not|than|about|after|before|into|when|because|only|born|became|wrote|won|means|[a-z]{3,}(?:ed|ly|'s|’s)"
)
_MOSTLY_ENGLISH = re.compile(r"of|is|was|are|has|had|have|can|will|[a-z]{3,}ing")
_ALSO_ENGLISH = re.compile(r"an?|in|to|on|for|by|as|at|he|her|or|be")
_ENGLISH_PHRASE = re.compile(r"\b(?:is|was) an? ")
_FOREIGN = re.compile(
    r".*[ß-öø-ɏ\u1e00-\u1eff].*|[dl]['’]\w+|es|est|et|en|une?|un[ao]|les?|l[ao]s?|de[lmnrs]?|d[aiou]|au|sont|fue|el|il|em"
    r"|ist|sind|und|die|das|eine?n?|im|wurden?|hat|nicht|zu[mr]?|auf|aus|mit|von"
    r"|het|hij|een|van|op|voor|niet|zijn|werd|och|og|er|af|je|jest|ja|oli|dan|yang|adalah|untuk|dalam"
)
_NAME_PARTICLE = re.compile(r"(?<=\w) (?:(?:d[aeiou]s?|del|della|v[ao]n(?: de[nr]?)?|y|bin|ibn) )(?=[A-ZÀ-Þ])")


def language_of(text: str) -> str:
    """The ISO 639-1 code of the text's language: "en" unless it is clearly another.

    Names and quotations say nothing of the sentence around them, so they are left out. Most English is told by its
    small words, and then the statistical model, which takes a second to load, is not needed.
    """
    text = unicodedata.normalize("NFC", text[:_SAMPLE])
    text = text.lower() if text.isupper() else text
    frame = _ASIDE.sub(" ", text)
    frame = frame if len(_WORD.findall(frame)) > 1 else text
    words = _WORD.findall(frame)
    common = [word for word in _WORD.findall(_NAME_PARTICLE.sub(" ", frame))[1:] if not word[0].isupper()]
    english = sum(_englishness(word.lower()) for word in words[:1] + common) + len(_ENGLISH_PHRASE.findall(frame))
    if unlatin := [word for word in words if _NOT_LATIN.search(word)]:
        length = sum(len(_HAN.findall(word)) / 2 or 1 for word in unlatin)
        if length > 4 * english and length > sum(not _NOT_LATIN.search(word) for word in common):
            return _by_script(" ".join(unlatin))
    foreign = sum(
        bool(_FOREIGN.fullmatch(word.lower())) for word in common + [first for first in words[:1] if first.isascii()]
    )
    # What follows an English verb may be a foreign title.
    if not common or _englishness(common[0]) == 1 or english >= max(0.15 * len(common), 0.6 * foreign):
        return "en"
    if not foreign and (english >= 0.4 or len(common) < 3):
        return "en"
    whole, nameless = _odds(" ".join(words)), _odds(" ".join(common))
    # Where other languages' small words abound, names help to tell; elsewhere they mislead.
    doubt = whole["en"] if 2 * foreign >= len(common) > 1 else max(whole["en"], nameless["en"])
    return next(iter(whole)) if doubt < _MOST_DOUBT else "en"


def is_latin(text: str) -> bool:
    return text.isascii() or not _NOT_LATIN.search(text)


@lru_cache(maxsize=4096)
def language_of_source(text: str) -> str:
    """Like `language_of`, but empty for a fragment: names, menus and records would pass for any language."""
    return language_of(text) if len(text.split()) >= _FEWEST_WORDS or len(_HAN.findall(text)) >= _FEWEST_WORDS else ""


def _englishness(word: str) -> float:
    if _ONLY_ENGLISH.fullmatch(word):
        return 1.0
    return 0.4 if _MOSTLY_ENGLISH.fullmatch(word) else 0.1 if _ALSO_ENGLISH.fullmatch(word) else 0


def _by_script(text: str) -> str:
    return next((code for code, script in _SCRIPTS.items() if script.search(text)), None) or next(iter(_odds(text)))


def _odds(text: str) -> dict[str, float]:
    """Each language's probability, the likeliest first."""
    return dict(_model().rank(text))


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Its rarer languages take short French, Spanish, Portuguese and German sentences for their own.
    rare = {"an", "fy", "gl", "lb", "nn", "oc", "vo", "wa"}
    model.set_languages([code for code in model.labels if len(code) == 2 and code not in rare])
    return model
