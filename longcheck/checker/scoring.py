"""The encoders and graph weights that the settings ask for."""

import hashlib
from collections.abc import Callable

from longcheck.errors import InputError
from longcheck.evidence.authority import Authority
from longcheck.evidence.builder import Builder
from longcheck.evidence.ranking import QUICK_SHORTLIST, SHORTLIST
from longcheck.evidence.readout import NetworkReadout, PlainReadout, Readout
from longcheck.evidence.scorer import EvidenceScorer
from longcheck.graph.weights import SHIPPED_NESTED_WEIGHTS, SHIPPED_WEIGHTS, load_weights
from longcheck.models.encoders import Encoders
from longcheck.models.layered import load_layered
from longcheck.settings import NESTED_MODEL, Settings
from longcheck.text.language import language_of
from longcheck.verify.repeats import Repeats


class ScoringModels:
    def __init__(self, settings: Settings, notify: Callable[[str], None], *, quick: bool, shortcuts: bool) -> None:
        """`quick` shortens the shortlist, for an engine whose time goes on the encoders."""
        self._settings = settings
        authority = Authority(settings.authority)
        self.encoders = Encoders(settings, notify)
        self.repeats = Repeats(self.encoders)
        self.warnings: tuple[str, ...] = ()
        self.names = {
            "nli": settings.nli_model,
            "rerank": settings.rerank_model,
            "embedding": settings.embedding_model,
            "precision": self.encoders.runtime.precision,
        }
        readout = self._choose_readout(notify)
        self.calibrated = isinstance(readout, NetworkReadout)
        self.scorer = EvidenceScorer(
            Builder(self.encoders, authority),
            readout,
            can_read=lambda claim: language_of(claim) in settings.languages,
            use_filter=settings.filter,
            threshold=settings.threshold,
            shortlist=QUICK_SHORTLIST if quick and shortcuts else SHORTLIST,
            shortcuts=shortcuts,
        )

    def _choose_readout(self, notify: Callable[[str], None]) -> Readout:
        settings = self._settings
        if not settings.graph:
            return PlainReadout()
        path = settings.weights or (SHIPPED_NESTED_WEIGHTS if settings.graph_encoder == "nested" else SHIPPED_WEIGHTS)
        network, note = load_weights(path)
        kind = "nested" if note.nested_size else "stacked"
        if settings.graph_encoder not in (None, kind):
            raise InputError(f"the weights {path} are for --graph-encoder {kind}, not {settings.graph_encoder}")
        if (note.nli_model, note.rerank_model) == (settings.nli_model, settings.rerank_model):
            self.names["graph"] = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
            if kind == "stacked":
                return NetworkReadout(network, note.calibration)
            self.names["nested"] = NESTED_MODEL
            return NetworkReadout(network, note.calibration, load_layered(settings, notify))
        belong = f"belong to {note.nli_model} and {note.rerank_model}"
        if settings.weights:
            raise InputError(f"the weights {path} {belong}: name those encoders, or run `longcheck train` for yours")
        self.warnings = (
            f"the graph's weights {belong}, so passages were read without it; `longcheck train` makes new ones",
        )
        return PlainReadout()
