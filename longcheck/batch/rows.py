"""Rows as they are exported: the answers to check, each with its own id, prompt and contexts."""

import ast
import hashlib
import json
import math
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import StrictFloat, StrictInt, StrictStr, ValidationError

from longcheck.batch.exports import context_of, conversation_fields, joined_contexts
from longcheck.batch.formats import Entry, file_encoding, read_entries
from longcheck.documents.decoding import well_formed
from longcheck.errors import InputError
from longcheck.records import Claim, Page, Record

RowId = StrictStr | StrictInt | StrictFloat

# Ours, then those of Ragas and DeepEval. The first one that a row has is used.
FIELD_NAMES = {
    "id": ("id",),
    "response": ("response", "actual_output", "answer"),
    "prompt": ("prompt", "user_input", "question", "input"),
    "contexts": ("contexts", "retrieved_contexts", "retrieval_context", "context"),
    "messages": ("messages", "turns"),
    "claims": ("claims",),
}

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_LIST_OF_QUOTED = re.compile(rf"\[\s*(?:{_QUOTED}[\s,]*+)*+\]")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


class Row(Record):
    id: RowId
    response: str | None = None
    prompt: str = ""
    contexts: tuple[str | Page, ...] | None = None
    """None when the row names none; empty when it retrieved nothing."""
    claims: tuple[str | Claim, ...] | None = None
    line: int | None = None
    """Where it stands in its file."""

    def digest(self) -> str:
        content = self.model_dump(mode="json", exclude={"line"}, exclude_defaults=True)
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


class BrokenRow(Record):
    id: RowId | None
    """Null when the row's id cannot be read and its number is another row's id."""
    line: int
    message: str


def id_key(row_id: RowId | None) -> str:
    """An id as JSON writes it, which keeps 1, 1.0 and "1" apart."""
    return json.dumps(row_id, ensure_ascii=False)


class RowFile:
    """The rows of a file, read afresh by each iteration. Opening it finds the faults of the file as a whole."""

    def __init__(self, path: Path, fields: Mapping[str, str] | None = None, *, name: str | None = None) -> None:
        self._path = path
        self._name = name or str(path)
        self._renamed = dict(fields or {})
        self._names = FIELD_NAMES | {field: (name,) for field, name in self._renamed.items()}
        try:
            self._encoding = file_encoding(path)
            self._taken_numbers = self._survey()
        except InputError as error:
            raise InputError(f"{self._name}: {error}") from error
        except OSError as error:
            raise InputError(f"cannot read {self._name}: {error.strerror}") from error
        except UnicodeError as error:
            raise InputError(f"cannot read {self._name}: it is not valid {self._encoding} text") from error

    def __iter__(self) -> Iterator[Row | BrokenRow]:
        for number, entry in enumerate(self._entries(), 1):
            row = self._row(entry, number)
            if isinstance(row, BrokenRow) and row.id is None and number not in self._taken_numbers:
                row = row.model_copy(update={"id": number})
            yield row

    def _entries(self) -> Iterator[Entry]:
        wanted = {_plain(name) for field in ("response", "claims", "messages") for name in self._names[field]}
        wanted.add(_plain("user_input"))  # Ragas keeps a whole conversation there
        return read_entries(self._path, self._encoding, lambda names: not wanted.isdisjoint(map(_plain, names)))

    def other_fields(self, *names: str) -> Iterator[dict[str, Any]]:
        """For each row, those of these fields that it has."""
        for entry in self._entries():
            given = entry.value.items() if isinstance(entry.value, dict) else ()
            yield {_plain(name): value for name, value in given if _plain(name) in names}

    def _survey(self) -> set[int]:
        """Refuse repeated ids and misspelt field names; give the numbers that rows without an id may not take."""
        lines: dict[str, int] = {}
        nameless: list[int] = []
        unseen = set(self._renamed)
        for number, entry in enumerate(self._entries(), 1):
            unseen -= self._fields(entry.value).keys() if isinstance(entry.value, dict) else set()
            row_id = self._row(entry, number).id
            if row_id is None:
                nameless.append(number)
            elif (key := id_key(row_id)) in lines:
                hint = " (a row without an id takes its number)" if isinstance(row_id, int) else ""
                raise InputError(f"the id {key} is repeated, on lines {lines[key]} and {entry.line}{hint}")
            else:
                lines[key] = entry.line
        if not lines and not nameless:
            raise InputError("it has no rows")
        if unseen:
            raise InputError(f"no row has the field {self._renamed[min(unseen)]!r} named by --field")
        return {number for number in nameless if id_key(number) in lines}

    def _fields(self, value: dict[str, Any]) -> dict[str, Any]:
        # Read backwards, so that the first of two like names wins, and one spelt exactly wins over both.
        given = {_plain(name): content for name, content in reversed(value.items())} | value
        found = {}
        for field, names in self._names.items():
            if spellings := [spelling for name in names for spelling in (name, _plain(name)) if spelling in given]:
                found[field] = given[spellings[0]]
        if _plain("actual_output") in given and "contexts" in found and "contexts" not in self._renamed:
            found["contexts"] = _deepeval_contexts(found["contexts"], given.get("context"))
        return found

    def _row(self, entry: Entry, number: int) -> Row | BrokenRow:
        row_id = None
        try:
            if not isinstance(entry.value, dict):
                raise ValueError(entry.problem or "a row must be a JSON object")
            fields = self._fields(entry.value)
            row_id = _id(fields.get("id"))
            return _row_of(number if row_id is None else row_id, entry.line, fields)
        except (ValueError, RecursionError) as error:
            return BrokenRow(id=row_id, line=entry.line, message=str(error))


def read_rows(path: Path, fields: Mapping[str, str] | None = None) -> Iterator[Row | BrokenRow]:
    """Stream a file's rows. `fields` maps our field names to the file's own."""
    return iter(RowFile(path, fields))


def field_names(assignments: Iterable[str]) -> dict[str, str]:
    """Read `--field OURS=YOURS`."""
    fields = {}
    for assignment in assignments:
        ours, _, yours = (part.strip() for part in assignment.partition("="))
        if ours.lower() not in FIELD_NAMES or not yours:
            raise InputError(f"--field {assignment}: write OURS=YOURS, where OURS is one of {', '.join(FIELD_NAMES)}")
        fields[ours.lower()] = yours
    return fields


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _id(value: Any) -> RowId | None:
    if isinstance(value, str):
        return well_formed(value) if value.strip() else None
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return value
    raise ValueError("the id must be a string or a number")


def _row_of(row_id: RowId, line: int, fields: dict[str, Any]) -> Row:
    # pandas writes a missing value as NaN.
    fields = {name: value for name, value in fields.items() if value is not None and value == value}
    if _UNDECODED_BYTE.search(json.dumps(fields, ensure_ascii=False)):
        raise ValueError("the row holds bytes of another encoding than the rest of the file")
    if "response" not in fields and "claims" not in fields and (messages := _messages(fields)):
        told = conversation_fields(messages)
        own = _listed(fields.get("contexts", []))
        fields |= told | ({"contexts": [*own, *told["contexts"]]} if "contexts" in told else {})
    if fields.get("claims") == "":
        del fields["claims"]
    if "response" not in fields and "claims" not in fields:
        raise ValueError("the row has no response and no claims (--field response=NAME names another field)")
    return Row(
        id=row_id,
        line=line,
        response=_text(fields["response"], "response") if "response" in fields else None,
        prompt=_text(fields.get("prompt", ""), "prompt"),
        contexts=_items(fields["contexts"], "contexts", Page) if "contexts" in fields else None,
        claims=_items(fields["claims"], "claims", Claim) if "claims" in fields else None,
    )


def _messages(fields: dict[str, Any]) -> Any:
    if "messages" in fields:
        return _listed(fields["messages"])
    turns = _listed(fields.get("prompt", ""))
    return turns if all(isinstance(turn, dict) for turn in turns) else None


def _deepeval_contexts(retrieved: Any, reference: Any) -> Any:
    """It writes both of its fields, whichever was filled."""
    value = reference if retrieved in (None, "") and reference else retrieved
    return joined_contexts(value) if isinstance(value, str) and _listed(value) == [value.strip()] else value


def _listed(value: Any) -> list[Any]:
    return _list_in_cell(value.strip()) if isinstance(value, str) else value if isinstance(value, list) else [value]


def _text(value: Any, field: str) -> str:
    if type(value) not in (str, int, float):
        raise ValueError(f"the {field} must be a string")
    return well_formed(str(value))


def _items(value: Any, field: str, kind: type[Record]) -> tuple[Any, ...]:
    items: list[str | Record] = []
    for place, item in enumerate(map(context_of, _listed(value)) if kind is Page else _listed(value), 1):
        if isinstance(item, str):
            items.append(well_formed(item))
            continue
        if not isinstance(item, dict):
            raise ValueError(f"{field}, item {place}: must be a string, or an object")
        try:
            items.append(kind.model_validate(_present(item)))
        except ValidationError as error:
            first = error.errors()[0]
            raise ValueError(f"{field}, item {place}, `{first['loc'][0]}`: {first['msg'].lower()}") from error
    return tuple(items)


def _present(item: dict[str, Any]) -> dict[str, Any]:
    return {
        name: well_formed(part) if isinstance(part, str) else part for name, part in item.items() if part is not None
    }


class _DocumentsAsDicts(ast.NodeTransformer):
    """Python prints LangChain's documents as calls with keywords."""

    def visit_Call(self, node: ast.Call) -> ast.Dict:
        return ast.Dict([ast.Constant(each.arg) for each in node.keywords], [each.value for each in node.keywords])


def _list_in_cell(cell: str) -> list[Any]:
    """A table's cell holds a list as JSON, Python or NumPy prints it. Any other text is one item."""
    if cell.startswith("[") and cell.endswith("]"):
        try:
            return list(json.loads(cell, strict=False))
        except ValueError:
            pass
        try:
            with warnings.catch_warnings(action="ignore"):
                if _LIST_OF_QUOTED.fullmatch(cell):  # NumPy leaves the commas out, and Python would join the strings
                    return [ast.literal_eval(quoted) for quoted in re.findall(_QUOTED, cell)]
                return list(ast.literal_eval(_DocumentsAsDicts().visit(ast.parse(cell, mode="eval"))))
        except (ValueError, SyntaxError, TypeError, MemoryError):
            pass
    return [cell] if cell else []
