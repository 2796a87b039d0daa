"""The training loop, and the folder that it resumes from."""

import hashlib
import io
import json
import math
import pickle
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import safetensors.torch
import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from peft.helpers import disable_input_dtype_casting

from longcheck.errors import InputError
from longcheck.files import write_whole
from longcheck.lab.lora.loss import SampleTokens, answer_loss, can_share, passes
from longcheck.models.chat.adapter import (
    CHECKPOINT_FILE,
    CONFIG_FILE,
    NOTE_FILE,
    WEIGHTS_FILE,
    AdapterNote,
    base_digest,
    read_note,
)

CHECKPOINT_FORMAT = 1
STEPS_BETWEEN_CHECKPOINTS = 20
_WARM_UP_SHARE = 0.1


@dataclass(frozen=True)
class LoraOptions:
    epochs: int
    batch_size: int
    learning_rate: float
    rank: int
    seed: int


class Training:
    def __init__(
        self, model: Any, name: str, records: Sequence[SampleTokens], options: LoraOptions, folder: Path
    ) -> None:
        self._name, self._records, self._options, self._folder = name, records, options, folder
        self._base = base_digest(model)
        self._run = hashlib.sha256(json.dumps([self._base, asdict(options), records]).encode()).hexdigest()[:16]
        self._sharing = can_share(model)
        self._halved = model.dtype == torch.bfloat16
        torch.manual_seed(options.seed)
        lora = LoraConfig(
            r=options.rank, lora_alpha=2 * options.rank, target_modules="all-linear", task_type="CAUSAL_LM"
        )
        # Left in evaluation mode: with no dropout, a resumed run ends where an unbroken one does.
        self._model: Any = get_peft_model(model, lora).eval()
        self._trained = [weight for weight in self._model.parameters() if weight.requires_grad]
        self._optimizer = torch.optim.AdamW(self._trained, weight_decay=0.0)
        self._losses: list[float] = []

    def run(self, *, restart: bool, notify: Callable[[str], None], advance: Callable[[int, int], None]) -> AdapterNote:
        """An adapter that the folder holds stays as it is until the new one is finished."""
        batches = self._batches()
        if not restart and (self._folder / CHECKPOINT_FILE).exists():
            self._resume()
            notify(f"resuming after step {len(self._losses)} of {len(batches)}")
        elif not restart and (self._folder / WEIGHTS_FILE).exists():
            if (note := read_note(self._folder)) and note.run == self._run:
                notify(f"{self._folder} already holds this adapter")
                return note
            raise InputError(f"{self._folder} holds another adapter: name a new --out, or give --restart")
        for step in range(len(self._losses), len(batches)):
            if step and step % STEPS_BETWEEN_CHECKPOINTS == 0:
                self._save_checkpoint()
            rising, falling = (step + 1) / math.ceil(_WARM_UP_SHARE * len(batches)), 1 - step / len(batches)
            self._optimizer.param_groups[0]["lr"] = self._options.learning_rate * min(rising, falling)
            self._losses.append(self._step(batches[step]))
            advance(step + 1, len(batches))
        return self._save_adapter()

    def _batches(self) -> list[list[SampleTokens]]:
        chance, size = random.Random(self._options.seed), self._options.batch_size
        epochs = [chance.sample(self._records, len(self._records)) for _ in range(self._options.epochs)]
        return [epoch[start : start + size] for epoch in epochs for start in range(0, len(epoch), size)]

    def _step(self, batch: Sequence[SampleTokens]) -> float:
        answer_tokens, total = sum(len(each.answer) for each in batch), 0.0
        self._optimizer.zero_grad()
        try:
            for group in passes(batch, sharing=self._sharing):
                with (
                    torch.autocast(self._model.device.type, torch.bfloat16, enabled=self._halved),
                    disable_input_dtype_casting(self._model),
                ):
                    loss = answer_loss(self._model.get_base_model(), group, sharing=self._sharing) / answer_tokens
                torch.autograd.backward(loss)
                total += loss.item()
        except torch.OutOfMemoryError as error:
            raise InputError("the device's memory ran out: lower --context-tokens, or take a smaller model") from error
        if not torch.nn.utils.clip_grad_norm_(self._trained, 1.0).isfinite():
            raise InputError("the training diverged: give a lower --learning-rate, and --restart")
        self._optimizer.step()
        return total

    def _weights(self) -> dict[str, torch.Tensor]:
        # Left to decide about the embeddings, peft would ask the hub.
        return dict(get_peft_model_state_dict(self._model, save_embedding_layers=False))

    def _save_checkpoint(self) -> None:
        state = {"format": CHECKPOINT_FORMAT, "run": self._run, "losses": self._losses, "weights": self._weights()}
        torch.save(state | {"optimizer": self._optimizer.state_dict()}, stored := io.BytesIO())
        write_whole(self._folder / CHECKPOINT_FILE, stored.getvalue())

    def _resume(self) -> None:
        path = self._folder / CHECKPOINT_FILE
        try:
            state = torch.load(path, map_location="cpu", weights_only=True)
        except (OSError, EOFError, RuntimeError, pickle.UnpicklingError) as error:
            raise InputError(f"cannot read {path}: give --restart to train from the start") from error
        if not isinstance(state, dict) or (state.get("format"), state.get("run")) != (CHECKPOINT_FORMAT, self._run):
            raise InputError(
                f"{path} is of a run with other data, model or options: name a new --out, or give --restart"
            )
        set_peft_model_state_dict(self._model, state["weights"])
        self._optimizer.load_state_dict(state["optimizer"])
        self._losses = state["losses"]

    def _save_adapter(self) -> AdapterNote:
        tenth = math.ceil(len(self._losses) / 10)
        note = AdapterNote(
            base_model=self._name,
            base_digest=self._base,
            run=self._run,
            recipe=asdict(self._options),
            records=len(self._records),
            steps=len(self._losses),
            first_loss=round(mean(self._losses[:tenth]), 4),
            last_loss=round(mean(self._losses[-tenth:]), 4),
        )
        config = self._model.peft_config["default"].to_dict()
        config |= {"base_model_name_or_path": self._name, "inference_mode": True}
        write_whole(self._folder / CONFIG_FILE, json.dumps(config, indent=1, sort_keys=True, default=sorted) + "\n")
        write_whole(self._folder / WEIGHTS_FILE, safetensors.torch.save(self._weights(), {"format": "pt"}))
        write_whole(self._folder / NOTE_FILE, note.model_dump_json(indent=1) + "\n")
        (self._folder / CHECKPOINT_FILE).unlink(missing_ok=True)
        return note
