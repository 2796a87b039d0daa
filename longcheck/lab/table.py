"""An evaluation's figures as Markdown tables, which read well in a terminal too."""

from collections.abc import Mapping, Sequence

from longcheck.lab.answer_figures import GateFigures, Share
from longcheck.lab.figures import Figures


def figure_tables(runs: Mapping[str, Figures]) -> str:
    accuracy = [
        ["run", "macro-F1 (95%)", "against the first", "true P / R / F1", "false P / R / F1", "calibration error"]
    ]
    shown = [
        ["run", "true supported / refuted", "false supported / refuted", "failed", "searches", "model calls", "tokens"]
    ]
    for name, run in runs.items():
        sides = (run.true, run.false)
        accuracy.append(
            [
                name,
                f"{run.macro_f1:.3f} ({run.interval[0]:.3f} to {run.interval[1]:.3f})",
                f"{run.gain[0]:+.3f} to {run.gain[1]:+.3f}" if run.gain else "",
                *(f"{side.precision:.2f} / {side.recall:.2f} / {side.f1:.2f}" for side in sides),
                _optional(run.calibration_error),
            ]
        )
        counts = (run.failed, run.usage.searches, run.usage.model_calls, run.usage.tokens)
        shown.append(
            [name, *(f"{side.shown_supported:.2f} / {side.shown_refuted:.2f}" for side in sides), *map(str, counts)]
        )
    if any(run.f1_at_k is not None for run in runs.values()):
        for row, cell in zip(accuracy, ["F1@K", *(_optional(run.f1_at_k) for run in runs.values())], strict=True):
            row.append(cell)
    return f"{next(iter(runs.values())).claims} claims\n\n{_table(accuracy)}\n\n{_table(shown)}"


def gate_table(figures: Sequence[GateFigures], best: GateFigures | None) -> str:
    columns = {
        "good answers passed": "good_passed",
        "bad answers caught": "bad_caught",
        "right sentences passed": "right_sentences_passed",
        "wrong sentences flagged": "wrong_sentences_flagged",
        "flagged claims that are wrong": "flagged_claims_wrong",
    }
    known = {title: name for title, name in columns.items() if any(getattr(each, name) for each in figures)}
    rows = [
        [each.fail_on, f"{each.threshold:g}", *(_with_interval(getattr(each, name)) for name in known.values())]
        for each in figures
    ]
    advice = "To choose a setting, label both good and bad answers."
    if best:
        advice = (
            f"Use --fail-on {best.fail_on} --threshold {best.threshold:g}: its first two shares have the largest sum."
        )
    return f"{_table([['--fail-on', '--threshold', *known], *rows])}\n\nIntervals are at 95%. {advice}"


def _with_interval(share: Share | None) -> str:
    return f"{share.value:.2f} ({share.interval[0]:.2f} to {share.interval[1]:.2f})" if share else ""


def _optional(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in ruled)
