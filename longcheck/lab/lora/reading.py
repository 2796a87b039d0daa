"""Training data: LIAR-RAW's JSON, LIAR's table, a pack's claims, or Alpaca records."""

import gzip
import json
import re
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import ValidationError, model_validator

from longcheck.batch.formats import Entry, file_encoding, read_entries
from longcheck.documents.decoding import well_formed
from longcheck.errors import InputError
from longcheck.lab.labelled import GoldEvidence, TrainingClaim
from longcheck.lab.lora.alpaca import AlpacaRecord
from longcheck.records import Record

# To the agent, a claim is true only if all of it holds, so a half-true one is false.
LIAR_LABELS = {
    "true": True,
    "mostly-true": True,
    "half-true": False,
    "barely-true": False,
    "false": False,
    "pants-fire": False,
}
_IN_A_FOLDER = ("claims.jsonl", "train.json", "train.jsonl", "train.jsonl.gz", "train.tsv")


class _Sentence(Record):
    sent: str
    is_evidence: bool = False


class _RawReport(Record):
    link: str | None = None
    tokenized: tuple[_Sentence, ...] = ()


class RatedClaim(TrainingClaim):
    reports: tuple[_RawReport, ...] = ()
    """LIAR-RAW's. Its `explain` gives the ruling away, so it is not read."""

    @model_validator(mode="before")
    @classmethod
    def _six_labels_to_two(cls, fields: Any) -> Any:
        rating = re.sub(r"[ _]", "-", str(fields.get("label")).strip().lower())
        return fields | {"label": LIAR_LABELS[rating]} if rating in LIAR_LABELS else fields

    def distilled(self) -> TrainingClaim:
        """With each report's marked sentences as its evidence, and without the rest, which is most of the file."""
        marked = [
            GoldEvidence(url=report.link or "", text=sentence.sent)
            for report in self.reports
            for sentence in report.tokenized
            if sentence.is_evidence
        ]
        evidence = tuple(dict.fromkeys(gold for gold in (*self.evidence, *marked) if gold.text.strip()))
        return TrainingClaim(claim=self.claim, label=self.label, verdict=self.verdict, evidence=evidence)


def data_file(path: Path) -> Path:
    """The file itself, or the one in a folder that is meant for training."""
    if not path.is_dir():
        return path
    if found := next((path / name for name in _IN_A_FOLDER if (path / name).is_file()), None):
        return found
    raise InputError(f"{path} holds none of {', '.join(_IN_A_FOLDER)}: name the file")


def read_data(path: Path) -> list[TrainingClaim | AlpacaRecord]:
    try:
        items = [_item(entry) for entry in _unzipped_entries(path)]
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: its gzip data is damaged or cut short") from error
    except UnicodeError as error:
        raise InputError(f"{path} mixes text encodings: save it as UTF-8") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if not items:
        raise InputError(f"{path} holds nothing to train on")
    return items


def _unzipped_entries(path: Path) -> Iterator[Entry]:
    with TemporaryDirectory(prefix="longcheck-") as folder:
        if path.suffix.lower() == ".gz":
            with gzip.open(path) as zipped, (path := Path(folder, path.stem)).open("wb") as plain:
                shutil.copyfileobj(zipped, plain)
        yield from _entries(path)


def _entries(path: Path) -> Iterator[Entry]:
    encoding = file_encoding(path)
    with path.open(encoding=encoding) as text:
        if re.match(r"\s*(\{|\[\s*[{\]])", text.read(4096)):
            yield from read_entries(path, encoding, lambda _: False)
            return
        text.seek(0)
        # LIAR has no header, and its quotation marks need not pair up: a CSV reader would run rows together.
        for number, line in enumerate(text, 1):
            if len(cells := line.split("\t")) > 2 and line.strip():
                yield Entry(number, {"label": _unquoted(cells[1]), "claim": _unquoted(cells[2])})
            elif line.strip():
                yield Entry(number, problem="neither a JSON object nor LIAR's id, label and statement between tabs")


def _unquoted(cell: str) -> str:
    """A spreadsheet saves a cell with quotation marks inside another pair, and doubles its own."""
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


def _item(entry: Entry) -> TrainingClaim | AlpacaRecord:
    if not isinstance(entry.value, dict):
        raise InputError(f"line {entry.line}: {entry.problem or 'not a JSON object'}")
    fields = well_formed(json.dumps(entry.value, ensure_ascii=False))
    try:
        if "claim" not in entry.value and entry.value.keys() & {"instruction", "output"}:
            return AlpacaRecord.model_validate_json(fields)
        return RatedClaim.model_validate_json(fields).distilled()
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        if first["loc"] == ("label",) and first["type"] != "missing":
            problem = f"{str(first['input'])[:40]!r} is none of {', '.join(LIAR_LABELS)}"
        field = "".join(f"{part}: " for part in first["loc"] if isinstance(part, str))
        raise InputError(f"line {entry.line}: {field}{problem}") from error
