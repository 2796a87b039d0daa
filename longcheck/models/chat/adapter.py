"""A LoRA adapter's folder: peft's two files, and our note on what they were trained from."""

import hashlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from longcheck.errors import InputError, missing_extra
from longcheck.models.chat.replies import one_line
from longcheck.records import Record

CONFIG_FILE, WEIGHTS_FILE, NOTE_FILE = "adapter_config.json", "adapter_model.safetensors", "longcheck.json"
CHECKPOINT_FILE = "checkpoint.pt"


class AdapterNote(Record):
    format: Literal[1] = 1
    base_model: str
    base_digest: str
    run: str
    """A digest of the base model, the records and the recipe."""
    recipe: dict[str, int | float]
    records: int
    steps: int
    first_loss: float
    last_loss: float
    """The means over the first and the last tenth of the steps."""


def read_note(folder: Path) -> AdapterNote | None:
    """An adapter made by another tool has none."""
    path = folder / NOTE_FILE
    try:
        return AdapterNote.model_validate_json(path.read_bytes()) if path.exists() else None
    except (OSError, ValidationError) as error:
        raise InputError(f"cannot read {path}: it is damaged, or from a newer longcheck") from error


def base_digest(model: Any) -> str:
    """Tells models of one shape apart, whatever their folder's name and the precision they were loaded in."""
    sample = model.get_input_embeddings().weight.detach()[::7, :8]
    return hashlib.sha256(sample.bfloat16().float().cpu().numpy().tobytes()).hexdigest()[:16]


class Adapter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.expanduser()
        if find_spec("peft") is None:
            raise missing_extra("--adapter", "finetune")
        digest = hashlib.sha256()
        try:
            for name in (CONFIG_FILE, WEIGHTS_FILE):
                with (self._folder / name).open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            if (self._folder / CHECKPOINT_FILE).is_file():
                raise InputError(f"--adapter: {folder} is unfinished: run its `longcheck finetune` again") from error
            raise InputError(f"--adapter: {folder} is not a folder with {CONFIG_FILE} and {WEIGHTS_FILE}") from error
        self.digest = digest.hexdigest()[:12]
        self._note = read_note(self._folder)

    def merged_into(self, model: Any, name: str) -> Any:
        """The model with plain linear layers again, so that it runs as fast as before."""
        from peft import PeftModel

        if self._note and self._note.base_digest != base_digest(model):
            raise InputError(
                f"the adapter {self._folder} was trained on other weights ({self._note.base_model}) than hf:{name} has"
            )
        try:
            adapted = PeftModel.from_pretrained(model, self._folder, torch_device="cpu", strict_adapter_check="error")
            return adapted.merge_and_unload(safe_merge=True)
        except Exception as error:  # peft passes on whatever a strange file makes its parts raise
            cause = one_line(str(error), 200)
            raise InputError(f"cannot put the adapter {self._folder} on hf:{name}: {cause}") from error
