"""The embedded engine and the LLM engine. `open_engine` alone chooses between them.

What loads torch or spaCy is imported late, so that making a checker is quick.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

from longcheck.cache import Cache
from longcheck.checker.experiment import Experiment
from longcheck.claims.decomposer import Decomposer
from longcheck.claims.long_sentences import LONGEST_CLAIM
from longcheck.errors import CheckError
from longcheck.models.chat import Chat, open_chat
from longcheck.models.chat.opening import wants_short_replies
from longcheck.models.languages import MEASURED, MULTILINGUAL
from longcheck.models.parser import NoParserError, Parser, find_parser
from longcheck.records import CheckedClaim, Extraction, Usage
from longcheck.retrieval.own import OwnPages
from longcheck.settings import Settings
from longcheck.text.language import language_of
from longcheck.verify.verifier import Verifier

if TYPE_CHECKING:
    from longcheck.checker.scoring import ScoringModels
    from longcheck.verify.loop import LoopVerifier
    from longcheck.verify.reasoner import Reasoner


@dataclass(frozen=True)
class Provenance:
    """What a report says of the models behind its verdicts."""

    models: dict[str, str]
    warnings: tuple[str, ...]
    calibrated: bool = False


class Engine(ABC):
    """The models behind a checker."""

    _quick_scoring: ClassVar[bool]

    def __init__(
        self, chat: Chat | None, settings: Settings, notify: Callable[[str], None], experiment: Experiment | None
    ) -> None:
        self._chat = chat
        self._settings = settings
        self._notify = notify
        self._experiment = experiment

    @abstractmethod
    def verifier(self, extraction: Extraction, settings: Settings, *, on_the_web: bool) -> Verifier:
        """A new one, for one document. Its `settings` may have another threshold."""

    def provenance(self, claims: Sequence[CheckedClaim], own: OwnPages) -> Provenance:
        return Provenance(self.models, self.scoring.warnings)

    @property
    def models(self) -> dict[str, str]:
        return self.scoring.names | ({"llm": self._chat.identity} if self._chat else {})

    @property
    def parser(self) -> str | None:
        """The version of spaCy's model, where it finds the claims."""
        return self._parser.version if not self._settings.llm_finds_claims and self._parser else None

    @property
    def usage(self) -> Usage:
        """All that was spent so far."""
        if not self._chat:
            return Usage()
        return self._chat.usage + self._chat.replayed if self._experiment else self._chat.usage

    @property
    def remote_model(self) -> str | None:
        """The model on another machine to which text is sent, if any."""
        return self._chat.identity if self._chat and self._chat.remote else None

    @cached_property
    def scoring(self) -> "ScoringModels":
        from longcheck.checker.scoring import ScoringModels

        return ScoringModels(self._settings, self._notify, quick=self._quick_scoring)

    @cached_property
    def decomposer(self) -> Decomposer:
        if self._chat and self._settings.llm_finds_claims:
            from longcheck.claims.llm import LlmDecomposer

            return LlmDecomposer(self._chat, self._settings)
        from longcheck.claims.rules import RuleDecomposer
        from longcheck.models.sentence_classifier import SentenceClassifier

        parser = self._parser.load() if self._parser else None
        classifier = SentenceClassifier(offline=self._settings.offline, notify=self._notify)
        return RuleDecomposer(parser, classifier.probabilities, self._bears_out)

    @cached_property
    def _parser(self) -> Parser | None:
        try:
            return find_parser(self._settings, self._notify)
        except NoParserError as error:
            self._notify(str(error))
            return None

    def _bears_out(self, text: str, claim: str) -> bool:
        (output,) = self.scoring.encoders.entailment.encode([(text, claim)])
        return int(output.logits.argmax()) == 0


class EmbeddedEngine(Engine):
    """With a chat model, it escalates to that."""

    _quick_scoring = True

    def verifier(self, extraction: Extraction, settings: Settings, *, on_the_web: bool) -> Verifier:
        from longcheck.verify.embedded import EmbeddedReasoner
        from longcheck.verify.languages import LanguageRouter

        def loop(scoring: "ScoringModels", reasoner: EmbeddedReasoner) -> Verifier:
            return replace(
                _loop(reasoner, scoring, settings, on_the_web),
                refusal=partial(_refusal, languages=scoring.languages),
                rereads=True,
                # No one page on the web is likely to hold all of a sentence, and each search is dear.
                sentences={} if on_the_web else extraction.sentences,
                reviewer=self._reviewer(settings),
            )

        first = loop(self.scoring, EmbeddedReasoner())
        if not settings.multilingual:
            return first
        others = (frozenset(settings.languages) or MULTILINGUAL) - {"en"}
        return LanguageRouter(first, lambda: loop(self._multilingual, EmbeddedReasoner("multilingual")), others)

    def provenance(self, claims: Sequence[CheckedClaim], own: OwnPages) -> Provenance:
        from longcheck.verify.languages import language_warnings

        models = self.models
        if any(claim.engine == "multilingual" for claim in claims):
            models |= {f"multilingual {role}": name for role, name in self._multilingual.names.items()}
        is_measured = all(claim.engine != "llm" and language_of(claim.text) in MEASURED for claim in claims)
        warnings = (*self.scoring.warnings, *language_warnings(claims, own))
        return Provenance(models, warnings, self.scoring.calibrated and is_measured)

    @cached_property
    def _multilingual(self) -> "ScoringModels":
        from longcheck.checker.scoring import ScoringModels

        assert self._settings.multilingual
        scoring = ScoringModels(self._settings.multilingual, self._notify, quick=True)
        scoring.encoders.load()
        return scoring

    def _reviewer(self, settings: Settings) -> "Reasoner | None":
        if not self._chat:
            return None
        from longcheck.verify.llm import LlmReasoner
        from longcheck.verify.llm_review import LlmReviewer

        if wants_short_replies(settings):  # one word a request
            return LlmReasoner(self._chat, settings, knowledge=False)
        return LlmReviewer(self._chat, settings)


class LlmEngine(Engine):
    _quick_scoring = False
    _chat: Chat

    def verifier(self, extraction: Extraction, settings: Settings, *, on_the_web: bool) -> Verifier:
        from longcheck.verify.llm import LlmReasoner

        if self._experiment and self._experiment.baseline:
            return self._experiment.baseline(self._chat, settings, self.scoring.repeats.of)
        knowledge = settings.allow_knowledge or (on_the_web and not settings.require_evidence)
        return _loop(LlmReasoner(self._chat, settings, knowledge=knowledge), self.scoring, settings, on_the_web)


def open_engine(
    settings: Settings, cache: Cache, notify: Callable[[str], None], experiment: Experiment | None
) -> Engine:
    chat = open_chat(settings, cache, notify) if settings.model else None
    is_embedded = not chat or (settings.escalate and not (experiment and experiment.baseline))
    return (EmbeddedEngine if is_embedded else LlmEngine)(chat, settings, notify, experiment)


def _loop(reasoner: "Reasoner", scoring: "ScoringModels", settings: Settings, on_the_web: bool) -> "LoopVerifier":
    from longcheck.verify.loop import LoopVerifier

    return LoopVerifier(
        reasoner,
        scoring.scorer,
        scoring.repeats,
        threshold=settings.threshold,
        max_searches=settings.max_searches,
        on_the_web=on_the_web,
        check_citations=settings.check_citations,
    )


def _refusal(claim: str, languages: frozenset[str]) -> CheckError | None:
    if len(claim) > LONGEST_CLAIM:
        return CheckError(
            "too_long", f"the encoders cannot take in a claim of over {LONGEST_CLAIM} characters: split it"
        )
    if (language := language_of(claim)) in languages:
        return None
    return CheckError(
        "language",
        f"the encoders in use do not read this language ({language}): "
        "use --model, or name it in --languages with an --nli-model that does",
    )
