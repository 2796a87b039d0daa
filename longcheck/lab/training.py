"""Training the graph network for the encoders in the settings."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from longcheck.checker import Checker
from longcheck.errors import InputError
from longcheck.evidence.authority import Authority
from longcheck.evidence.builder import Builder
from longcheck.evidence.readout import NetworkReadout
from longcheck.graph.weights import Calibration, Calibrations, WeightsNote, save_weights
from longcheck.lab.calibrating import Budget, budget_for, fit_calibration
from longcheck.lab.examples import Example, Sampler
from longcheck.lab.feature_cache import CachedEncoder
from longcheck.lab.figures import macro_f1
from longcheck.lab.fitting import fit_network
from longcheck.lab.statements import extractor
from longcheck.models.encoders import Encoders
from longcheck.models.layered import load_layered
from longcheck.models.reader_adapter import ReaderAdapter, reader_adapter_for
from longcheck.settings import Settings

Progress = Callable[[str], AbstractContextManager[Callable[[int, int], None]]]


@dataclass(frozen=True)
class TrainingOptions:
    packs: Mapping[Path, int | None]
    """How many claims to draw from each."""
    calibration_packs: Sequence[Path] = ()
    seed: int = 0
    messages: bool = True


class _StoredEncoders:
    def __init__(self, settings: Settings, notify: Callable[[str], None], adapter: ReaderAdapter | None) -> None:
        encoders = Encoders(settings, notify, adapter)
        folder = settings.cache_dir.expanduser()
        reader = f"{settings.nli_model} {adapter.digest}" if adapter else settings.nli_model
        self.entailment = CachedEncoder(encoders.entailment, reader, folder)
        self.relevance = CachedEncoder(encoders.relevance, settings.rerank_model, folder)
        self.word = encoders.word


def train(
    options: TrainingOptions, settings: Settings, out: Path, notify: Callable[[str], None], progress: Progress
) -> WeightsNote:
    adapter = reader_adapter_for(settings)
    builder = Builder(_StoredEncoders(settings, notify, adapter), Authority({}))
    sampler = Sampler(builder, extractor(Checker(settings, notify=notify)), options.seed)
    frozen = load_layered(settings, notify) if settings.graph_encoder == "nested" else None
    examples, calibrating = [], []
    for pack, size in options.packs.items():
        with progress(f"claims of {pack.name}") as advance:
            is_shared = adapter is not None and pack.name in adapter.metadata.packs
            examples += sampler.training_examples(pack, size, "graph" if is_shared else None, advance)
    train_set = [example for example in examples if not example.held_out]
    if not train_set:
        raise InputError("too few claims to train on: none with evidence is left once some are held out")
    notify(f"training on {len(train_set)} claims, with {len(examples) - len(train_set)} held out")
    with progress("training steps") as advance:
        network = fit_network(train_set, options.seed, advance, messages=options.messages, frozen=frozen)
    readout = NetworkReadout(network, Calibrations(), frozen)
    for pack in options.calibration_packs:
        with progress(f"claims of {pack.name}") as advance:
            calibrating += sampler.calibration_examples(pack, advance)
    budgets = {pack.name: budget_for(pack) for pack in options.calibration_packs}
    own = _calibration(readout, [each for each in calibrating if each.graph.is_own], budgets)
    web = _calibration(readout, [each for each in calibrating if not each.graph.is_own], budgets)
    note = WeightsNote(
        nli_model=settings.nli_model,
        rerank_model=settings.rerank_model,
        reader=adapter.digest if adapter else None,
        vector_size=len(train_set[0].graph.nodes[0].nli.vector),
        nested_size=frozen.size if frozen else None,
        messages=options.messages,
        calibration=web or own or Calibration(),
        own_calibration=own,
        training={
            "seed": options.seed,
            "claims": {pack.name: sum(each.pack == pack.name for each in train_set) for pack in options.packs},
            "held_out_macro_f1": dict(_held_out_figures(readout, examples)),
            "calibrated_on": [pack.name for pack in options.calibration_packs],
        },
    )
    save_weights(out, network, note)
    return note


def _calibration(
    readout: NetworkReadout, examples: Sequence[Example], budgets: Mapping[str, Budget]
) -> Calibration | None:
    return fit_calibration(_verdict_logits(readout, examples), examples, budgets) if examples else None


def _verdict_logits(readout: NetworkReadout, examples: Sequence[Example]) -> Tensor:
    return readout.output([example.graph for example in examples]).verdicts


def _held_out_figures(readout: NetworkReadout, examples: Sequence[Example]) -> dict[str, float]:
    """Supported against all else, by pack."""
    figures = {}
    for pack in dict.fromkeys(example.pack for example in examples):
        if held := [example for example in examples if example.held_out and example.pack == pack]:
            guesses = (_verdict_logits(readout, held).softmax(-1)[:, 0] > 0.5).tolist()
            figures[pack] = round(macro_f1([example.is_true for example in held], guesses), 3)
    return figures
