"""Running labelled claims through the checker, its ablations or a baseline."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any, Literal

from longcheck.batch.bootstrap import interval_of
from longcheck.batch.results import Result, read_results
from longcheck.batch.rows import Row
from longcheck.batch.runner import run_batch
from longcheck.checker.checking import Checker
from longcheck.checker.experiment import Experiment
from longcheck.errors import InputError
from longcheck.lab.baselines import FireVerifier, SafeVerifier, f1_at_k
from longcheck.lab.figures import Figures, figures_of, resampled_macro_f1
from longcheck.lab.labelled import LabelledClaim
from longcheck.lab.training import Progress
from longcheck.records import CheckedClaim, Counts, Usage
from longcheck.settings import Settings

Method = Literal["longcheck", "fire", "safe"]
THRESHOLDS = (0.6, 0.7, 0.8)
ALWAYS_TRUE = "always-true"
_BASELINES = {"fire": FireVerifier, "safe": SafeVerifier}


@dataclass(frozen=True)
class Trial:
    name: str
    settings: Settings
    method: Method = "longcheck"

    @property
    def experiment(self) -> Experiment:
        return Experiment(self.method, _BASELINES.get(self.method))


def plan_trials(settings: Settings, methods: Sequence[Method], *, ablations: bool, sweep: bool) -> list[Trial]:
    if not settings.model and set(methods) - {"longcheck"}:
        raise InputError("FIRE and SAFE are LLM methods: they need --model")
    changes: dict[str, dict[str, Any]] = {}
    if ablations:
        changes["no-search"] = {"max_searches": 0, "allow_knowledge": True, "require_evidence": False}
        changes |= {"no-graph": {"graph": False}, "no-filter": {"filter": False}}
    if sweep:
        covered = settings.threshold if "longcheck" in methods else None
        changes |= {f"threshold-{value}": {"threshold": value} for value in THRESHOLDS if value != covered}
    trials = [Trial(method, settings, method) for method in dict.fromkeys(methods)]
    return trials + [Trial(name, settings.model_copy(update=change)) for name, change in changes.items()]


@dataclass(frozen=True)
class Evaluation:
    claims: Mapping[int, LabelledClaim]
    """By their number in the file, from 1."""
    folder: Path
    restart: bool
    k: int | None
    notify: Callable[[str], None]
    progress: Progress

    def run(self, trials: Sequence[Trial]) -> tuple[dict[str, Figures], list[dict[str, Any]]]:
        """Each trial's figures, and every prediction beside its label."""
        labels = [claim.label for claim in self.claims.values()]
        outcomes = {trial.name: self._outcomes(trial) for trial in trials}
        first = resampled_macro_f1(labels, [claim.label for claim in outcomes[trials[0].name][0]])
        figures: dict[str, Figures] = {}
        predictions = []
        for name, (checked, usage) in outcomes.items():
            gain = (
                interval_of(resampled_macro_f1(labels, [claim.label for claim in checked]) - first) if figures else None
            )
            figures[name] = figures_of(labels, checked, usage).model_copy(
                update={"gain": gain, "f1_at_k": self._f1_at_k(checked)}
            )
            predictions += [
                {"schema": 1, "run": name, "id": number, "claim": given.claim, "gold": given.label}
                | claim.model_dump(include={"verdict", "label", "p_true", "confidence", "basis", "error"})
                for (number, given), claim in zip(self.claims.items(), checked, strict=True)
            ]
        yes = [CheckedClaim(text=given.claim, verdict="supported", label=True) for given in self.claims.values()]
        return figures | {ALWAYS_TRUE: figures_of(labels, yes, Usage())}, predictions

    def _outcomes(self, trial: Trial) -> tuple[list[CheckedClaim], Usage]:
        rows = [Row(id=number, line=number, claims=(given.claim,)) for number, given in self.claims.items()]
        out = self.folder / f"{trial.name}.jsonl"
        with self.progress(f"claims ({trial.name})") as advance:
            run_batch(
                Checker(trial.settings, notify=self.notify, experiment=trial.experiment),
                rows,
                out,
                restart=self.restart,
                on_progress=advance,
                notify=self.notify,
            )
        checked, usage = [], Usage()
        for result in read_results(out):
            checked.append(_only_claim(result))
            usage += result.report.usage if result.report else Usage()
        return checked, usage

    def _f1_at_k(self, checked: Sequence[CheckedClaim]) -> float | None:
        """The mean over the answers that the claims come from."""
        if self.k is None:
            return None
        by_answer = defaultdict(list)
        for (number, given), claim in zip(self.claims.items(), checked, strict=True):
            by_answer[(number,) if given.document is None else given.document].append(claim)
        scores = [f1_at_k(Counts.of(claims), self.k) for claims in by_answer.values()]
        return None if None in scores else mean(score for score in scores if score is not None)


def _only_claim(result: Result) -> CheckedClaim:
    if result.report and result.report.claims:
        return result.report.claims[0]
    return CheckedClaim(text="", verdict="failed", error=result.error)
