"""The rules that hold whatever the model says."""

from collections.abc import Sequence
from dataclasses import replace

from longcheck.evidence.guards import allowed_stances, values_allow_support
from longcheck.evidence.quotes import marks_of
from longcheck.models.chat.prompts import as_written
from longcheck.records import Evidence, Passage
from longcheck.text.numbers import numbers_in
from longcheck.text.values import compare_values, working_for
from longcheck.verify.llm_stated import LEAST_LEAN, RawAssessment
from longcheck.verify.reasoner import Assessment, ReasonerInput


def held_to_its_proof(
    asked: ReasonerInput, said: RawAssessment, shown: Sequence[Sequence[Evidence]], threshold: float, *, knowledge: bool
) -> Assessment:
    """`shown` is what the model could cite. `knowledge` says whether it may do without."""
    claim = asked.claim
    # The reader's own quotes have marks, and lead.
    cited = {
        (each.url, each.text): each.model_copy(update={"stance": stance, "marks": marks_of(claim, each.text)})
        for place, stance in said.stances.items()
        for each in sorted(shown[place], key=lambda each: not each.marks)
    }
    # The encoders' stance is not the model's proof.
    others = [each for each in asked.pool.evidence if (each.url, each.text) not in cited]
    proof = [each for each in cited.values() if each.stance == ("supports" if said.p_true >= 0.5 else "refutes")]
    if said.confidence >= threshold and (objection := _objection(claim, said, proof, knowledge)):
        lean = min(said.p_true, 1 - LEAST_LEAN) if proof else said.p_true
        said = replace(said, p_true=lean, confidence=0.0, reason=objection)
    return Assessment(
        engine="llm",
        p_true=said.p_true,
        confidence=said.confidence,
        evidence=(*cited.values(), *(each.model_copy(update={"stance": "neutral"}) for each in others)),
        reason=said.reason and as_written(said.reason),
        correction=sound_correction(claim, said.correction, proof) if said.p_true < 0.5 else None,
    )


def sound_correction(claim: str, correction: str | None, refuting: Sequence[Evidence]) -> str | None:
    """Only one that changes something, and whose numbers all come from the claim or the evidence."""
    if not correction or not refuting or (correction := as_written(correction)).rstrip(".。") == claim.rstrip(".。"):
        return None
    sources = " ".join([claim, *(f"{item.text} {item.context}" for item in refuting)])
    return correction if numbers_in(correction) <= numbers_in(sources) else None


def _objection(claim: str, said: RawAssessment, proof: Sequence[Evidence], knowledge: bool) -> str | None:
    if not proof:
        return None if knowledge else "The model cited no passage for its answer."
    texts = [f"{proof[0].title}.", *(each.quote for each in proof)]
    whole = Passage("\n".join(texts), proof[0].url, date=proof[0].date)
    working = working_for(claim, texts)
    allowed = allowed_stances(
        claim, whole, compare_values(claim, f"{whole.text} {working.statement if working else ''}")
    )
    holds = allowed.may_support and values_allow_support(claim, texts) if said.p_true >= 0.5 else allowed.may_refute
    return None if holds else "The passages that the model cited do not settle the claim's numbers or dates."
