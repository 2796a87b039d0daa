"""`longcheck eval`."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from longcheck.cli.console import progress, say, tell
from longcheck.cli.options import checking_options, field_option, settings_from
from longcheck.cli.status import Status
from longcheck.errors import InputError
from longcheck.files import check_outputs, write_whole

if TYPE_CHECKING:
    from longcheck.lab.answer_labels import AnswerLabel
    from longcheck.lab.evaluation import Method
    from longcheck.settings import Settings


@click.command("eval")
@click.argument("claims", metavar="FILE", type=click.Path(exists=True, path_type=Path))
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
@field_option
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
    fields: Sequence[str],
    **options: Any,
) -> Status:
    """Measure on labelled answers or claims.

    FILE holds rows as for `batch`, each with a `label` or `errors`, and gives the best gate for them. Or it holds
    lines of {"claim", "label"}, and gives the paper's figures. It may be a pack's folder.
    """
    from longcheck.batch.rows import field_names
    from longcheck.cli.inputs import without_checked_files
    from longcheck.lab.answer_labels import read_answer_labels
    from longcheck.lab.evaluation import Evaluation, plan_trials
    from longcheck.lab.labelled import LabelledClaim, read_labelled, sample_by_class
    from longcheck.lab.packs import ANSWERS
    from longcheck.lab.table import figure_tables

    settings = settings_from(options)
    with TemporaryDirectory(prefix="longcheck-") as scratch:
        file = claims / ANSWERS if claims.is_dir() else claims
        labels = read_answer_labels(file, field_names(fields), Path(scratch)) if file.is_file() else None
    if labels:
        if ablations or k or sample_true is not None or sample_false is not None or set(methods) != {"longcheck"}:
            raise InputError("--method, --ablations, --k and the samples are for labelled claims, not answers")
        return _evaluate_answers(labels, without_checked_files(settings, [str(file)]), file, out, restart)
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
    say([figure_tables(figures)])
    if problem := next((line["error"] for line in predictions if line["error"]), None):
        tell(f"some claims could not be checked, and count as misses: {problem['message']}")
    return Status.INCOMPLETE if problem else Status.DONE


def _evaluate_answers(
    labels: Sequence["AnswerLabel"], settings: "Settings", file: Path, out: Path, restart: bool
) -> Status:
    from longcheck.batch.results import read_results
    from longcheck.batch.runner import run_batch
    from longcheck.checker import Checker
    from longcheck.lab.answer_figures import best_gate, gate_figures
    from longcheck.lab.table import gate_table

    reports, written = out / "answers.jsonl", out / "figures.json"
    check_outputs([reports, written], [file, *settings.sources])
    with progress("answers") as advance:
        checker = Checker(settings.web_off_unless_named(), notify=tell)
        run_batch(checker, [each.row for each in labels], reports, restart=restart, on_progress=advance, notify=tell)
    results = list(zip(labels, read_results(reports), strict=True))
    pairs = [(label, result.report) for label, result in results if result.report and result.complete]
    figures = gate_figures(pairs, settings.threshold)
    best = best_gate(figures, settings.threshold)
    counts = {"answers": len(pairs), "incomplete": len(labels) - len(pairs)}
    gates = {"gates": [each.model_dump() for each in figures], "best": best and best.model_dump()}
    write_whole(written, json.dumps({"schema": 1, "runs": {}} | counts | gates, indent=1) + "\n")
    say(
        [
            f"{len(pairs)} answers, {sum(label.is_good for label, _ in pairs)} of them good",
            "",
            gate_table(figures, best),
        ]
    )
    if problem := next((result.failure for _, result in results if result.failure), None):
        tell(f"{counts['incomplete']} answers could not be checked in full, and are left out: {problem.message}")
    return Status.INCOMPLETE if problem else Status.DONE
