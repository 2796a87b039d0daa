"""The embedded engine and the LLM engine. `open_engine` alone asks whether there is an LLM.

What loads torch or spaCy is imported late, so that making a checker is quick.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from longcheck.cache import Cache
from longcheck.checker.experiment import Experiment
from longcheck.claims.decomposer import Decomposer
from longcheck.claims.long_sentences import LONGEST_CLAIM
from longcheck.errors import CheckError
from longcheck.models.chat import Chat, open_chat
from longcheck.models.parser import NoParserError, Parser, find_parser
from longcheck.records import Extraction, Usage
from longcheck.settings import Settings
from longcheck.text.language import language_of
from longcheck.verify.verifier import Verifier

if TYPE_CHECKING:
    from longcheck.checker.scoring import ScoringModels
    from longcheck.verify.loop import LoopVerifier
    from longcheck.verify.reasoner import Reasoner


class Engine(ABC):
    """The models behind a checker."""

    _quick_scoring: ClassVar[bool]

    def __init__(self, settings: Settings, notify: Callable[[str], None], experiment: Experiment | None) -> None:
        self._settings = settings
        self._notify = notify
        self._experiment = experiment

    @abstractmethod
    def verifier(self, extraction: Extraction, settings: Settings, *, on_the_web: bool) -> Verifier:
        """A new one, for one document. Its `settings` may have another threshold."""

    @property
    @abstractmethod
    def calibrated(self) -> bool: ...

    @property
    def models(self) -> dict[str, str]:
        return self.scoring.names

    @property
    def parser(self) -> str | None:
        """The version of spaCy's model, where it finds the claims."""
        return self._parser.version if self._parser else None

    @cached_property
    def _parser(self) -> Parser | None:
        try:
            return find_parser(self._settings, self._notify)
        except NoParserError as error:
            self._notify(str(error))
            return None

    @property
    def usage(self) -> Usage:
        """All that was spent so far."""
        return Usage()

    @property
    def remote_model(self) -> str | None:
        """The model on another machine to which text is sent, if any."""
        return None

    @cached_property
    def scoring(self) -> "ScoringModels":
        from longcheck.checker.scoring import ScoringModels

        return ScoringModels(self._settings, self._notify, quick=self._quick_scoring)

    @cached_property
    def decomposer(self) -> Decomposer:
        return self._open_decomposer()

    def _open_decomposer(self) -> Decomposer:
        from longcheck.claims.rules import RuleDecomposer
        from longcheck.models.sentence_classifier import SentenceClassifier

        parser = self._parser.load() if self._parser else None
        classifier = SentenceClassifier(offline=self._settings.offline, notify=self._notify)
        return RuleDecomposer(parser, classifier.probabilities, self._bears_out)

    def _bears_out(self, text: str, claim: str) -> bool:
        (output,) = self.scoring.encoders.entailment.encode([(text, claim)])
        return int(output.logits.argmax()) == 0

    def _loop(self, reasoner: "Reasoner", settings: Settings, on_the_web: bool) -> "LoopVerifier":
        from longcheck.verify.loop import LoopVerifier

        return LoopVerifier(
            reasoner,
            self.scoring.scorer,
            self.scoring.repeats,
            threshold=settings.threshold,
            max_searches=settings.max_searches,
            on_the_web=on_the_web,
            check_citations=settings.check_citations,
        )


class EmbeddedEngine(Engine):
    _quick_scoring = True

    def verifier(self, extraction: Extraction, settings: Settings, *, on_the_web: bool) -> Verifier:
        from longcheck.verify.embedded import EmbeddedReasoner

        loop = self._loop(EmbeddedReasoner(), settings, on_the_web)
        # No one page on the web is likely to hold all of a sentence, and each search is dear.
        return replace(loop, refusal=self._refusal, rereads=True, sentences={} if on_the_web else extraction.sentences)

    @property
    def calibrated(self) -> bool:
        return self.scoring.calibrated

    def _refusal(self, claim: str) -> CheckError | None:
        if len(claim) > LONGEST_CLAIM:
            return CheckError(
                "too_long", f"the encoders cannot take in a claim of over {LONGEST_CLAIM} characters: split it"
            )
        if (language := language_of(claim)) in self._settings.languages:
            return None
        return CheckError(
            "language",
            f"the encoders do not read this language ({language}): "
            "use --model, or a multilingual --nli-model with --languages",
        )


class LlmEngine(Engine):
    _quick_scoring = False

    def __init__(
        self, chat: Chat, settings: Settings, notify: Callable[[str], None], experiment: Experiment | None
    ) -> None:
        super().__init__(settings, notify, experiment)
        self._chat = chat

    def verifier(self, extraction: Extraction, settings: Settings, *, on_the_web: bool) -> Verifier:
        from longcheck.verify.llm import LlmReasoner

        if self._experiment and self._experiment.baseline:
            return self._experiment.baseline(self._chat, settings, self.scoring.repeats.of)
        knowledge = settings.allow_knowledge or (on_the_web and not settings.require_evidence)
        return self._loop(LlmReasoner(self._chat, settings, knowledge=knowledge), settings, on_the_web)

    @property
    def calibrated(self) -> bool:
        return False

    @property
    def models(self) -> dict[str, str]:
        return super().models | {"llm": self._chat.identity}

    @property
    def parser(self) -> str | None:
        return super().parser if self._settings.decomposer == "rules" else None

    @property
    def usage(self) -> Usage:
        return self._chat.usage + self._chat.replayed if self._experiment else self._chat.usage

    @property
    def remote_model(self) -> str | None:
        return self._chat.identity if self._chat.remote else None

    def _open_decomposer(self) -> Decomposer:
        if self._settings.decomposer == "rules":
            return super()._open_decomposer()
        from longcheck.claims.llm import LlmDecomposer

        return LlmDecomposer(self._chat, self._settings)


def open_engine(
    settings: Settings, cache: Cache, notify: Callable[[str], None], experiment: Experiment | None
) -> Engine:
    if settings.model:
        return LlmEngine(open_chat(settings, cache, notify), settings, notify, experiment)
    return EmbeddedEngine(settings, notify, experiment)
