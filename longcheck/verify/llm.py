"""The LLM reasoner of the search loop."""

from collections.abc import Sequence
from dataclasses import replace

from longcheck.errors import CheckError
from longcheck.models.chat import Chat
from longcheck.models.chat.opening import wants_short_replies
from longcheck.models.chat.prompts import Prompts, as_written
from longcheck.records import Evidence
from longcheck.settings import Settings
from longcheck.verify.llm_prompts import (
    ask_within,
    correction_request,
    excerpts_of,
    query_request,
    read_line,
    read_query,
    show,
)
from longcheck.verify.llm_rules import held_to_its_proof, sound_correction
from longcheck.verify.llm_short import ShortJudge
from longcheck.verify.llm_stated import RawAssessment, StatedJudge
from longcheck.verify.reasoner import Assessment, ReasonerInput


class LlmReasoner:
    def __init__(self, chat: Chat, settings: Settings, *, knowledge: bool) -> None:
        """`knowledge` says whether the model's own knowledge may settle a claim."""
        self._chat = chat
        self._settings = settings
        self._knowledge = knowledge
        self._prompts = Prompts(settings.prompts)
        self._short = wants_short_replies(settings)
        self._judge = (
            ShortJudge(chat, self._prompts, settings.context_tokens, settings.threshold)
            if self._short
            else StatedJudge(chat, self._prompts, settings.context_tokens, knowledge=knowledge)
        )

    def assess(self, reasoner_inputs: Sequence[ReasonerInput]) -> list[Assessment | CheckError]:
        return self._chat.each(self._assess, reasoner_inputs)

    def _assess(self, reasoner_input: ReasonerInput) -> Assessment:
        said = self._judge.judge(reasoner_input)
        shown, threshold = excerpts_of(reasoner_input.pool), self._settings.threshold
        found = held_to_its_proof(reasoner_input, said, shown, threshold, knowledge=self._knowledge)
        if found.confidence < threshold:
            query = None if reasoner_input.final else as_written(self._query(reasoner_input, said))
            return replace(found, query=query, correction=None)
        refuting = [each for each in found.evidence if each.stance == "refutes" and found.p_true < 0.5]
        return (
            replace(found, correction=self._correction(reasoner_input.claim, refuting))
            if refuting and self._short
            else found
        )

    def _query(self, reasoner_input: ReasonerInput, said: RawAssessment) -> str:
        """The model's query. Where it wrote none, the claim itself is one."""
        if not self._short:
            return said.query or reasoner_input.claim
        request = query_request(self._prompts, reasoner_input.claim, reasoner_input.queries)
        try:
            return ask_within(self._chat, self._settings.context_tokens, [(request, read_query)])
        except CheckError as error:
            if error.code not in ("model_reply", "model_refused"):
                raise
            return reasoner_input.claim

    def _correction(self, claim: str, refuting: Sequence[Evidence]) -> str | None:
        request = correction_request(self._prompts, claim, show([refuting[:1]], extras=0)[0])
        try:
            correction = ask_within(self._chat, self._settings.context_tokens, [(request, read_line)])
        except CheckError:  # the verdict stands without it
            return None
        return sound_correction(claim, correction, refuting)
