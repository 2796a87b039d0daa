"""Assessment for small models: one word, read from its token probabilities.

Such a model cannot say which passage it relied on, so before a verdict it is asked about each one alone.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from longcheck.errors import InputError
from longcheck.models.chat import Chat, ChatReply
from longcheck.models.chat.prompts import Prompts
from longcheck.models.chat.replies import answer_of, is_refusal, label_of, unreadable
from longcheck.records import Stance
from longcheck.verify.llm_prompts import Shown, ask_within, ever_less, excerpts_of, passage_request, show
from longcheck.verify.llm_stated import RawAssessment
from longcheck.verify.reasoner import ReasonerInput

MAX_PASSAGES = 3
LEAST_ANSWER_SHARE = 0.25
"""With less of its probability on the three answers, the model is not answering the question."""


class Odds(NamedTuple):
    """What is left of 1 is on "Unknown"."""

    true: float
    false: float


class Words(NamedTuple):
    title: str
    text: str
    context: str = ""
    references: tuple[str, ...] = ()


class ShortJudge:
    def __init__(self, chat: Chat, prompts: Prompts, context_tokens: int, threshold: float) -> None:
        self._ask = partial(ask_within, chat, context_tokens)
        self._request = partial(passage_request, prompts)
        self._threshold = threshold
        # A passage stays in the pool from turn to turn.
        self._raw_odds = lru_cache(maxsize=4096)(self._ask_odds)

    def judge(self, reasoner_input: ReasonerInput) -> RawAssessment:
        passages = show(excerpts_of(reasoner_input.pool)[:MAX_PASSAGES], extras=1)
        # "Unknown" counts against the claim: splitting it evenly is what makes a model's guesses lean to "true".
        true, false = self._odds(reasoner_input.claim, passages)
        if not passages or max(true, false) < self._threshold:
            return RawAssessment(p_true=true, confidence=max(true, false))
        alone = [self._odds(reasoner_input.claim, [passage]) for passage in passages]
        stances: dict[int, Stance] = {
            place: "supports" if each.true > each.false else "refutes"
            for place, each in sorted(enumerate(alone), key=lambda pair: -max(pair[1]))
            if max(each) > 0.5
        }
        verdict: Stance = "supports" if true > false else "refutes"
        if set(stances.values()) - {verdict}:
            return RawAssessment(true, min(0.5, abs(true - false)), stances, reason="The passages disagree.")
        return RawAssessment(true, max(true, false), stances or dict.fromkeys(range(len(passages)), verdict))

    def _odds(self, claim: str, passages: Sequence[Shown]) -> Odds:
        return self._raw_odds(claim, as_one(passages) if passages else None)

    def _ask_odds(self, claim: str, words: Words | None) -> Odds:
        return self._ask(
            (self._request(claim, shown[0] if shown else None), read_odds)
            for shown in ever_less([words._asdict()] if words else [])
        )


def as_one(passages: Sequence[Shown]) -> Words:
    """The best passage's title, and every passage's words. Another page's title goes before its own passage."""
    title = passages[0]["title"]
    labels = [f"{each['title']}: " if each["title"] not in ("", title) else "" for each in passages]
    text = " ".join(label + each["text"] for label, each in zip(labels, passages, strict=True))
    context = " ".join(label + _in_context(each) for label, each in zip(labels, passages, strict=True))
    references = tuple(reference for each in passages for reference in each["references"])
    return Words(title, text, "" if context == text else context, references)


def _in_context(passage: Shown) -> str:
    """An excerpt of several sentences has the context that it needs."""
    return str(passage["context"] if passage["text"] in passage["context"] else passage["text"])


def read_odds(reply: ChatReply) -> Odds:
    if not reply.first_tokens and any(character.isalnum() for character in answer_of(reply.text)):
        raise InputError("this server gives no token probabilities: use --confidence stated")
    shares = _shares(reply.first_tokens)
    total = sum(shares.values())
    if total < LEAST_ANSWER_SHARE or is_refusal(reply):
        raise unreadable(reply, "True, False or Unknown")
    return Odds(shares[True] / total, shares[False] / total)


def _shares(tokens: Mapping[str, float]) -> dict[bool | None, float]:
    shares: dict[bool | None, float] = {True: 0.0, False: 0.0, None: 0.0}
    for token, chance in tokens.items():
        try:
            # Some tokenizers need two tokens for "Unknown".
            shares[None if token.strip().lower() in ("un", "unk") else label_of(token)] += chance
        except ValueError:
            continue
    return shares
