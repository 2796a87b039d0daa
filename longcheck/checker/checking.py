"""A text in, a report out."""

import asyncio
import hashlib
import json
import logging
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any

from longcheck.cache import Cache
from longcheck.checker.engine import open_engine
from longcheck.checker.experiment import Experiment
from longcheck.claims.context_citations import with_cited_contexts
from longcheck.claims.given import given_claims
from longcheck.documents.markdown import parse_markdown
from longcheck.errors import CheckError, InputError
from longcheck.records import CheckedClaim, Claim, Counts, Document, Extraction, Report, Usage
from longcheck.report.score import estimate_of, score_of, unchecked_share
from longcheck.retrieval.factory import RetrieverFactory
from longcheck.retrieval.own import Contexts, context_urls
from longcheck.retrieval.retriever import Retriever
from longcheck.retrieval.web.providers.base import Provider
from longcheck.settings import Settings
from longcheck.verify.verifier import Verifier, verify_some

OnProgress = Callable[[Sequence[CheckedClaim], int], None]


class Checker:
    """Keeps models and sources ready between checks. Threads may share one; their checks take turns.

    Keyword arguments are settings, such as `sources` or `threshold`. `provider` is a web search of your own: an object
    with `search(query, language) -> list[SearchResult]`. `notify` gets notices, which otherwise go to `logging`.
    `experiment` is internal, for `longcheck eval`.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        provider: Provider | None = None,
        notify: Callable[[str], None] | None = None,
        experiment: Experiment | None = None,
        **overrides: Any,
    ) -> None:
        self.settings = settings if settings and not overrides else Settings.load(**dict(settings or ()) | overrides)
        self._notify = notify or logging.getLogger("longcheck").warning
        self._told: set[str] = set()
        self._turn = threading.RLock()
        cache = Cache(self.settings.cache_dir, enabled=self.settings.cache, offline=self.settings.offline)
        self._retrievers = RetrieverFactory(self.settings, cache, provider=provider)
        self._experiment = experiment
        self._engine = open_engine(self.settings, cache, self._notify, experiment)

    def check(
        self,
        text: str | Document | None = None,
        *,
        question: str = "",
        contexts: Contexts | None = None,
        claims: Sequence[str | Claim] | None = None,
        on_progress: OnProgress | None = None,
        stop: threading.Event | None = None,
        known: Sequence[CheckedClaim] = (),
        threshold: float | None = None,
    ) -> Report:
        """Check a text (plain or Markdown), or `claims` as they are given.

        `contexts` are sources for this text alone. `on_progress` gets the claims finished so far, and their total.
        Once `stop` is set, no more time goes on finding claims. `threshold` replaces the setting for this call.
        `known` are the claims of an earlier report with the same sources: those that still stand are not read again.
        """
        if text is None and claims is None:
            raise InputError("there is nothing to check: give a text or claims")
        if isinstance(claims, str) or isinstance(contexts, str):
            raise InputError("claims and contexts are lists, not strings")
        settings = (
            self.settings if threshold is None else Settings.load(**dict(self.settings) | {"threshold": threshold})
        )
        with self._turn:
            started, spent_before = time.monotonic(), self._engine.usage
            deadline = started + self.settings.time_limit if self.settings.time_limit else None
            providers = self._retrievers.provider_names(contexts)
            self._announce(providers)
            document = parse_markdown(text) if isinstance(text, str) else text
            retriever = self._retrievers.retriever(document.text if document else "", contexts, deadline)
            if claims is None and document:
                extraction = self._extract(document, question, partial(_is_late, deadline, stop))
            else:
                document, extraction = given_claims(claims or (), document)
            extraction = with_cited_contexts(extraction, context_urls(contexts or ()))
            verifier = self._engine.verifier(extraction, settings, on_the_web=bool(providers))
            checked = _verify(verifier, extraction.claims, known, retriever, deadline, on_progress)
            spent = Usage(**{name: value - getattr(spent_before, name) for name, value in self._engine.usage})
            usage = retriever.usage + spent + Usage(seconds=round(time.monotonic() - started, 3))
            provenance = self._engine.provenance(checked, retriever.own)
        counts = Counts.of(checked)
        return Report(
            text=document.text,
            title=document.title,
            question=question,
            score=score_of(counts),
            estimate=estimate_of(checked) if provenance.calibrated else None,
            complete=not counts.failed,
            counts=counts,
            claims=checked,
            skipped=extraction.skipped,
            unchecked=unchecked_share(document.text, checked, extraction.skipped),
            usage=usage,
            blocks=document.blocks,
            ornaments=document.ornaments,
            warnings=tuple(
                dict.fromkeys([*document.warnings, *extraction.warnings, *provenance.warnings, *retriever.warnings])
            ),
            calibrated=provenance.calibrated,
            settings=settings.for_report() | {"search": list(providers)},
            models=provenance.models,
            version=version("longcheck"),
        )

    async def acheck(
        self,
        text: str | Document | None = None,
        *,
        question: str = "",
        contexts: Contexts | None = None,
        claims: Sequence[str | Claim] | None = None,
        on_progress: OnProgress | None = None,
        threshold: float | None = None,
    ) -> Report:
        """`check` in another thread, which also calls `on_progress`. Cancelled, it ends after the claims at hand."""
        stop = threading.Event()

        def progress(finished: Sequence[CheckedClaim], total: int) -> None:
            if stop.is_set():
                raise CheckError("cancelled", "the check was cancelled")
            if on_progress:
                on_progress(finished, total)

        work = partial(self.check, text, question=question, contexts=contexts, claims=claims, threshold=threshold)
        try:
            return await asyncio.to_thread(work, on_progress=progress, stop=stop)
        finally:
            stop.set()

    def extract(self, text: str | Document, *, question: str = "") -> Extraction:
        """Only find the claims."""
        document = parse_markdown(text) if isinstance(text, str) else text
        with self._turn:
            self._announce(())
            return self._extract(document, question, bool)

    def load(self) -> None:
        """Index the sources and load the encoders now, rather than at the first check."""
        with self._turn:
            self._retrievers.fingerprint()
            self._engine.scoring.encoders.load()

    def fingerprint(self) -> str:
        """A digest of all that shapes a verdict, by content and not by place."""
        settings = {name: value for name, value in self.settings.for_report().items() if name not in _PLACES}
        prompts = sorted(self.settings.prompts.glob("*")) if self.settings.prompts else []
        texts = [hashlib.sha256(path.read_bytes()).hexdigest() for path in prompts if path.is_file()]
        parts = [settings, texts, self._retrievers.fingerprint(), self._engine.models, self._engine.parser]
        parts.append(version("longcheck"))
        digest = hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
        return hashlib.sha256(f"{self._experiment.name} {digest}".encode()).hexdigest() if self._experiment else digest

    def _extract(self, document: Document, question: str, is_late: Callable[[], bool]) -> Extraction:
        found = self._engine.decomposer.extract(document, question, is_late)
        return found.model_copy(update={"warnings": tuple(dict.fromkeys([*document.warnings, *found.warnings]))})

    def _announce(self, providers: Sequence[str]) -> None:
        """Say once what will leave the machine."""
        notices = {
            f"searching the web with {', '.join(providers)}: words from the text leave this machine": bool(providers),
            "opening the URLs that the text cites": self.settings.check_citations,
        }
        if model := self._engine.remote_model:
            notices[f"the text and its evidence are sent to {model}"] = True
        for notice, applies in notices.items():
            if applies and not self.settings.offline and notice not in self._told:
                self._told.add(notice)
                self._notify(notice)


_PLACES = ("sources", "weights", "reader", "prompts")


def _verify(
    verifier: Verifier,
    claims: Sequence[Claim],
    known: Sequence[CheckedClaim],
    retriever: Retriever,
    deadline: float | None,
    on_progress: OnProgress | None,
) -> tuple[CheckedClaim, ...]:
    report_progress = on_progress or (lambda finished, total: None)
    earlier = {_identity(claim): claim for claim in known if claim.verdict != "failed"}
    done = {
        at: same.model_copy(update={"spans": claim.spans, "repeats": claim.repeats})
        for at, claim in enumerate(claims)
        if (same := earlier.get(_identity(claim)))
    }
    report_progress(list(done.values()), len(claims))
    changed = [at for at in range(len(claims)) if at not in done]
    for finished in verify_some(verifier, changed, claims, retriever, deadline):
        done |= finished
        report_progress(list(done.values()), len(claims))
    return tuple(done[at] for at in range(len(claims)))


def _identity(claim: Claim) -> tuple[object, ...]:
    return claim.text, *((citation.marker, citation.url) for citation in claim.citations)


def _is_late(deadline: float | None, stop: threading.Event | None) -> bool:
    return (deadline is not None and time.monotonic() >= deadline) or (stop is not None and stop.is_set())


def check(text: str, *, question: str = "", contexts: Contexts | None = None, **settings: Any) -> Report:
    """Check one text. Keyword arguments are those of `Checker`, which is quicker for several."""
    return Checker(**settings).check(text, question=question, contexts=contexts)
