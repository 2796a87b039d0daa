"""Labelled claims: a pack's, or the `{"claim", "label"}` lines that the field publishes."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AliasChoices, BeforeValidator, Field, StringConstraints, ValidationError

from longcheck.documents.decoding import decode
from longcheck.errors import InputError
from longcheck.records import Record

_LABELS = dict.fromkeys(("supported", "supports", "correct"), True) | dict.fromkeys(
    ("refuted", "refutes", "incorrect", "unsupported", "not_supported", "not supported"), False
)


def _as_boolean(label: Any) -> Any:
    return _LABELS.get(label.strip().lower(), label.strip()) if isinstance(label, str) else label


class GoldEvidence(Record):
    url: str = ""
    text: str
    stance: str | None = None


class LabelledClaim(Record):
    claim: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    label: Annotated[bool, BeforeValidator(_as_boolean)] = Field(validation_alias=AliasChoices("label", "claim_label"))
    document: str | int | None = None


class TrainingClaim(LabelledClaim):
    verdict: Literal["supported", "unverifiable", "refuted"] | None = None
    evidence: tuple[GoldEvidence, ...] = ()


Labelled = TypeVar("Labelled", bound=LabelledClaim)


def read_labelled(path: Path, kind: type[Labelled]) -> list[Labelled]:
    """`path` is a claims file, or a pack's folder."""
    path = path / "claims.jsonl" if path.is_dir() else path
    try:
        lines = decode(path.read_bytes()).split("\n")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    claims = []
    for number, line in enumerate(lines, start=1):
        try:
            claims += [kind.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            first = error.errors()[0]
            field = "".join(f"{part}: " for part in first["loc"][:1])
            raise InputError(f"{path}, line {number}: {field}{first['msg']}") from error
    if not claims:
        raise InputError(f"{path} holds no claims")
    return claims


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
