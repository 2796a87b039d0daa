"""Assessment for small models: one word for each passage, read from its token probabilities.

Such a model cannot say which of several passages it relied on, so it is shown one at a time.
"""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from longcheck.agent.inquiry import Inquiry
from longcheck.agent.llm_prompts import Shown, ask_within, ever_less, passage_request, show
from longcheck.agent.llm_stated import Judgement
from longcheck.claims.llm_numbers import numbers_in
from longcheck.errors import InputError
from longcheck.models.chat import Chat, Reply
from longcheck.models.chat.prompts import Prompts
from longcheck.models.chat.replies import answer_of, is_refusal, label_of, unreadable
from longcheck.records import Stance

MAX_PASSAGES = 3
LEAST_ANSWER_SHARE = 0.25
"""With less of its probability on the three answers, the model is not answering the question."""


class Odds(NamedTuple):
    """What is left of 1 is on "Unknown"."""

    true: float
    false: float


class ShortJudge:
    def __init__(self, chat: Chat, prompts: Prompts, context_tokens: int) -> None:
        self._ask = partial(ask_within, chat, context_tokens)
        self._request = partial(passage_request, prompts)
        # A passage stays in the pool from turn to turn.
        self._odds = lru_cache(maxsize=4096)(self._ask_odds)

    def judge(self, inquiry: Inquiry) -> Judgement:
        passages = show(inquiry.pool.evidence[:MAX_PASSAGES], extras=1)
        if not passages:
            true, false = self._odds(inquiry.claim, None)
            return Judgement(p_true=true, confidence=max(true, false))
        odds = [self._passage_odds(inquiry.claim, passage) for passage in passages]
        true, false = max(each.true for each in odds), max(each.false for each in odds)
        stances: dict[int, Stance] = {
            place: "supports" if each.true > each.false else "refutes"
            for place, each in sorted(enumerate(odds), key=lambda pair: -max(pair[1]))
            if max(each) > 0.5
        }
        if min(true, false) > 0.5:
            return Judgement(true / (true + false), abs(true - false), stances, reason="The passages disagree.")
        # "Unknown" counts against the claim: splitting it evenly is what makes a model's guesses lean to "true".
        return Judgement(min(true, 1 - false), max(true, false), stances)

    def _passage_odds(self, claim: str, passage: Shown) -> Odds:
        words = (passage["title"], passage["text"], passage["context"], tuple(passage["references"]))
        odds = self._odds(claim, words)
        # Small models take a nearby value, or none at all, for agreement.
        if not numbers_in(claim) <= numbers_in(" ".join([*words[:3], *words[3]])):
            return odds._replace(true=min(odds.true, 0.49))
        return odds

    def _ask_odds(self, claim: str, words: tuple[str, str, str, tuple[str, ...]] | None) -> Odds:
        passages = [dict(zip(("title", "text", "context", "references"), words, strict=True))] if words else []
        return self._ask(
            (self._request(claim, shown[0] if shown else None), read_odds) for shown in ever_less(passages)
        )


def read_odds(reply: Reply) -> Odds:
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
