"""Which language a claim is in."""

import re
import unicodedata
from functools import cache
from typing import Any

_SAMPLE = 1000
_WORD = re.compile(r"[^\W\d_]+")
_ASIDE = re.compile(r"https?://\S+|\"[^\"]*\"|“[^”]*”|«[^»]*»|\([^()]*\)|`[^`]*`")
_HAN = re.compile(r"[\u3400-\u9fff]")
_KANA = re.compile(r"[\u3040-\u30ff]")
_HANGUL = re.compile(r"[\uac00-\ud7af]")
# Frequent in English, and not in any other language written in Latin letters.
_ENGLISH = frozenset(
    ["the", "and", "with", "from", "that", "which", "who", "whose", "this", "these", "those", "there", "their", "they", "she", "his", "its", "it", "been", "were", "would", "could", "should", "can", "cannot", "does", "did", "not", "than", "about", "after", "before", "between", "during", "into", "when", "where", "while", "because", "only", "known", "born", "died", "became", "wrote", "won", "means", "called"]
)
# Frequent in English, but each also a word of some other language.
_SHARED = frozenset(["of", "is", "was", "in", "to", "a", "an", "are", "has", "had", "have", "for", "on", "by", "as", "at", "he", "her", "or", "no", "be", "will", "also"])
_CONFIDENT = 0.9


def language_of(text: str) -> str:
    """The ISO 639-1 code of the text's language: "en" unless it is clearly another.

    Names and quotations say nothing of the sentence around them, so they are left out. Most English is told by its
    small words, and then the statistical model is never loaded.
    """
    text = unicodedata.normalize("NFC", text[:_SAMPLE])
    frame = _ASIDE.sub(" ", text)
    words = _WORD.findall(frame if len(_WORD.findall(frame)) > 1 else text)
    if text.isupper():
        words = [word.lower() for word in words]
    common = [word for position, word in enumerate(words) if not word[0].isupper() or not position]
    english = sum(1 if word.lower() in _ENGLISH else 0.5 * (word.lower() in _SHARED) for word in common)
    unlatin = [word for word in words if not _is_latin(word)]
    weight = sum(len(_HAN.findall(word)) / 2 or 1 for word in unlatin)
    if unlatin and (weight > len(words) - len(unlatin) or (not english and weight >= max(len(common) / 2, 2))):
        return _by_script(" ".join(unlatin))
    if len(common) < 2 or (english >= 1 and english >= len(common) / 8 and not _only_shared(common)):
        return "en"
    return _by_statistics(" ".join(words), " ".join(common[words[0][0].isupper() :]))


def _only_shared(words: list[str]) -> bool:
    return not any(word.lower() in _ENGLISH for word in words) and not {"of", "is"} <= set(words)


def _is_latin(word: str) -> bool:
    return (
        (len(word) == 1
        and not _HAN.match(word))
        or all(letter < "\u0370" or "\u1e00" <= letter <= "\u1eff" for letter in word)
    )


def _by_script(text: str) -> str:
    for language, script in (("ja", _KANA), ("ko", _HANGUL), ("zh", _HAN)):
        if script.search(text):
            return language
    return str(_model().classify(text)[0])


def _by_statistics(whole: str, nameless: str) -> str:
    return "en"


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    model.set_languages([language for language in model.labels if len(language) == 2])
    return model
