"""Blocks as clean sentences: no markup or citation markers, but every character still knows its place in the text."""

import re
import unicodedata
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from longcheck.claims.framing import CONTEXT_MARKER
from longcheck.records import Block, Citation, Run, Span
from longcheck.text.sentences import sentence_spans

_PLAIN = str.maketrans("‘’‛“”„‑", "'''\"\"\"-")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200d-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]")
_EMOJI = re.compile("[\U0001f1e6-\U0001faff✨⚠⚡❗❤➡]")
_SOURCE_WORD = re.compile(r"\[?(?:source|link|ref)(?: \d+)?]?", re.IGNORECASE)
_QUOTATION = re.compile(r'(?<=[\s:：,，])"\w[^"]{0,400}(?<!\s)"|^"\w[^"]{0,400},"')
_HAN = re.compile("[\u3000-\u9fff\uff00-\uffef]")


@dataclass(frozen=True, slots=True)
class Prose:
    """A block's text as a reader sees it, or a part of that. Its methods take offsets into `text`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]
    """Where each character starts and ends in the document."""
    cited: tuple[tuple[int, Citation], ...] = ()
    """Each citation, in order, with the offset of the character that it follows."""
    set_apart: tuple[Span, ...] = ()
    """The stretches in italics, code or a link, which are often titles and names."""

    @property
    def span(self) -> Span:
        return self.span_of(0, len(self.text))

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(dict.fromkeys(citation for _, citation in self.cited))

    @property
    def sealed(self) -> frozenset[int]:
        """The offsets within stretches that are set apart, unless one is the whole text."""
        parts = [(start, end) for start, end in self.set_apart if end - start < len(self.text) - 1]
        return frozenset(offset for start, end in parts for offset in range(start, end))

    def span_of(self, start: int, end: int) -> Span:
        """Where `text[start:end]`, which must not be empty, stands in the document."""
        return self.starts[start], self.ends[end - 1]

    def cut(self, start: int, end: int) -> "Prose":
        first, last = (bisect_left(self.cited, at, key=lambda cited: cited[0]) for at in (start, end))
        cited = tuple((at - start, citation) for at, citation in self.cited[first:last])
        first, last = (bisect_left(self.set_apart, (at,)) for at in (start, end))
        apart = tuple((left - start, min(right, end) - start) for left, right in self.set_apart[first:last])
        return Prose(self.text[start:end], self.starts[start:end], self.ends[start:end], cited, apart)

    def sentences(self) -> list["Prose"]:
        """A quotation of a few sentences stays in one, so that none of it loses its speaker."""
        quotations = [found.span() for found in _QUOTATION.finditer(self.text)]
        spans: list[Span] = []
        for start, end in sentence_spans(self.text):
            nearest = bisect_left(quotations, (start,)) - 1
            if spans and nearest >= 0 and start < quotations[nearest][1]:
                spans[-1] = (spans[-1][0], end)
            else:
                spans.append((start, end))
        return [self.cut(start, end) for start, end in spans]


def prose_of(block: Block) -> Prose:
    """Flatten a block to one line, with plain quotes and single spaces."""
    line = _Line()
    for index, run in enumerate(block.runs):
        if "citation" in run.styles or (run.url and _only_cites(block.runs, index)):
            line.cite(Citation(marker=run.text.strip(), url=run.url))
            continue
        for piece, is_marker in _around_markers(run):
            if is_marker:
                line.cite(Citation(marker=piece.text))
            else:
                line.write(piece)
        if run.url and run.text.strip():
            line.cite(Citation(marker=run.text.strip(), url=run.url), marker_removed=False)
    return line.finish()


def _around_markers(run: Run) -> Iterator[tuple[Run, bool]]:
    """The run in pieces, each with whether it cites one of the answer's contexts."""
    start = run.span[0]
    is_plain = len(run.text) == run.span[1] - start and "code" not in run.styles
    edges = [edge for marker in CONTEXT_MARKER.finditer(run.text) for edge in marker.span()] if is_plain else []
    if not edges:
        yield run, False
        return
    for number, (left, right) in enumerate(pairwise([0, *edges, len(run.text)])):
        yield (
            run.model_copy(update={"span": (start + left, start + right), "text": run.text[left:right]}),
            number % 2 == 1,
        )


def _only_cites(runs: Sequence[Run], index: int) -> bool:
    """Whether a link is no part of its sentence: it is alone in brackets, or stands by itself after the full stop."""
    before = "".join(run.text for run in runs[max(0, index - 2) : index]).rstrip()
    after = runs[index + 1].text.lstrip() if index + 1 < len(runs) else ""
    text = runs[index].text.strip()
    names_a_source = len(text.split()) <= 4 and not re.fullmatch(r"\d{4}.*", text)
    if before.endswith("(") and after.startswith(")"):
        return names_a_source
    return bool(_SOURCE_WORD.fullmatch(text)) or (before.endswith(".") and names_a_source and not after.strip("."))


def sentences_of(block: Block) -> list[Prose]:
    """A block's sentences; code has none."""
    return [] if block.kind == "code" else prose_of(block).sentences()


class _Line:
    def __init__(self) -> None:
        self._characters: list[str] = []
        self._starts = array("l")
        self._ends = array("l")
        self._cited: list[tuple[int, Citation]] = []
        self._set_apart: list[Span] = []
        self._after_removal = False

    def write(self, run: Run) -> None:
        start = len(self._characters)
        aligned = len(run.text) == run.span[1] - run.span[0]
        for position, character in enumerate(run.text.translate(_PLAIN), run.span[0]):
            if character.isspace():
                self._add_space((position, position + 1) if aligned else run.span)
            elif _EMOJI.match(character):
                self._after_removal = True
            elif not _INVISIBLE.match(character):
                self._add(character, (position, position + 1) if aligned else run.span)
        if run.url or "emphasis" in run.styles or "code" in run.styles:
            self._set_apart.append((start, len(self._characters)))

    def cite(self, citation: Citation, *, marker_removed: bool = True) -> None:
        self._cited.append((max(0, len(self._characters) - 1 - self._ends_with(" ")), citation))
        self._after_removal = marker_removed

    def finish(self) -> Prose:
        self._drop(" ")
        return Prose("".join(self._characters), self._starts, self._ends, tuple(self._cited), tuple(self._set_apart))

    def _add_space(self, span: Span) -> None:
        if self._characters and not self._ends_with(" "):
            self._append(" ", span)

    def _add(self, character: str, span: Span) -> None:
        if self._after_removal and self._mend_gap(character, span):
            return
        self._after_removal = False
        if self._ends_with(" ") and _HAN.match(character) and _HAN.match(self._characters[-2]):
            self._drop(" ")  # Chinese has no spaces, so this one was a wrapped line
        if self._characters and unicodedata.combining(character):
            composed = unicodedata.normalize("NFC", self._characters[-1] + character)
            if len(composed) == 1:
                self._characters[-1], self._ends[-1] = composed, span[1]
                return
        self._append(character, span)

    def _mend_gap(self, character: str, span: Span) -> bool:
        """Tidy the place that a marker left. True when the character goes with the marker."""
        if character in ".,;:!?)。，":
            self._drop(" ")
            self._drop(",")  # as in "[1], [2]."
        if (character == ")" and self._drop("(")) or (character == "." and self._ends_with(".")):
            return True
        if character.isalnum() and not _HAN.match(character) and not self._ends_with("("):
            self._add_space((span[0], span[0]))
        return False

    def _append(self, character: str, span: Span) -> None:
        self._characters.append(character)
        self._starts.append(span[0])
        self._ends.append(span[1])

    def _ends_with(self, character: str) -> bool:
        return self._characters[-1:] == [character]

    def _drop(self, character: str) -> bool:
        if not self._ends_with(character):
            return False
        del self._characters[-1], self._starts[-1], self._ends[-1]
        last = max(0, len(self._characters) - 1)
        for index in reversed(range(len(self._cited))):
            if self._cited[index][0] <= last:
                break
            self._cited[index] = (last, self._cited[index][1])
        return True
