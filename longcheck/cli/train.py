"""`longcheck train`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from longcheck.cli.console import progress, tell
from longcheck.cli.options import cache_dir_option, encoder_options, settings_from
from longcheck.cli.status import Status
from longcheck.errors import InputError
from longcheck.files import check_outputs


@click.command("train")
@click.argument("packs", nargs=-1, required=True, metavar="PACK[=N]...")
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The weights file to write."
)
@click.option(
    "--calibrate-on",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="PACK",
    help="A pack that is not trained on, to fit the calibration. Repeatable.",
)
@click.option("--seed", default=0, show_default=True, help="The seed of the samples and the training.")
@click.option("--no-messages", is_flag=True, help="Train the control: the same features, with no edges.")
@cache_dir_option
@encoder_options
def train_command(
    packs: Sequence[str], out: Path, calibrate_on: Sequence[Path], seed: int, no_messages: bool, **options: Any
) -> Status:
    """Train the graph network.

    Each PACK is a folder of labelled claims and pages; =N takes a seeded sample of N claims. Encoder outputs are
    cached, so a stopped run resumes; only the training steps start again.
    """
    from longcheck.lab.training import TrainingOptions, train

    sizes = dict(map(_pack_and_size, packs))
    check_outputs([out], [file for pack in (*sizes, *calibrate_on) for file in pack.iterdir()])
    note = train(
        TrainingOptions(sizes, calibrate_on, seed, not no_messages), settings_from(options), out, tell, progress
    )
    click.echo(note.model_dump_json(indent=1, exclude_none=True))
    tell(f"wrote {out}: use it with --weights")
    return Status.DONE


def _pack_and_size(argument: str) -> tuple[Path, int | None]:
    sized = re.fullmatch(r"(.+)=(\d+)", argument)
    pack = Path(sized[1] if sized else argument)
    if not pack.is_dir():
        raise InputError(f"{pack} is not a folder")
    return pack, int(sized[2]) if sized else None
