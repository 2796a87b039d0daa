"""The words that deny. Each use widens the one list as far as it can afford to."""

import re

_WORDS = ("not", "no", "never", "none", "neither", "nor", "cannot")
_CONTRACTED = r"n['’]t\b"

NEGATION = re.compile(rf"\b(?:{'|'.join(_WORDS)}|without)\b|{_CONTRACTED}", re.IGNORECASE)
"""In English. It is a feature of the graph's nodes, so changing it calls for new weights."""

NEGATION_IN_ANY_LANGUAGE = re.compile(
    rf"\b(?!not only)(?:{'|'.join(_WORDS)}|nicht(?! nur)|kein\w*|pas|jamais|nunca|não|не)\b|{_CONTRACTED}"
    r"|不(?![仅但过同少断久])|没|未(?!来)|并非|无法",
    re.IGNORECASE,
)

NEGATIVE_TOKENS = frozenset(_WORDS) | frozenset(
    "n't nobody nothing without hardly scarcely rarely seldom barely few "
    "fail refuse deny unable unlikely impossible".split()
)
"""For a parsed sentence: all under which a part no longer follows from the whole."""
