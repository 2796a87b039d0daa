"""Structured data to paragraphs: a small record is one row, and a large one has its fields under its name."""

from collections.abc import Iterator

from longcheck.documents.decoding import well_formed
from longcheck.documents.json_values import JsonValue, key_words
from longcheck.records import Paragraph

# In characters.
_LONGEST_ROW = 400
_LONGEST_FIELD = 120


def field_paragraphs(text: str, whole: JsonValue) -> list[Paragraph]:
    """A row's text is the source's own, and its cells are for reading."""
    return list(_members(text, whole, _name_of(whole)))


def _members(text: str, parent: JsonValue, heading: str) -> Iterator[Paragraph]:
    for number, value in enumerate(parent.members or (), start=1):
        key = key_words(value.key)
        path = f"{heading[:_LONGEST_FIELD]}, {key}".strip(", ")
        if cells := _cells(value):
            yield Paragraph(text=text[slice(*value.span)], heading=heading, cells=cells)
        elif value.members is None:
            lines = well_formed(value.text).splitlines()
            yield from (Paragraph(text=line.strip(), heading=path) for line in lines if line.strip())
        elif key:
            yield from _members(text, value, path)
        else:
            yield from _members(text, value, f"{heading or 'record'} {number}, {_name_of(value)}".rstrip(", "))


def _cells(value: JsonValue) -> tuple[tuple[str, str], ...]:
    """None if the value is too large, or too deep, for one row."""
    key, members = key_words(value.key), value.members
    if value.span[1] - value.span[0] > _LONGEST_ROW:
        return ()
    if members is None:
        return ((key, well_formed(value.text)),) if 0 < len(value.text) <= _LONGEST_FIELD else ()
    if any(member.members is not None or len(member.text) > _LONGEST_FIELD for member in members):
        return ()
    if not any(member.key for member in members):
        return ((key, well_formed(", ".join(member.text for member in members)) or "none"),)
    cells = [(key_words(member.key), well_formed(member.text)) for member in members]
    return ((f"{key}: {cells[0][0]}", cells[0][1]), *cells[1:]) if key else tuple(cells)


def _name_of(record: JsonValue) -> str:
    """Its first field, which is nearly always what tells it from others."""
    first = record.members[0] if record.members else None
    if first is None or not first.key or not 0 < len(first.text) <= _LONGEST_FIELD:
        return ""
    return f"{key_words(first.key)}: {well_formed(first.text)}"
