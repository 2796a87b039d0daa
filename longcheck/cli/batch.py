"""`longcheck batch`: many answers, one report line each."""

from pathlib import Path
from typing import Any

import click

from longcheck.cli.options import checking_options, settings_from
from longcheck.cli.status import Status
from longcheck.cli.talk import progress, tell


@click.command()
@click.argument("rows_name", metavar="ROWS")
@click.option(
    "--out", required=True, metavar="OUT.jsonl", help="One report line for each row. An existing one is resumed."
)
@click.option("--restart", is_flag=True, help="Discard what --out holds, and check every row.")
@checking_options
def batch_command(rows_name: str, out: str, restart: bool, **options: Any) -> Status:
    """Check many answers, from JSON Lines, a JSON array or CSV."""
    from longcheck.batch.results import read_results
    from longcheck.batch.rows import RowFile
    from longcheck.batch.runner import run_batch
    from longcheck.checker import Checker
    from longcheck.files import check_outputs

    settings = settings_from(options).web_off_unless_named()
    check_outputs([out], [rows_name, *settings.sources])
    rows = RowFile(Path(rows_name))
    with progress("rows") as advance:
        run_batch(Checker(settings, notify=tell), rows, Path(out), restart=restart, on_progress=advance, notify=tell)
    return Status.DONE if all(result.complete for result in read_results(Path(out))) else Status.INCOMPLETE
