"""Which languages an NLI model can read."""

import re
from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

MULTILINGUAL = frozenset(
    "ar bg bn de el en es fa fr he hi id it ja ko mr nl pl ps pt ru sv sw ta th tr uk ur vi zh".split()
)
"""Those in which the multilingual model was taught entailment, by its model card."""
MEASURED = frozenset({"en", "zh"})

_SCRIPTS = {
    "zh ja": "[\u4e00-\u9fff]",
    "ko": "[\uac00-\ud7af]",
    "ru uk bg": "[\u0400-\u04ff]",
    "ar fa ur": "[\u0600-\u06ff]",
}
# English models know some letters of every script, from the names in their training text: up to 3,332 of Chinese.
_FEWEST_TOKENS = 3700


def lacking_scripts(folder: Path, languages: Sequence[str]) -> list[str]:
    """The languages for whose script the model has next to no vocabulary."""
    scripts = {code: script for codes, script in _SCRIPTS.items() for code in codes.split() if code in languages}
    if not scripts or not (file := folder / "tokenizer.json").is_file():
        return []
    tokenizer = Tokenizer.from_file(str(file))
    tokens = tokenizer.decode_batch([[number] for number in range(tokenizer.get_vocab_size())])
    return [
        code
        for code, script in scripts.items()
        if sum(map(bool, map(re.compile(script).search, tokens))) < _FEWEST_TOKENS
    ]
