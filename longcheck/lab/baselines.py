"""The paper's baselines, FIRE and SAFE, on our model and search. Neither has a graph or a confidence."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from longcheck.checker.experiment import IsRepeat
from longcheck.errors import CheckError
from longcheck.models.chat import Chat, ChatReply, ChatRequest
from longcheck.models.chat.opening import wants_short_replies
from longcheck.models.chat.prompts import Prompts
from longcheck.models.chat.replies import is_refusal, label_of, one_line, unreadable, whole_lines
from longcheck.records import CheckedClaim, Claim, Counts, Evidence, Failure, Passage, Step
from longcheck.retrieval.retriever import Retriever
from longcheck.settings import Settings
from longcheck.verify.llm_prompts import MAX_QUERY_CHARACTERS, QUERY_TOKENS, ask_within, query_request, read_query

SNIPPETS_PER_SEARCH = 3
REASONING_TOKENS = 400

_SEARCH = re.compile(r"\W*(?:search|query)\W*?[:：][\s*\"]*(.*\w)", re.IGNORECASE)
_ANSWER = re.compile(r"\W*(?:(?:final )?answer\W+|the claim is )?(\w+)(?:\W*$|[.,:] )", re.IGNORECASE)
_CONCLUSION = re.compile(
    r"(?:^|[.!。])\W*(?:(?:so|thus|therefore|hence)\W+)?(?:(?:the |final )*(?:answer|verdict|conclusion)(?: is)?\W+)?"
    r"(?:the claim is\W+)?(true|false)[^\w?]*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Baseline(ABC):
    """A verifier that takes one claim at a time. It audits no citations, and only its searches heed the deadline."""

    chat: Chat
    settings: Settings
    repeats: IsRepeat

    def verify(
        self, claims: Sequence[Claim], retriever: Retriever, deadline: float | None = None
    ) -> Iterator[dict[int, CheckedClaim]]:
        for at, claim in enumerate(claims):
            history = _SearchHistory(claim.text, self.chat, retriever, self.settings)
            try:
                checked = self._check(history)
            except CheckError as error:
                checked = history.failure(error)
            yield {at: checked}

    @abstractmethod
    def _check(self, history: "_SearchHistory") -> CheckedClaim: ...


class FireVerifier(_Baseline):
    """At each step the model answers or writes one query, until the searches run out or repeat."""

    def _check(self, history: "_SearchHistory") -> CheckedClaim:
        while len(history.queries) < self.settings.max_searches:
            step = history.decide(final=False)
            if isinstance(step, bool):
                return history.result(step, "confident")
            if self.repeats(step, history.queries):
                return history.finish("repeated_query")
            history.search(step)
            *earlier, latest = (" ".join(passage.text for passage in found) for found in history.found)
            if latest and self.repeats(latest, [text for text in earlier if text]):
                return history.finish("repeated_results")
        return history.finish("search_limit")


class SafeVerifier(_Baseline):
    """Always `settings.max_searches` searches, then one verdict."""

    def _check(self, history: "_SearchHistory") -> CheckedClaim:
        for _ in range(self.settings.max_searches):
            history.search(history.next_query())
        return history.finish("search_limit")


def f1_at_k(counts: Counts, k: int) -> float | None:
    """SAFE's F1@K for one text: the harmonic mean of its score and min(supported / K, 1). None if a claim failed."""
    if counts.failed:
        return None
    if not counts.supported:
        return 0.0
    precision, recall = counts.supported / counts.total, min(counts.supported / k, 1)
    return 2 * precision * recall / (precision + recall)


class _SearchHistory:
    """One claim's searches so far."""

    def __init__(self, claim: str, chat: Chat, retriever: Retriever, settings: Settings) -> None:
        self.queries: list[str] = []
        self.found: list[list[Passage]] = []
        self._claim = claim
        self._retriever = retriever
        self._prompts = Prompts(settings.prompts)
        self._short = wants_short_replies(settings)
        self._ask = partial(ask_within, chat, settings.context_tokens)

    def search(self, query: str) -> None:
        if not self._retriever.can_search:
            raise CheckError("no_sources", "there is no place to look: give --sources or --search")
        [found] = self._retriever.search([query], SNIPPETS_PER_SEARCH)
        if isinstance(found, CheckError):
            raise found
        self.queries.append(query)
        self.found.append(found)

    def next_query(self) -> str:
        requests = (query_request(self._prompts, self._claim, self.queries, shown) for shown in self._ever_fewer())
        return self._ask((request, read_query) for request in requests)

    def decide(self, *, final: bool) -> bool | str:
        """A label, or a query."""
        render = partial(
            self._prompts.render, "baseline", claim=self._claim, queries=self.queries, final=final, short=self._short
        )
        length = QUERY_TOKENS if self._short else REASONING_TOKENS
        requests = (ChatRequest(messages=render(snippets=shown), max_tokens=length) for shown in self._ever_fewer())
        return self._ask((request, partial(_read_step, final=final, short=self._short)) for request in requests)

    def finish(self, stop: str) -> CheckedClaim:
        return self.result(self.decide(final=True) is True, stop)

    def result(self, label: bool, stop: str) -> CheckedClaim:
        evidence = [
            Evidence(text=passage.text, url=passage.url, title=passage.title, stance="neutral", quality=0.0)
            for passage in self._passages()
        ]
        return CheckedClaim.model_validate(
            {
                "text": self._claim,
                "verdict": "supported" if label else "refuted",
                "label": label,
                "p_true": float(label),
                "basis": "evidence" if evidence else "knowledge",
                "evidence": evidence,
                "steps": self._steps(),
                "stop": stop,
            }
        )

    def failure(self, error: CheckError) -> CheckedClaim:
        failure = Failure(code=error.code, message=error.message)
        return CheckedClaim(text=self._claim, verdict="failed", steps=self._steps(), error=failure)

    def _steps(self) -> tuple[Step, ...]:
        return tuple(Step(query=query, confidence=0.0) for query in self.queries)

    def _passages(self) -> list[Passage]:
        return list({passage.text: passage for found in self.found for passage in found}.values())

    def _ever_fewer(self) -> Iterator[list[str]]:
        """The snippets in the order found, giving up each search's worst first, but never the last one."""
        texts = [passage.text for passage in self._passages()]
        best_first = list(dict.fromkeys(each.text for rank in zip_longest(*self.found) for each in rank if each))
        yield texts
        for count in range(len(texts) - 1, 0, -1):
            yield [text for text in texts if text in best_first[:count]]


def _read_step(reply: ChatReply, *, final: bool, short: bool) -> bool | str:
    """A short reply is read from its first line, and a reasoned one from its last."""
    lines = whole_lines(reply.model_copy(update={"cut_off": False}))
    # Reasoning often opens as a refusal does, with "I cannot tell", and then goes on to a line of its own.
    refused = is_refusal(reply) and (short or len(lines) == 1)
    if lines and not refused and (short or not reply.cut_off):
        line = lines[0] if short else lines[-1]
        if not final and (search := _SEARCH.match(line)):
            return one_line(search[1], MAX_QUERY_CHARACTERS)
        if answer := (None if short else _CONCLUSION.search(line)) or _ANSWER.match(line):
            with suppress(ValueError):
                if (label := label_of(answer[1])) is not None:
                    return label
    raise unreadable(reply, "True or False" if final else "answer or query")
