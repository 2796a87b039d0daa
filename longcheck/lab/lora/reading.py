"""Training data: LIAR-RAW's JSON, LIAR's table, a pack's claims, or Alpaca records."""

import re
from pathlib import Path
from typing import Any

from pydantic import model_validator

from longcheck.batch.formats import Entry
from longcheck.errors import InputError
from longcheck.lab.labelled import GoldEvidence, TrainingClaim, keyword, read_rows, validated
from longcheck.lab.lora.alpaca import AlpacaRecord
from longcheck.records import Record

# To the reasoner, a claim is true only if all of it holds, so a half-true one is false.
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
        rating = keyword(str(fields.get("label")))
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
    if items := read_rows(path, _item, _liar_line):
        return items
    raise InputError(f"{path} holds nothing to train on")


def _liar_line(number: int, line: str) -> Entry:
    """LIAR has no header, and its quotation marks need not pair up: a CSV reader would run rows together."""
    if len(cells := line.split("\t")) > 2 and cells[1].strip() and cells[2].strip():
        return Entry(number, {"label": _unquoted(cells[1]), "claim": _unquoted(cells[2])})
    return Entry(number, problem="neither a JSON object nor LIAR's id, label and statement between tabs")


def _unquoted(cell: str) -> str:
    """A spreadsheet saves a cell with quotation marks inside another pair, and doubles its own."""
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


def _item(row: dict[str, Any]) -> TrainingClaim | AlpacaRecord:
    if "claim" in row:
        return validated(row, RatedClaim, LIAR_LABELS).distilled()
    if row.keys() & {"instruction", "output"}:
        return validated(row, AlpacaRecord, ())
    raise InputError("claim and label, or instruction and output, are missing")
