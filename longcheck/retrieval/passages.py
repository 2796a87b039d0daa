"""Cutting a page into passages: about a sentence each, since the encoders' cost grows with every word."""

from collections.abc import Iterator

from longcheck.records import Paragraph, ParsedPage, Passage, Span
from longcheck.text.sentences import sentence_spans

# In characters. A fragment shorter than the first says too little alone.
SHORTEST_PASSAGE = 40
LONGEST_PASSAGE = 450
_LONGEST_LABEL = 150
_MOST_LINKS = 3


def split_passages(page: ParsedPage) -> list[Passage]:
    pieces = [(paragraph, span) for paragraph in page.paragraphs for span in _passage_spans(paragraph)]
    texts = [paragraph.text[start:end] for paragraph, (start, end) in pieces]

    def neighbour(at: int, step: int) -> str:
        other = at + step
        in_section = 0 <= other < len(pieces) and (step > 0 or pieces[other][0].heading == pieces[at][0].heading)
        # Away from its headers, a row's values could be taken for anything's.
        return texts[other] if in_section and (pieces[at][0].cells or not pieces[other][0].cells) else ""

    links = {
        id(paragraph): sorted(paragraph.links, key=lambda link: link.span is None) for paragraph in page.paragraphs
    }
    return [
        Passage(
            text=texts[at],
            url=page.url,
            title=page.title[:_LONGEST_LABEL],
            heading=paragraph.heading[:_LONGEST_LABEL],
            before=neighbour(at, -1),
            after=neighbour(at, +1),
            links=tuple(link for link in links[id(paragraph)] if not link.span or start <= link.span[0] < end)[
                :_MOST_LINKS
            ],
            cells=paragraph.cells if len(paragraph.text) <= LONGEST_PASSAGE else (),
            headers=paragraph.headers if len(paragraph.text) <= LONGEST_PASSAGE else (),
            date=page.date,
            own=page.own,
            snippet=page.snippet,
            archived=page.archived,
            position=at,
        )
        for at, (paragraph, (start, end)) in enumerate(pieces)
    ]


def _passage_spans(paragraph: Paragraph) -> list[Span]:
    text = paragraph.text
    if paragraph.cells and len(text) <= LONGEST_PASSAGE:
        return [(0, len(text))]
    spans: list[Span] = []
    for start, end in (piece for sentence in sentence_spans(text) for piece in _cut(text, *sentence)):
        joins_last = spans and (_is_fragment(text, *spans[-1]) or _is_fragment(text, start, end))
        if joins_last and end - spans[-1][0] <= LONGEST_PASSAGE // 2:
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
    return spans


def _is_fragment(text: str, start: int, end: int) -> bool:
    # Counted in bytes, since a Chinese character says about as much as three letters.
    return len(text[start:end].encode(errors="replace")) < SHORTEST_PASSAGE


def _cut(text: str, start: int, end: int) -> Iterator[Span]:
    """Break an overlong sentence at the best pause in the second half of what fits."""
    while end - start > LONGEST_PASSAGE:
        low, high = start + LONGEST_PASSAGE // 2, start + LONGEST_PASSAGE
        pauses = (text.rfind(mark, low, high) for mark in (". ", "; ", "；", ", ", "，", " "))
        cut = next((at + 1 for at in pauses if at >= 0), high)
        yield start, start + len(text[start:cut].rstrip())
        start = cut + text[cut].isspace()
    if start < end:
        yield start, end
