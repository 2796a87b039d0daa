"""Cutting a document's blocks at the edges of its claims, whose spans may overlap."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from longcheck.records import Block, Report, Run, Span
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


@dataclass(frozen=True, slots=True)
class Highlights:
    pieces: list[list[Piece]]
    """For each block."""
    unplaced: list[int]
    """The claims that no visible words carry."""


def highlight(report: Report, blocks: Sequence[Block]) -> Highlights:
    cover = _Cover(report)
    cut = [[part for run in block.runs for part in cover.cut(run)] for block in blocks]
    pins = _pin_places(cut)
    pieces = [
        [Piece(text, run, claims, skipped, tuple(pins.get((b, p), ()))) for p, (text, run, claims, skipped) in parts]
        for b, parts in enumerate(map(enumerate, cut))
    ]
    placed = {number for numbers in pins.values() for number in numbers}
    return Highlights(pieces, [number for number in range(1, len(report.claims) + 1) if number not in placed])


_Part = tuple[str, Run, tuple[int, ...], str | None]


class _Cover:
    """The text as consecutive stretches, each with the claims and the skipped sentence that cover it."""

    def __init__(self, report: Report) -> None:
        changes: dict[int, Counter[int | str]] = defaultdict(Counter)
        owners: list[tuple[int | str, Sequence[Span]]] = [(n, claim.spans) for n, claim in enumerate(report.claims, 1)]
        for owner, spans in [*owners, *((skipped.reason, skipped.spans) for skipped in report.skipped)]:
            for start, end in spans:
                changes[start][owner] += 1
                changes[end][owner] -= 1
        self._starts = sorted({0, *changes})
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
            yield run.text[offsets[index] : offsets[index + 1]], run, *self._covers[first + index]


def _pin_places(blocks: list[list[_Part]]) -> dict[tuple[int, int], list[int]]:
    """Pin a claim after its last words in each block where it has words of its own, or else after its very last.

    So a claim made twice is pinned twice, and a table's header gets no pin from the cells beneath it.
    """
    places: dict[tuple[int, int], list[int]] = defaultdict(list)
    very_last: dict[int, tuple[int, int]] = {}
    pinned: set[int] = set()
    for b, parts in enumerate(blocks):
        visible = [(p, claims) for p, (text, _, claims, _) in enumerate(parts) if text.strip()]
        last = {number: (b, p) for p, claims in visible for number in claims}
        own = {claims[0] for _, claims in visible if len(claims) == 1}
        for number in own:
            places[last[number]].append(number)
        very_last |= last
        pinned |= own
    for number in very_last.keys() - pinned:
        places[very_last[number]].append(number)
    return {place: sorted(numbers) for place, numbers in places.items()}
