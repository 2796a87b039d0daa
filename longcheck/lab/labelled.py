"""Labelled claims: a pack's, or the `{"claim", "label"}` lines that the field publishes."""

import gzip
import json
import random
import re
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, StringConstraints, ValidationError

from longcheck.batch.formats import Entry, file_encoding, read_entries
from longcheck.documents.decoding import well_formed
from longcheck.errors import InputError
from longcheck.records import Record

_LABELS = dict.fromkeys(("supported", "supports", "correct"), True) | dict.fromkeys(
    ("refuted", "refutes", "incorrect", "unsupported", "not-supported"), False
)
_STANCES = ("completely-support", "partially-support", "refute", "irrelevant")
_REPORT_STANCES = {"supports": "completely-support", "refutes": "refute"}


def keyword(typed: Any) -> Any:
    """A word from a fixed list, whatever its case and whatever joins its parts."""
    return re.sub(r"[\s_]+", "-", typed.strip().lower()) if isinstance(typed, str) else typed


def _as_boolean(label: Any) -> Any:
    return _LABELS.get(keyword(label), keyword(label)) if isinstance(label, str) else label


def _known_stance(typed: str) -> str:
    """Training would silently take any other word for evidence that settles nothing."""
    stance: str = _REPORT_STANCES.get(keyword(typed), keyword(typed))
    if stance not in _STANCES:
        raise ValueError(f"{typed[:40]!r} is none of {', '.join(_STANCES)}")
    return stance


class GoldEvidence(Record):
    url: str = ""
    text: str
    stance: Annotated[str, AfterValidator(_known_stance)] | None = None


class LabelledClaim(Record):
    claim: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    label: Annotated[bool, BeforeValidator(_as_boolean)] = Field(validation_alias=AliasChoices("label", "claim_label"))
    document: str | int | None = None


class TrainingClaim(LabelledClaim):
    verdict: Annotated[Literal["supported", "unverifiable", "refuted"] | None, BeforeValidator(keyword)] = None
    evidence: tuple[GoldEvidence, ...] = ()


Labelled = TypeVar("Labelled", bound=LabelledClaim)
Row = TypeVar("Row", bound=Record)
LineReader = Callable[[int, str], Entry]


def read_labelled(path: Path, kind: type[Labelled]) -> list[Labelled]:
    """`path` is a claims file, or a pack's folder."""
    path = path / "claims.jsonl" if path.is_dir() else path
    labels = ("true", "false", "supported", "refuted")
    if claims := read_rows(path, lambda row: validated(row, kind, labels), _not_json):
        return claims
    raise InputError(f"{path} holds no claims")


def read_rows(path: Path, read_row: Callable[[dict[str, Any]], Row], read_line: LineReader) -> list[Row]:
    """JSON Lines or a JSON array, plain or gzipped. The lines of any other text go through `read_line`."""
    try:
        return [_item(entry, read_row) for entry in _entries(path, read_line)]
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: its gzip data is damaged or cut short") from error
    except UnicodeError as error:
        raise InputError(f"{path} mixes text encodings: save it as UTF-8") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def validated(row: dict[str, Any], kind: type[Row], labels: Iterable[str]) -> Row:
    """`labels` are those to offer in place of a wrong one."""
    try:
        return kind.model_validate_json(well_formed(json.dumps(row, ensure_ascii=False)))
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] == "string_too_short":
            problem = "it is empty"
        elif first["loc"] in (("label",), ("claim_label",)) and first["type"] != "missing":
            problem = f"{str(row[str(first['loc'][0])])[:40]!r} is none of {', '.join(labels)}"
        raise InputError("".join(f"{part}: " for part in first["loc"] if isinstance(part, str)) + problem) from error


def _entries(path: Path, read_line: LineReader) -> Iterator[Entry]:
    with TemporaryDirectory(prefix="longcheck-") as folder:
        zipped = path.suffix.lower() == ".gz"
        if zipped or not path.is_file():  # it is read more than once, which a pipe cannot be
            with gzip.open(path) if zipped else path.open("rb") as given, Path(folder, "rows").open("wb") as copy:
                shutil.copyfileobj(given, copy)
            path = Path(copy.name)
        encoding = file_encoding(path)
        with path.open(encoding=encoding) as text:
            if re.match(r"\s*(\{|\[\s*[{\]])", text.read(4096)):
                yield from read_entries(path, encoding, lambda _: False)
            else:
                text.seek(0)
                yield from (read_line(number, line) for number, line in enumerate(text, 1) if line.strip())


def _not_json(number: int, line: str) -> Entry:
    return Entry(number, problem='not a JSON object like {"claim": ..., "label": ...}')


def _item(entry: Entry, read_row: Callable[[dict[str, Any]], Row]) -> Row:
    if not isinstance(entry.value, dict):
        raise InputError(f"line {entry.line}: {entry.problem or 'not a JSON object'}")
    try:
        return read_row(entry.value)
    except InputError as error:
        raise InputError(f"line {entry.line}: {error}") from error


def sample_by_class(claims: Sequence[LabelledClaim], sizes: dict[bool, int | None], seed: int) -> list[int]:
    """The places of a seeded sample of each class, in the file's order. None takes a whole class."""
    chosen = []
    for label, size in sizes.items():
        places = [at for at, claim in enumerate(claims) if claim.label is label]
        if size is not None and size > len(places):
            raise InputError(f"cannot sample {size} {str(label).lower()} claims: there are {len(places)}")
        random.Random(seed).shuffle(places)
        chosen += places[:size]
    if not chosen:
        raise InputError("the sample is empty")
    return sorted(chosen)


def read_records(path: Path, kind: type[Row]) -> list[Row]:
    return read_rows(path, lambda row: validated(row, kind, ()), _not_json)
