"""One pass over a claim and an excerpt: the stance, the words that are not borne out, and the passages to quote."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from longcheck.evidence.excerpts import Excerpt
from longcheck.evidence.premises import Premise, premise_of
from longcheck.models.encoders import PairEncoder, PairOutput
from longcheck.records import Span
from longcheck.text.terms import located_terms, terms, written_words


@dataclass(frozen=True, slots=True)
class NliResult:
    premise: str
    stances: Tensor
    """The probabilities of entailment, neutral and contradiction."""
    vector: Tensor
    doubts: tuple[tuple[Span, float], ...]
    """The claim's words, each with the probability that it is not borne out."""
    needs: tuple[float, ...]
    """For each passage, the probability that the proof needs it."""
    working: str | None = None


def read(encoder: PairEncoder, pairs: Sequence[tuple[str, Excerpt]]) -> list[NliResult]:
    premises = [premise_of(claim, excerpt) for claim, excerpt in pairs]
    outputs = encoder.encode([(premise.text, claim) for premise, (claim, _) in zip(premises, pairs, strict=True)])
    return list(map(_result, (claim for claim, _ in pairs), premises, outputs))


def _result(claim: str, premise: Premise, output: PairOutput) -> NliResult:
    stances = output.logits.softmax(-1)
    if output.tokens is None:
        # Without the adapter's heads, a word is in doubt if the premise lacks it.
        known = set(terms(premise.text))
        doubts = [(span, float(term not in known)) for term, span in located_terms(claim)]
        needs = [0.0] * len(premise.spans)
    else:
        in_premise, in_claim = (output.tokens[output.tokens[:, 0] == side, 1:] for side in (0, 1))
        doubts = [(span, _probability(in_claim, span)) for span in written_words(claim)]
        needs = [_probability(in_premise, span) for span in premise.spans]
    working = premise.working
    needs = [1.0 if working and at in working.passages else need for at, need in enumerate(needs)]
    shown = working.text if working else None
    return NliResult(premise.text, stances, output.vector, tuple(doubts), tuple(needs), shown)


def _probability(tokens: Tensor, span: Span) -> float:
    """From the mean logit of the tokens (start, end, logit) in a span; 0 if truncation took them all."""
    logits = tokens[(tokens[:, 0] < span[1]) & (span[0] < tokens[:, 1]), 2]
    return logits.mean().sigmoid().item() if len(logits) else 0.0
