"""`longcheck compare`: did the answers get less factual?"""

from pathlib import Path

import click

from longcheck.cli.console import say
from longcheck.cli.options import share
from longcheck.cli.status import Status


@click.command()
@click.argument("old", metavar="OLD.jsonl", type=Path)
@click.argument("new", metavar="NEW.jsonl", type=Path)
@click.option("--json", "json_path", metavar="PATH", help="Write the comparison, with every claim that newly fails.")
@click.option(
    "--tolerance",
    type=share,
    default=0.0,
    metavar="X",
    help="Pass a change for the worse of up to X (0 to 1).",
)
@click.option("--allow-missing", is_flag=True, help="Pass over the rows of OLD that NEW lacks.")
def compare_command(old: Path, new: Path, json_path: str | None, tolerance: float, allow_missing: bool) -> Status:
    """Compare two batches, and exit with status 1 on a regression."""
    from longcheck.batch.comparison import compare
    from longcheck.batch.results import read_results
    from longcheck.batch.summary_text import comparison_lines
    from longcheck.files import STANDARD_STREAM, check_outputs, write_whole

    check_outputs([json_path], [old, new])
    comparison = compare(read_results(old), read_results(new), tolerance=tolerance)
    if json_path:
        write_whole(json_path, comparison.model_dump_json(indent=2) + "\n")

    status, outcome = (Status.UNDER_BAR, "Regression.") if comparison.regression else (Status.DONE, "No regression.")
    if comparison.incomplete or (comparison.only_old and not allow_missing):
        status = Status.INCOMPLETE
        outcome = "Incomplete: not every row could be compared." + (" The rest regressed." * comparison.regression)
    say([*comparison_lines(comparison), outcome], to_stderr=json_path == STANDARD_STREAM)
    return status
