"""The reasoner that needs no LLM: the graph's readout decides, and queries are made from the claim's own words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from longcheck.errors import CheckError
from longcheck.records import EngineName, Evidence
from longcheck.text.terms import located_terms, terms
from longcheck.text.values import values_in
from longcheck.verify.reasoner import Assessment, ReasonerInput

_SNIPPETS = "A page could not be opened, so only the search engine's excerpt of it was read."


@dataclass(frozen=True)
class EmbeddedReasoner:
    engine: EngineName = "embedded"

    def assess(self, reasoner_inputs: Sequence[ReasonerInput]) -> list[Assessment | CheckError]:
        return [_assess(reasoner_input, self.engine) for reasoner_input in reasoner_inputs]


def _assess(reasoner_input: ReasonerInput, engine: EngineName) -> Assessment:
    pool = reasoner_input.pool
    leaning = "supports" if pool.supported >= pool.refuted else "refutes"
    differing = dict(pool.differences) if leaning == "refutes" else {}
    has_snippets = any(each.snippet for each in pool.evidence)

    def place(each: Evidence) -> tuple[bool, ...]:
        return each.stance != leaning, each.stance == "neutral", each.text not in differing

    return Assessment(
        engine=engine,
        p_true=pool.p_true,
        confidence=max(pool.supported, pool.refuted),
        evidence=tuple(sorted(pool.evidence, key=place)),
        unsupported=pool.unsupported,
        reason=_SNIPPETS if has_snippets else None,
        query=next(
            (query for query in _queries(reasoner_input) if query and query not in reasoner_input.queries), None
        ),
    )


def _queries(reasoner_input: ReasonerInput) -> Iterator[str]:
    claim = reasoner_input.claim
    words = [(term, claim[start:end], start) for term, (start, end) in located_terms(claim)]
    yield claim
    pool = reasoner_input.pool
    doubted = {term for start, end in pool.unsupported for term in terms(claim[start:end])}
    known = set(terms(" ".join(f"{each.title} {each.text}" for each in pool.evidence)))
    unsupported = doubted or {term for term, _, _ in words} - known
    values = [range(*value.span) for value in values_in(claim)]
    subject = _first_name(words)

    def query(wanted: set[str]) -> str:
        return (
            " ".join(dict.fromkeys(word for term, word, _ in words if term in wanted | subject))
            if wanted - subject
            else ""
        )

    in_doubt = {
        term
        for term, word, start in words
        if term in unsupported and (word[0].isupper() or any(start in span for span in values))
    }
    if len(reasoner_input.queries) < 2:
        yield query(unsupported)
    # A wrong number or name leads away from the page that has the right one.
    if in_doubt - subject:
        yield query({term for term, _, _ in words} - in_doubt)


def _first_name(words: Sequence[tuple[str, str, int]]) -> set[str]:
    """The terms of the first run of capitalised words, which is mostly what the claim is about."""
    name: set[str] = set()
    for term, word, _ in words:
        if word[0].isupper():
            name.add(term)
        elif name:
            break
    return name
