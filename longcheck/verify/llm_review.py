"""The LLM's second opinion: several claims to a request, over the excerpts that they share."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from pydantic import JsonValue

from longcheck.errors import CheckError
from longcheck.models.chat import Chat, ChatReply, ChatRequest
from longcheck.models.chat.prompts import Prompts
from longcheck.models.chat.protocol import CONTEXT_OVERFLOW
from longcheck.models.chat.replies import one_line, read_object, unreadable
from longcheck.records import Evidence
from longcheck.settings import Settings
from longcheck.text.urls import host_of
from longcheck.verify.llm_prompts import ask_within, excerpts_of, object_schema
from longcheck.verify.llm_rules import held_to_its_proof
from longcheck.verify.llm_stated import RawAssessment, assessment_in
from longcheck.verify.reasoner import Assessment, ReasonerInput

_CLAIMS_PER_REQUEST, _EXCERPTS_PER_CLAIM, _TOKENS_PER_CLAIM = 6, 3, 64
# One claim or passage can cause these, and should not take the others with it.
_FAULTS_OF_ONE = (CONTEXT_OVERFLOW, "model_reply", "model_refused")
_ENTRY: dict[str, JsonValue] = {
    "claim": {"type": "integer"},
    "passages": {"type": "array", "items": {"type": "integer"}},
    "label": {"type": "string", "enum": ["true", "false", "unknown"]},
    "confidence": {"type": "number"},
}
_SCHEMA = object_schema({"claims": {"type": "array", "items": object_schema(_ENTRY)}})


class LlmReviewer:
    def __init__(self, chat: Chat, settings: Settings) -> None:
        self._chat = chat
        self._settings = settings
        self._prompts = Prompts(settings.prompts)

    def assess(self, reasoner_inputs: Sequence[ReasonerInput]) -> list[Assessment | CheckError]:
        starts = range(0, len(reasoner_inputs), _CLAIMS_PER_REQUEST)
        groups = [reasoner_inputs[start : start + _CLAIMS_PER_REQUEST] for start in starts]
        outcomes: list[Assessment | CheckError] = []
        for group, outcome in zip(groups, self._chat.each(self._review, groups), strict=True):
            outcomes += [outcome] * len(group) if isinstance(outcome, CheckError) else outcome
        return outcomes

    def _review(self, group: Sequence[ReasonerInput]) -> list[Assessment | CheckError]:
        try:
            return [*self._ask(group)]
        except CheckError as error:
            if len(group) == 1 or error.code not in _FAULTS_OF_ONE:
                return [error] * len(group)
        half = len(group) // 2
        return self._review(group[:half]) + self._review(group[half:])

    def _ask(self, group: Sequence[ReasonerInput]) -> list[Assessment]:
        pages: dict[str, dict[str, Evidence]] = {}
        for asked in group:
            for excerpt in excerpts_of(asked.pool)[:_EXCERPTS_PER_CLAIM]:
                for each in excerpt:
                    # The model's own citations say what belongs together.
                    pages.setdefault(each.url, {}).setdefault(each.text, each.model_copy(update={"excerpt": 1}))
        shown: list[list[Evidence]] = []
        sources = []
        for page in pages.values():
            passages = [{"number": n, "text": each.quote} for n, each in enumerate(page.values(), len(shown) + 1)]
            shown += [[each] for each in page.values()]
            first = shown[-1][0]
            title = ", ".join(filter(None, [first.title, host_of(first.url), first.date]))
            sources.append({"title": one_line(title, 160), "passages": passages})
        messages = self._prompts.render("review", claims=[asked.claim for asked in group], sources=sources)
        request = ChatRequest(messages=messages, max_tokens=_TOKENS_PER_CLAIM * (len(group) + 1), json_schema=_SCHEMA)
        read = partial(_read, claims=len(group), shown=len(shown))
        said = ask_within(self._chat, self._settings.context_tokens, [(request, read)])
        rules = partial(held_to_its_proof, shown=shown, threshold=self._settings.threshold, knowledge=False)
        return list(map(rules, group, said))


def _read(reply: ChatReply, claims: int, shown: int) -> list[RawAssessment]:
    def meaning(fields: dict[str, Any]) -> list[RawAssessment]:
        listed = fields.get("claims")
        entries = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
        entries.sort(key=lambda each: str(each.get("claim")))
        if [str(each.get("claim")) for each in entries] != [str(number + 1) for number in range(claims)]:
            raise ValueError("not one entry for each claim")
        return [assessment_in(each, shown) for each in entries]

    if reply.cut_off:
        raise unreadable(reply, "end")
    return read_object(reply, "label for each claim", meaning)
