"""The paper's assessment: the model reads the pool, and states its label and confidence in JSON."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from longcheck.errors import CheckError
from longcheck.models.chat import Chat, ChatReply
from longcheck.models.chat.prompts import Prompts
from longcheck.models.chat.replies import answer_of, label_of, read_object, share_of, text_of
from longcheck.records import Stance
from longcheck.verify.llm_prompts import (
    MAX_PASSAGES,
    MAX_QUERY_CHARACTERS,
    ask_within,
    assessment_request,
    ever_less,
    excerpts_of,
    show,
)
from longcheck.verify.reasoner import ReasonerInput

EXTRAS = 3
LEAST_LEAN = 0.51
TEXT_CHARACTERS = 1000

_KEY_AND_VALUE = re.compile(r"^\W*(label|confidence|passages|reason|query|correction)\W*?[:：][\s*]*(.+)$", re.I | re.M)
_WHOLE_CITATION = re.compile(r'"passages"\s*:\s*\[[^\]]*\]', re.I)


@dataclass(frozen=True, slots=True)
class RawAssessment:
    """What the model says, before the rules on proof are applied."""

    p_true: float
    confidence: float
    stances: dict[int, Stance] = field(default_factory=dict)
    """By place among what it was shown, the deciding one first."""
    query: str | None = None
    reason: str | None = None
    correction: str | None = None


class StatedJudge:
    def __init__(self, chat: Chat, prompts: Prompts, context_tokens: int, *, knowledge: bool) -> None:
        self._ask = partial(ask_within, chat, context_tokens)
        self._request = partial(assessment_request, prompts, knowledge=knowledge)

    def judge(self, reasoner_input: ReasonerInput) -> RawAssessment:
        passages = show(excerpts_of(reasoner_input.pool)[:MAX_PASSAGES], extras=EXTRAS)
        return self._ask(
            (self._request(reasoner_input, shown), partial(read_assessment, shown=len(shown)))
            for shown in ever_less(passages)
        )


def read_assessment(reply: ChatReply, shown: int) -> RawAssessment:
    """Read a reply to a prompt that showed this many passages."""
    assessment = _read_fields(reply, shown)
    # Read as citing nothing, a reply that broke off would pass for the model's own knowledge.
    if reply.cut_off and shown and not assessment.stances and not _WHOLE_CITATION.search(answer_of(reply.text)):
        raise CheckError("model_reply", "the model's reply was cut off before it named its passages")
    return assessment


def _read_fields(reply: ChatReply, shown: int) -> RawAssessment:
    try:
        return read_object(reply, "label and confidence", partial(assessment_in, shown=shown))
    except CheckError:
        # Models that ignore the request for JSON mostly write the same keys, a line each.
        lines = _KEY_AND_VALUE.findall(answer_of(reply.text))
        fields = {key.lower(): value.strip(' ",*') for key, value in lines}
        if len(fields) == len(lines) and not reply.cut_off and "{" not in reply.text:
            with suppress(ValueError):
                return assessment_in(fields, shown)
        raise


def assessment_in(fields: dict[str, Any], shown: int) -> RawAssessment:
    query, reason = text_of(fields.get("query"), MAX_QUERY_CHARACTERS), text_of(fields.get("reason"), TEXT_CHARACTERS)
    stated, said = fields.get("confidence"), fields.get("label", fields.get("verdict"))
    label = None if said is None and query else label_of(said)
    if label is None:
        return RawAssessment(p_true=1 - LEAST_LEAN, confidence=0.0, query=query, reason=reason)
    # Asking for a search is a plain way to say "unsure".
    confidence = 0.0 if stated is None and query else share_of(stated)
    named = _numbers(fields.get("passages", fields.get("evidence")))
    cited = [number - 1 for number in named if 1 <= number <= shown]
    if named and not cited:
        confidence, reason = 0.0, "The model cited a passage that it was not shown."
    lean = max(confidence, LEAST_LEAN)
    return RawAssessment(
        p_true=lean if label else 1 - lean,
        confidence=confidence,
        stances=dict.fromkeys(cited, "supports" if label else "refutes"),
        query=query,
        reason=reason,
        correction=text_of(fields.get("correction"), TEXT_CHARACTERS),
    )


def _numbers(value: object) -> Sequence[int]:
    """Passage numbers, written as [1, 3], ["1"], 2, "passage 2" or {"number": 2}. Digits in a quotation are none."""
    items = value if isinstance(value, list) else re.split(r"[,，、\]]|\band\b", str(value or ""))
    items = [item.get("number") if isinstance(item, dict) else item for item in items]
    found = (re.fullmatch(r"[\s\[#\"]*(?:passages? ?)?(-?\d{1,6})[\s\]\"]*", str(item), re.I) for item in items)
    return [int(number[1]) for number in found if number]
