"""A claim in the making."""

import re
from dataclasses import dataclass
from typing import Self

ADDED = -1

_ABBREVIATION = re.compile(r"(?:\b(?:[A-Za-z]\.)+[A-Za-z]|\b(?:Inc|Ltd|Corp|Co|Jr|Sr|etc|al|Bros))$")


@dataclass(frozen=True, slots=True)
class Draft:
    """Text that can be cut and joined like a string, while each character keeps its offset in its sentence."""

    text: str
    places: tuple[int, ...]
    """`ADDED` for a character that the sentence does not hold."""

    @classmethod
    def of(cls, sentence: str) -> Self:
        return cls(sentence, tuple(range(len(sentence))))

    @classmethod
    def added(cls, text: str) -> Self:
        return cls(text, (ADDED,) * len(text))

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> "Draft":
        return Draft(self.text[part], self.places[part])

    def __add__(self, other: "Draft | str") -> "Draft":
        other = Draft.added(other) if isinstance(other, str) else other
        return Draft(self.text + other.text, self.places + other.places)

    def replaced(self, start: int, end: int, words: str) -> "Draft":
        """Put other words in place of `[start:end]`, standing for the same part of the sentence."""
        old = self.places[start:end]
        places = (old[:-1] + old[-1:] * len(words))[: len(words) - 1] + old[-1:]
        return self[:start] + Draft(words, places) + self[end:]

    def trimmed(self) -> "Draft":
        """Without the punctuation that joined it to its neighbours, or ended its sentence."""
        start = len(self.text) - len(self.text.lstrip(" ,;:"))
        end = len(self.text.rstrip(" ,;:.!。！；：，—–"))
        end -= 2 * self.text.endswith(" -", start, end)
        if self.text[end : end + 1] == "." and _ABBREVIATION.search(self.text[max(0, end - 12) : end]):
            end += 1
        return self[start:end]

    def capitalised(self) -> "Draft":
        """With a capital first, unless its first word has a case of its own, as "iPhone" has."""
        first = self.text.partition(" ")[0]
        return self.replaced(0, 1, first[0].upper()) if first[:1].islower() and first.islower() else self

    def lowered(self) -> "Draft":
        return self.replaced(0, 1, self.text[0].lower()) if self.text else self


def joined(*parts: Draft | str) -> Draft:
    """Join with single spaces, but none before closing punctuation."""
    whole = Draft.added("")
    for part in parts:
        piece = Draft.added(part) if isinstance(part, str) else part
        if piece.text:
            tight = not whole.text or whole.text.endswith("：") or re.match(r"[,;:)]|\.(?!\w)|'s\b", piece.text)
            whole = whole + piece if tight else whole + " " + piece
    return whole
