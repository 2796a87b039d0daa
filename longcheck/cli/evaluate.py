"""`longcheck eval`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from longcheck.cli.console import progress, tell
from longcheck.cli.options import checking_options, settings_from
from longcheck.cli.status import Status
from longcheck.files import check_outputs, write_whole

if TYPE_CHECKING:
    from longcheck.lab.evaluation import Method


@click.command("eval")
@click.argument("claims", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    default="longcheck-eval",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for reports, predictions and figures. A run resumes from it.",
)
@click.option("--restart", is_flag=True, help="Discard the results that --out holds.")
@click.option(
    "--method",
    "methods",
    multiple=True,
    default=["longcheck"],
    type=click.Choice(["longcheck", "fire", "safe"]),
    help="Ours, or one of the paper's baselines. Repeatable.",
)
@click.option("--ablations", is_flag=True, help="Also run with no search, no graph and no filter.")
@click.option("--sweep", is_flag=True, help="Also run at the thresholds 0.6, 0.7 and 0.8.")
@click.option("--sample-true", type=click.IntRange(0), metavar="N", help="Take a sample of the true claims.")
@click.option("--sample-false", type=click.IntRange(0), metavar="N", help="Take a sample of the false claims.")
@click.option("--seed", default=0, show_default=True, help="The seed of the sample.")
@click.option("--k", type=click.IntRange(1), help="Also give SAFE's F1@K, over the answers that `document` names.")
@checking_options
def eval_command(
    claims: Path,
    out: Path,
    restart: bool,
    methods: Sequence["Method"],
    ablations: bool,
    sweep: bool,
    sample_true: int | None,
    sample_false: int | None,
    seed: int,
    k: int | None,
    **options: Any,
) -> Status:
    """Give the paper's figures on labelled claims.

    CLAIMS holds lines of {"claim", "label"}, or is a pack's folder, whose pages then serve as the sources.
    """
    from longcheck.lab.evaluation import Evaluation, plan_trials
    from longcheck.lab.labelled import LabelledClaim, read_labelled, sample_by_class
    from longcheck.lab.table import figure_tables

    settings = settings_from(options)
    if (claims / "pages.jsonl.gz").is_file() and not (settings.sources or settings.search):
        settings = settings.model_copy(update={"sources": (str(claims / "pages.jsonl.gz"),)})
    trials = plan_trials(settings.web_off_unless_named(), methods, ablations=ablations, sweep=sweep)
    written = [out / "predictions.jsonl", out / "figures.json"]
    check_outputs([*written, *(out / f"{trial.name}.jsonl" for trial in trials)], [claims, *settings.sources])
    labelled = read_labelled(claims, LabelledClaim)
    chosen = {at + 1: labelled[at] for at in sample_by_class(labelled, {True: sample_true, False: sample_false}, seed)}
    figures, predictions = Evaluation(chosen, out, restart, k, tell, progress).run(trials)
    runs = {name: run.model_dump() for name, run in figures.items()}
    write_whole(written[0], "".join(json.dumps(line) + "\n" for line in predictions))
    write_whole(written[1], json.dumps({"schema": 1, "runs": runs}, indent=1) + "\n")
    click.echo(figure_tables(figures))
    if problem := next((line["error"] for line in predictions if line["error"]), None):
        tell(f"some claims could not be checked, and count as misses: {problem['message']}")
    return Status.INCOMPLETE if problem else Status.DONE
