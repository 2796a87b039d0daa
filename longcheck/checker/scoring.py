"""The encoders and graph weights that the settings ask for."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from longcheck.errors import InputError
from longcheck.evidence.authority import Authority
from longcheck.evidence.builder import Builder
from longcheck.evidence.ranking import QUICK_SHORTLIST, SHORTLIST
from longcheck.evidence.readout import NetworkReadout, PlainReadout, Readout
from longcheck.evidence.scorer import EvidenceScorer
from longcheck.graph.weights import SHIPPED_MULTILINGUAL_WEIGHTS, SHIPPED_NESTED_WEIGHTS, SHIPPED_WEIGHTS, load_weights
from longcheck.models.encoders import Encoders
from longcheck.models.hub import model_folder
from longcheck.models.languages import MULTILINGUAL, lacking_scripts
from longcheck.models.layered import load_layered
from longcheck.models.reader_adapter import ReaderAdapter, reader_adapter_for
from longcheck.settings import ENGLISH_NLI_MODEL, MULTILINGUAL_NLI_MODEL, NESTED_MODEL, Settings
from longcheck.text.language import language_of
from longcheck.verify.repeats import Repeats

_REMEDY = "`longcheck train` makes new ones"


class ScoringModels:
    def __init__(self, settings: Settings, notify: Callable[[str], None], *, quick: bool) -> None:
        """`quick` shortens the shortlist, for an engine whose time goes on the encoders."""
        self._settings = settings
        self.warnings: tuple[str, ...] = ()
        self.names = {
            "nli": settings.nli_model,
            "rerank": settings.rerank_model,
            "embedding": settings.embedding_model,
        }
        self._ranks_contexts = False
        readout, adapter = self._choose_models(notify)
        self.encoders = Encoders(settings, notify, adapter)
        self.repeats = Repeats(self.encoders)
        self.names |= {"precision": self.encoders.runtime.precision} | ({"reader": adapter.digest} if adapter else {})
        self.calibrated = isinstance(readout, NetworkReadout) and not self.warnings
        self.languages = _languages_of(settings)
        self.warnings += self._language_warnings(notify)
        self.scorer = EvidenceScorer(
            Builder(
                self.encoders,
                Authority(settings.authority),
                across_languages=len(self.languages) > 1,
                ranks_contexts=self._ranks_contexts,
            ),
            readout,
            can_read=lambda claim: language_of(claim) in self.languages,
            use_filter=settings.filter,
            shortlist=QUICK_SHORTLIST if quick else SHORTLIST,
        )

    def _language_warnings(self, notify: Callable[[str], None]) -> tuple[str, ...]:
        name, named = self._settings.nli_model, [code for code in self._settings.languages if code != "en"]
        if named and name == MULTILINGUAL_NLI_MODEL:
            named = [code for code in named if code not in MULTILINGUAL]
        elif named and name != ENGLISH_NLI_MODEL:
            named = lacking_scripts(model_folder(name, offline=self._settings.offline, notify=notify), named)
        outcome = "the multilingual encoders stand in" if self._settings.multilingual else "do not trust those verdicts"
        return (f"--languages names {', '.join(named)}, which {name} cannot read: {outcome}",) if named else ()

    def _choose_models(self, notify: Callable[[str], None]) -> tuple[Readout, ReaderAdapter | None]:
        """Graph weights go with the encoders that they were trained over, and so with the adapter or without it."""
        settings = self._settings
        adapter = reader_adapter_for(settings)
        if not settings.graph:
            return PlainReadout(), adapter
        path = settings.weights or _shipped_weights(settings)
        network, note = load_weights(path)
        kind = "nested" if note.nested_size else "stacked"
        if settings.graph_encoder not in (None, kind):
            raise InputError(f"the weights {path} are for --graph-encoder {kind}, not {settings.graph_encoder}")
        if (note.nli_model, note.rerank_model) != (settings.nli_model, settings.rerank_model):
            belong = f"belong to {note.nli_model} and {note.rerank_model}"
            if settings.weights:
                raise InputError(
                    f"the weights {path} {belong}: name those encoders, or run `longcheck train` for yours"
                )
            self.warnings = (f"the graph's weights {belong}, so passages were read without it; {_REMEDY}",)
            return PlainReadout(), adapter
        if not note.reader and not settings.reader:
            adapter = None
        if note.reader != (adapter.digest if adapter else None):
            self.warnings = (f"the graph's weights were trained over another reader, and are uncalibrated; {_REMEDY}",)
        self._ranks_contexts = note.format == 1
        self.names["graph"] = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        if kind == "stacked":
            return NetworkReadout(network, note.calibrations), adapter
        self.names["nested"] = NESTED_MODEL
        return NetworkReadout(network, note.calibrations, load_layered(settings, notify)), adapter


def _shipped_weights(settings: Settings) -> Path:
    if settings.graph_encoder == "nested":
        return SHIPPED_NESTED_WEIGHTS
    return SHIPPED_MULTILINGUAL_WEIGHTS if settings.nli_model == MULTILINGUAL_NLI_MODEL else SHIPPED_WEIGHTS


def _languages_of(settings: Settings) -> frozenset[str]:
    if settings.nli_model == ENGLISH_NLI_MODEL:
        return frozenset(settings.languages or ["en"]) & {"en"}
    return frozenset(settings.languages or (MULTILINGUAL if settings.nli_model == MULTILINGUAL_NLI_MODEL else ["en"]))
