"""The LLM reasoner, and the rules that hold whatever the model says."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from longcheck.errors import CheckError
from longcheck.models.chat import Chat
from longcheck.models.chat.opening import wants_short_replies
from longcheck.models.chat.prompts import Prompts, as_written
from longcheck.records import Evidence, Stance
from longcheck.settings import Settings
from longcheck.text.numbers import numbers_in
from longcheck.verify.llm_prompts import ask_within, correction_request, query_request, read_line, read_query, show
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
        if not said.stances and not self._knowledge and said.confidence >= self._settings.threshold:
            said = replace(said, confidence=0.0, reason="The model cited no passage for its answer.")
        evidence = _as_read(reasoner_input.pool.evidence, said)
        confident = said.confidence >= self._settings.threshold
        refuting = [item for item in evidence if item.stance == "refutes"] if confident and said.p_true < 0.5 else []
        return Assessment(
            p_true=said.p_true,
            confidence=said.confidence,
            evidence=evidence,
            query=None if confident or reasoner_input.final else as_written(self._query(reasoner_input, said)),
            reason=said.reason and as_written(said.reason),
            correction=self._correction(reasoner_input.claim, said, refuting) if refuting else None,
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

    def _correction(self, claim: str, said: RawAssessment, refuting: Sequence[Evidence]) -> str | None:
        """Only one that changes something, and whose numbers all come from the claim or the evidence."""
        correction = said.correction
        if self._short:
            request = correction_request(self._prompts, claim, show(refuting[:1], extras=0)[0])
            with suppress(CheckError):  # the verdict stands without it
                correction = ask_within(self._chat, self._settings.context_tokens, [(request, read_line)])
        correction = correction and as_written(correction)
        sources = " ".join([claim, *(f"{item.text} {item.context}" for item in refuting)])
        if (
            correction
            and correction.rstrip(".。") != claim.rstrip(".。")
            and numbers_in(correction) <= numbers_in(sources)
        ):
            return correction
        return None


def _as_read(pool: Sequence[Evidence], said: RawAssessment) -> tuple[Evidence, ...]:
    """The cited passages first. The others become neutral: the encoders' stance is not the model's proof."""
    stances: dict[int, Stance] = said.stances | {
        place: "neutral" for place in range(len(pool)) if place not in said.stances
    }
    return tuple(pool[place].model_copy(update={"stance": stance}) for place, stance in stances.items())
