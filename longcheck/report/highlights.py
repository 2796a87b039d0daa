"""Cutting a document's blocks at the edges of its claims, whose spans may overlap."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from longcheck.records import Block, Ornament, Report, Run, Span
from longcheck.report.wording import severity


@dataclass(frozen=True, slots=True)
class Piece:
    """Words of one style that lie in the same claims."""

    text: str
    run: Run
    claims: tuple[int, ...]
    """Claim numbers, worst verdict first: words that a false claim shares with a true one never look approved."""
    skipped: str | None
    """Why the words were not checked."""
    pins: tuple[int, ...]
    """The claims whose numbered link follows these words."""
    ornaments: tuple[Ornament, ...] = ()
    """Those that stand before these words."""


@dataclass(frozen=True, slots=True)
class Highlights:
    pieces: list[list[Piece]]
    """For each block."""
    unplaced: list[int]
    """The claims that no visible words carry."""


class _Part(NamedTuple):
    start: int
    text: str
    run: Run
    claims: tuple[int, ...]
    skipped: str | None


def highlight(report: Report, blocks: Sequence[Block]) -> Highlights:
    cover = _Cover(report)
    cut = [[part for run in block.runs for part in cover.cut(run)] for block in blocks]
    pins, ornaments = _pin_places(cut, report), _ornament_places(cut, blocks, report.ornaments)
    pieces = []
    for b, (block, parts) in enumerate(zip(blocks, cut, strict=True)):
        ending = [_Part(block.span[1], "", Run(span=block.span, text=""), (), None)] * ((b, len(parts)) in ornaments)
        pieces.append(
            [
                Piece(
                    part.text,
                    part.run,
                    part.claims,
                    part.skipped,
                    tuple(pins.get((b, p), ())),
                    tuple(ornaments.get((b, p), ())),
                )
                for p, part in enumerate([*parts, *ending])
            ]
        )
    placed = {number for numbers in pins.values() for number in numbers}
    return Highlights(pieces, [number for number in range(1, len(report.claims) + 1) if number not in placed])


class _Cover:
    """The text as consecutive stretches, each with the claims and the skipped sentence that cover it."""

    def __init__(self, report: Report) -> None:
        changes: dict[int, Counter[int | str]] = defaultdict(Counter)
        owners: list[tuple[int | str, Sequence[Span]]] = [(n, claim.spans) for n, claim in enumerate(report.claims, 1)]
        for owner, spans in [*owners, *((skipped.reason, skipped.spans) for skipped in report.skipped)]:
            for start, end in spans:
                changes[start][owner] += 1
                changes[end][owner] -= 1
        self._starts = sorted({0, *changes, *(ornament.at for ornament in report.ornaments)})
        self._covers: list[tuple[tuple[int, ...], str | None]] = []
        active: Counter[int | str] = Counter()
        for start in self._starts:
            active += changes[start]
            claims = sorted(
                (n for n in active if isinstance(n, int)), key=lambda n: (severity(report.claims[n - 1]), n)
            )
            self._covers.append((tuple(claims), next((owner for owner in active if isinstance(owner, str)), None)))

    def cut(self, run: Run) -> Iterator[_Part]:
        start, end = run.span
        first = bisect_right(self._starts, start) - 1
        # An entity or an escape is shorter than its source, and cannot be cut.
        inner = self._starts[first + 1 : bisect_left(self._starts, end)] if len(run.text) == end - start else []
        offsets = [0, *(edge - start for edge in inner), len(run.text)]
        for index in range(len(offsets) - 1):
            text = run.text[offsets[index] : offsets[index + 1]]
            yield _Part(start + offsets[index], text, run, *self._covers[first + index])


def _pin_places(blocks: list[list[_Part]], report: Report) -> dict[tuple[int, int], list[int]]:
    """Pin a claim after its last words in each place where it has words of its own, or else after its very last.

    So a claim made twice is pinned twice, and a table's header gets no pin from the cells beneath it.
    """
    places: dict[tuple[int, int], list[int]] = defaultdict(list)
    very_last: dict[int, tuple[int, int]] = {}
    pinned: set[int] = set()
    for b, parts in enumerate(blocks):
        last: dict[tuple[int, int], int] = {}
        own = set()
        for p, part in enumerate(parts):
            for number in part.claims if part.text.strip() else ():
                occurrence = number, bisect_right(report.claims[number - 1].repeats, part.start)
                last[occurrence], very_last[number] = p, (b, p)
                own |= {occurrence} if len(part.claims) == 1 else set()
        for occurrence in own:
            places[b, last[occurrence]].append(occurrence[0])
            pinned.add(occurrence[0])
    for number in very_last.keys() - pinned:
        places[very_last[number]].append(number)
    return {place: sorted(numbers) for place, numbers in places.items()}


def _ornament_places(
    cut: list[list[_Part]], blocks: Sequence[Block], ornaments: Sequence[Ornament]
) -> dict[tuple[int, int], list[Ornament]]:
    """By the block, and the part that each stands before."""
    places: dict[tuple[int, int], list[Ornament]] = {}
    for ornament in ornaments if blocks else ():
        if ornament.within is None:
            b = max(0, bisect_right(blocks, ornament.at, key=lambda block: block.span[0]) - 1)
            places.setdefault((b, bisect_left(cut[b], ornament.at, key=lambda part: part.start)), []).append(ornament)
    return places
