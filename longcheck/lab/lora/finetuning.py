"""From Alpaca records to an adapter, through the same loading and encoding as a check."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from longcheck.errors import InputError
from longcheck.lab.lora.alpaca import AlpacaRecord
from longcheck.lab.lora.loss import SampleTokens
from longcheck.lab.lora.training import LoraOptions, Training
from longcheck.models.chat.adapter import AdapterNote
from longcheck.models.chat.loading import context_length, encode_prompt, load_pretrained
from longcheck.models.chat.opening import IN_PROCESS
from longcheck.settings import Settings


def finetune(
    records: Sequence[AlpacaRecord],
    settings: Settings,
    options: LoraOptions,
    out: Path,
    *,
    restart: bool,
    notify: Callable[[str], None],
    advance: Callable[[int, int], None],
) -> AdapterNote:
    if (out / "config.json").exists():
        # transformers would put the adapter on that model at every later load.
        raise InputError(f"{out} is a model's folder: give the adapter a folder of its own")
    name = (settings.model or "").removeprefix(IN_PROCESS)
    tokenizer, model = load_pretrained(name, settings, notify)
    room = min(settings.context_tokens, context_length(model))
    fitting = [tokens for record in records if (tokens := tokens_of(record, tokenizer)).size <= room]
    if not fitting:
        raise InputError(f"every record is longer than {room} tokens (--context-tokens, or the model's limit)")
    if left_out := len(records) - len(fitting):
        notify(f"{left_out} of the records are longer than {room} tokens, and are left out")
    notify(f"training on {len(fitting)} records, on the {model.device.type}")
    return Training(model, name, fitting, options, out).run(restart=restart, notify=notify, advance=advance)


def tokens_of(record: AlpacaRecord, tokenizer: Any) -> SampleTokens:
    taught = record.output[: record.taught_characters]
    answer = tokenizer.encode(taught, add_special_tokens=False, split_special_tokens=True)
    ending = [] if record.taught_characters or tokenizer.eos_token_id is None else [tokenizer.eos_token_id]
    return SampleTokens(tuple(encode_prompt(tokenizer, record.messages)), (*answer, *ending))
