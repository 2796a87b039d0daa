"""`longcheck train` and `longcheck train-reader`."""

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

    Each PACK is a folder of labelled claims or answers; =N takes a seeded sample of N claims. Encoder outputs are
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


@click.command("train-reader")
@click.argument("packs", nargs=-1, required=True, metavar="PACK=N...")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write.")
@click.option("--constructed", default=0, type=click.IntRange(0), metavar="N", help="Add N constructed examples.")
@click.option("--chinese", default=0, type=click.IntRange(0), metavar="N", help="Add N constructed Chinese examples.")
@click.option("--seed", default=0, show_default=True, help="The seed of the samples and the training.")
@click.option("--nli-model", metavar="NAME", help="The entailment encoder: a hub name or a folder.")
@click.option(
    "--start-from", "reader", type=click.Path(dir_okay=False, path_type=Path), help="A reader to train further."
)
@cache_dir_option
def train_reader_command(
    packs: Sequence[str], out: Path, constructed: int, chinese: int, seed: int, **options: Any
) -> Status:
    """Train the reader's adapter.

    Each PACK is a folder of labelled answers or claims, from which N examples are drawn. A stopped run resumes.
    """
    from longcheck.lab.reader.training import ReaderOptions, train_reader

    sizes = {}
    for pack, size in map(_pack_and_size, packs):
        if size is None:
            raise InputError(f"say how many examples to draw from {pack}, as in {pack}=500")
        sizes[pack] = size
    check_outputs([out], [file for pack in sizes for file in pack.iterdir()])
    metadata = train_reader(
        ReaderOptions(sizes, constructed, chinese, seed), settings_from(options), out, tell, progress
    )
    click.echo(metadata.model_dump_json(indent=1))
    tell(f"wrote {out}: give it as --reader to `longcheck train`, and then to checks with those --weights")
    return Status.DONE


def _pack_and_size(argument: str) -> tuple[Path, int | None]:
    sized = re.fullmatch(r"(.+)=(\d+)", argument)
    pack = Path(sized[1] if sized else argument)
    if not pack.is_dir():
        raise InputError(f"{pack} is not a folder")
    return pack, int(sized[2]) if sized else None
