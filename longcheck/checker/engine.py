"""Choosing the models, the decomposer and the reasoner that the settings ask for."""

import hashlib
from collections.abc import Callable, Sequence

from longcheck.errors import CheckError, InputError
from longcheck.evidence.authority import Authority
from longcheck.evidence.builder import Builder, CitedPages
from longcheck.evidence.candidates import Find
from longcheck.evidence.readout import NetworkReadout, PlainReadout, Readout
from longcheck.evidence.scorer import QUICK_SHORTLIST, SHORTLIST, EvidenceScorer
from longcheck.evidence.unranked import weigh_by_words
from longcheck.graph.weights import SHIPPED_NESTED_WEIGHTS, SHIPPED_WEIGHTS, load_weights
from longcheck.models.chat import Chat
from longcheck.models.encoders import Encoders
from longcheck.models.layered import load_layered
from longcheck.settings import NESTED_MODEL, Settings
from longcheck.text.language import language_of
from longcheck.verify.embedded import EmbeddedReasoner
from longcheck.verify.llm import LlmReasoner
from longcheck.verify.loop import Agent
from longcheck.verify.reasoner import Reasoner
from longcheck.verify.repeats import Repeats

# Past this, truncation could cut off the very words that are wrong.
LONGEST_CLAIM = 700


class Engine:
    def __init__(self, settings: Settings, chat: Chat | None, notify: Callable[[str], None]) -> None:
        self._settings = settings
        self._chat = chat
        self._authority = Authority(settings.authority)
        self.encoders = Encoders(settings, notify)
        self.warnings: tuple[str, ...] = ()
        self.models = {
            "nli": settings.nli_model,
            "rerank": settings.rerank_model,
            "embedding": settings.embedding_model,
        }
        self.models["precision"] = self.encoders.runtime.precision
        readout = self._choose_readout(notify)
        self.calibrated = isinstance(readout, NetworkReadout) and not chat
        self._scorer = EvidenceScorer(
            Builder(self.encoders, self._authority),
            readout,
            use_filter=settings.filter,
            threshold=settings.threshold,
            shortlist=SHORTLIST if chat else QUICK_SHORTLIST,
        )

    def agent(self, *, on_the_web: bool) -> Agent:
        settings = self._settings
        reasoner: Reasoner = EmbeddedReasoner()
        if self._chat:
            knowledge = settings.allow_knowledge or (on_the_web and not settings.require_evidence)
            reasoner = LlmReasoner(self._chat, settings, knowledge=knowledge)
        return Agent(
            reasoner,
            self._weigh,
            Repeats(self.encoders),
            self._refusal,
            settings.threshold,
            settings.max_searches,
            not self._chat,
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
            self.models["graph"] = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
            if kind == "stacked":
                return NetworkReadout(network, note.calibration)
            self.models["nested"] = NESTED_MODEL
            return NetworkReadout(network, note.calibration, load_layered(settings, notify))
        belong = f"belong to {note.nli_model} and {note.rerank_model}"
        if settings.weights:
            raise InputError(f"the weights {path} {belong}: name those encoders, or run `longcheck train` for yours")
        self.warnings = (
            f"the graph's weights {belong}, so passages were read without it; `longcheck train` makes new ones",
        )
        return PlainReadout()

    def _can_read(self, claim: str) -> bool:
        return language_of(claim) in self._settings.languages

    def _refusal(self, claim: str) -> CheckError | None:
        if len(claim) > LONGEST_CLAIM and not self._chat:
            return CheckError(
                "too_long", f"the encoders cannot take in a claim of over {LONGEST_CLAIM} characters: split it"
            )
        if self._chat or self._can_read(claim):
            return None
        return CheckError(
            "language",
            f"the encoders do not read this language ({language_of(claim)}): "
            "use --model, or a multilingual --nli-model with --languages",
        )

    def _weigh(self, finds: Sequence[Find], cited: CitedPages) -> None:
        readable = []
        for find in finds:
            if self._can_read(find.candidates.claim):
                readable.append(find)
            else:
                weigh_by_words(find, self._authority)
        self._scorer.weigh(readable, cited)
