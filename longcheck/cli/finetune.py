"""`longcheck finetune`."""

import math
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from longcheck.cli.console import progress, tell
from longcheck.cli.options import settings_from
from longcheck.cli.status import Status
from longcheck.errors import InputError, missing_extra
from longcheck.files import check_outputs, write_whole

_COUNT = click.IntRange(1)


def rate(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(f"{text} is not a number above 0")
    return float(text)


@click.command("finetune", context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--model", metavar="hf:NAME_OR_FOLDER", help="The chat model to adapt.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="The adapter's folder. A run resumes from it."
)
@click.option("--records", metavar="PATH", help="Write the Alpaca records here. Without --out, nothing is trained.")
@click.option("--restart", is_flag=True, help="Replace the checkpoint or adapter that --out holds.")
@click.option("--sample", type=_COUNT, metavar="N", help="Take N records; of claims, each answer equally often.")
@click.option("--seed", default=0, type=click.IntRange(0, 2**32), help="The seed of the sample and the training.")
@click.option("--epochs", default=1, type=_COUNT, help="Passes over the records.")
@click.option("--batch-size", default=16, type=_COUNT, help="Records in a step. It does not change the memory needed.")
@click.option("--learning-rate", default=2e-4, type=rate, metavar="X", help="The peak of the schedule.")
@click.option("--rank", default=8, type=click.IntRange(1, 1024), help="The rank of the adapter's matrices.")
@click.option("--confidence", metavar="auto|stated|probability", help="Whose prompts to train on: as you will check.")
@click.option("--prompts", metavar="DIR", help="A folder of prompts that replace the shipped ones.")
@click.option("--context-tokens", type=int, help="Longer records are left out.  [default: 4096]")
@click.option("--device", metavar="auto|cpu|cuda|mps", help="Where to train.")
@click.option("--precision", metavar="auto|float32|bfloat16", help="That of the frozen model.")
def finetune_command(
    data: Path, out: Path | None, records: str | None, restart: bool, sample: int | None, **options: Any
) -> Status:
    """Train a LoRA adapter for an in-process LLM.

    DATA is LIAR-RAW's JSON, LIAR's TSV, a pack's folder, or Alpaca records.
    """
    from longcheck.lab.lora.reading import data_file
    from longcheck.lab.lora.samples import records_of
    from longcheck.models.chat.opening import IN_PROCESS

    training_options = {name: options.pop(name) for name in ("epochs", "batch_size", "learning_rate", "rank", "seed")}
    settings = settings_from(options)
    if not settings.model:
        settings = settings.model_copy(update={"model": IN_PROCESS})  # --confidence auto means what it would there
    if not (out or records):
        raise InputError("give --out for the adapter, or --records for the Alpaca records alone")
    if out and not re.fullmatch(f"{IN_PROCESS}.+", settings.model or ""):
        raise InputError("only a model that runs in process can be trained: give --model hf:NAME_OR_FOLDER")
    if out and not find_spec("peft"):
        raise missing_extra("longcheck finetune", "finetune")
    data = data_file(data)
    prompts = settings.prompts.glob("*.j2") if settings.prompts else ()
    _check_paths(records, out, [data, data.with_name("pages.jsonl.gz"), *prompts])
    chosen = records_of(data, settings, sample, training_options["seed"])
    if records:
        write_whole(records, "".join(each.model_dump_json(exclude_none=True) + "\n" for each in chosen))
    if out:
        from longcheck.lab.lora.finetuning import finetune
        from longcheck.lab.lora.training import LoraOptions

        with progress("steps") as advance:
            note = finetune(
                chosen, settings, LoraOptions(**training_options), out, restart=restart, notify=tell, advance=advance
            )
        tell(f"the loss went from {note.first_loss:.3f} to {note.last_loss:.3f}; use the result with --adapter {out}")
    return Status.DONE


def _check_paths(records: str | None, out: Path | None, inputs: list[Path]) -> None:
    """A clash that showed only when the adapter is saved would cost the whole training."""
    from longcheck.models.chat.adapter import CHECKPOINT_FILE, CONFIG_FILE, NOTE_FILE, WEIGHTS_FILE

    adapter = [out / name for name in (NOTE_FILE, CONFIG_FILE, WEIGHTS_FILE, CHECKPOINT_FILE) if out]
    check_outputs([records, *adapter], inputs)
    if records and out and out.resolve().is_relative_to(Path(records).resolve()):
        raise InputError(f"--out needs the path {records} for a folder: give --records a file of its own")
