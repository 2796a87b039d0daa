"""The reader's adapter: low-rank changes to the NLI model, its classifier, and two heads on its tokens."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field, JsonValue, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from longcheck.errors import InputError
from longcheck.files import write_whole
from longcheck.records import Record
from longcheck.settings import MULTILINGUAL_NLI_MODEL, Settings

SHIPPED_READER = Path(__file__).with_name("reader.safetensors")
SHIPPED_MULTILINGUAL_READER = Path(__file__).with_name("multilingual_reader.safetensors")
_METADATA_KEY = "longcheck-reader"


class ReaderMetadata(Record):
    format: Literal[1] = 1
    nli_model: str
    packs: dict[str, int] = Field(default_factory=dict)
    """How many examples each gave, by name."""
    training: dict[str, JsonValue]


@dataclass(frozen=True)
class ReaderAdapter:
    tensors: Mapping[str, Tensor]
    metadata: ReaderMetadata
    digest: str = ""

    def merged(self, name: str, tensor: Tensor) -> Tensor:
        """One of the model's tensors, named without the architecture's prefix, as the adapter changes it."""
        if f"{name}.up" in self.tensors:
            return tensor.float() + self.tensors[f"{name}.up"].float() @ self.tensors[f"{name}.down"].float()
        return self.tensors.get(name, tensor)

    @property
    def heads(self) -> tuple[Tensor, Tensor]:
        """They give each token two logits: that a claim's is not borne out, and that a premise's should be quoted."""
        return self.tensors["heads.weight"].float(), self.tensors["heads.bias"].float()

    def save(self, path: Path) -> None:
        tensors = {name: tensor.detach().half().contiguous() for name, tensor in self.tensors.items()}
        write_whole(path, save(tensors, metadata={_METADATA_KEY: self.metadata.model_dump_json()}))


def reader_adapter_for(settings: Settings) -> ReaderAdapter | None:
    """The one that the settings name, or else the shipped one if it belongs to their NLI model."""
    shipped = SHIPPED_MULTILINGUAL_READER if settings.nli_model == MULTILINGUAL_NLI_MODEL else SHIPPED_READER
    adapter = load_reader_adapter(settings.reader or shipped)
    if adapter.metadata.nli_model == settings.nli_model:
        return adapter
    if settings.reader:
        raise InputError(f"the reader {settings.reader} belongs to --nli-model {adapter.metadata.nli_model}")
    return None


def load_reader_adapter(path: Path) -> ReaderAdapter:
    try:
        with safe_open(path, framework="pt") as stored:
            metadata = ReaderMetadata.model_validate_json((stored.metadata() or {}).get(_METADATA_KEY, ""))
        return ReaderAdapter(load_file(path), metadata, hashlib.sha256(path.read_bytes()).hexdigest()[:16])
    except (OSError, SafetensorError) as error:
        raise InputError(f"cannot read the reader {path}: {error}") from error
    except ValidationError as error:
        raise InputError(f"{path} was not made by `longcheck train-reader`, or was made by a newer release") from error
