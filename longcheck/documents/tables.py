"""A table's rows to paragraphs, in which each value has its header and its scale."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, repeat

from longcheck.records import Link, Paragraph
from longcheck.text.values.scales import scale_in, scaled

_LONGEST_LABEL = 200
"""Of a header, since every row repeats it."""


class Table:
    def __init__(
        self, headers: Sequence[str], heading: str, caption: str = "", notation: Callable[[str], str] = str
    ) -> None:
        """`caption` is the text just above it. `notation` rewrites a cell's number as English has it."""
        self._headers = [header[:_LONGEST_LABEL] for header in headers] or [""]
        self._heading = heading
        self._notation = notation
        labels = (self._headers[0], caption[-_LONGEST_LABEL:], heading)
        self._scale = next(filter(None, map(scale_in, labels)), None)

    def row(self, values: Sequence[str], links: Sequence[Link] = ()) -> Iterator[Paragraph]:
        """Its text is the row's own values, as a Markdown table writes them."""
        label = values[0][:_LONGEST_LABEL] if values else ""
        cells, shown = [], []
        for column, (header, value) in enumerate(zip(chain(self._headers, repeat("")), values, strict=False)):
            if value:
                english = self._notation(value)
                in_full = scaled(english, header, label, self._scale) if column else english
                cells.append(("" if not column and scale_in(header) else header, in_full))  # the scale is in the values
                is_told = in_full == english or scale_in(header) or scale_in(label)
                shown.append(header if is_told else f"{header} (in {in_full.rpartition(' ')[2]}s)".lstrip())
        if len(cells) == 2 and not any(self._headers):
            cells = [(cells[0][1], cells[1][1])]  # a label and its value, as in an infobox
        if cells:
            yield Paragraph(
                text=" | ".join(filter(None, values)),
                heading=self._heading,
                links=tuple(link.model_copy(update={"span": None}) for link in links),
                cells=tuple(cells),
                headers=tuple(shown) if any(shown) else (),
            )
