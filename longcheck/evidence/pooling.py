"""From a scored graph to the pool that reasoners and readers see."""

from collections.abc import Iterator, Sequence
from itertools import count

from longcheck.evidence.corrections import correction_in
from longcheck.evidence.nodes import ClaimGraph, EvidenceNode
from longcheck.evidence.pool import Pool
from longcheck.evidence.quotes import doubted_words, marks_of, quotes_of
from longcheck.evidence.readout import GraphScore, NodeScore
from longcheck.graph.weights import Calibration
from longcheck.records import Difference, Evidence, Passage, Reference, Stance

_STANCES: tuple[Stance, ...] = ("supports", "neutral", "refutes")
_OUTRIGHT = 0.8
# With this share of another's quality a source is its peer: a forum is none to a ministry.
_PEER = 0.85


def pool_of(graph: ClaimGraph, score: GraphScore, calibration: Calibration) -> Pool:
    supported = score.supported if graph.may_support else 0.0
    refuted = score.refuted if graph.may_refute else 0.0
    stances = [_stance(node, scored) for node, scored in zip(graph.nodes, score.nodes, strict=True)]
    side = 0 if supported > refuted else 2
    able = [at for at, node in enumerate(graph.nodes) if _allowed(node)[side]] or range(len(graph.nodes))
    deciding = max(able, key=lambda at: score.nodes[at].stances[side])
    if max(supported, refuted) > 0.5:
        stances[deciding] = _STANCES[side]
    is_disputed = _is_disputed(graph, score, stances, side)
    if is_disputed:
        supported = refuted = 0.5
    # Where sources were also read apart, each passage keeps the stance of its own source.
    evidence: dict[tuple[str, str], Evidence] = {}
    for number, (node, scored, stance) in enumerate(zip(graph.nodes, score.nodes, stances, strict=True), start=1):
        for each in _evidence(node, scored, stance, number):
            if each.stance != "neutral" or (each.url, each.text) not in evidence:
                evidence[each.url, each.text] = each
    nearest = max(graph.nodes, key=lambda node: node.nli.stances[0].item())
    return Pool(
        evidence=tuple(sorted(evidence.values(), key=lambda each: -each.quality)),
        excerpts=tuple(map(_as_read, graph.nodes, score.nodes, count(1))),
        supported=supported,
        refuted=refuted,
        p_true=calibration.p_true(supported, refuted, graph.lean),
        differences=_corrections(graph, stances),
        working=graph.nodes[deciding].nli.working if supported > 0.5 else None,
        unsupported=() if is_disputed else doubted_words(graph.nodes[deciding] if refuted > 0.5 else nearest),
    )


def plain_evidence(claim: str, passage: Passage, quality: float, stance: Stance = "neutral") -> Evidence:
    return Evidence(
        text=passage.text,
        url=passage.url,
        title=passage.title,
        date=passage.date,
        stance=stance,
        quality=round(quality, 4),
        context=" ".join(filter(None, (passage.before, passage.text, passage.after))),
        marks=marks_of(claim, passage.text),
        snippet=passage.snippet,
        headers=passage.headers,
    )


def _allowed(node: EvidenceNode) -> tuple[bool, bool, bool]:
    return node.allowed.may_support, True, node.allowed.may_refute


def _stance(node: EvidenceNode, scored: NodeScore) -> Stance:
    side = max(range(len(_STANCES)), key=scored.stances.__getitem__)
    return _STANCES[side] if _allowed(node)[side] else "neutral"


def _is_disputed(graph: ClaimGraph, score: GraphScore, stances: Sequence[Stance], side: int) -> bool:
    """Whether sources say the opposite outright, with as much weight as those that decide.

    On the web the weights add up, so one stray page cannot stand against three. Each of the user's own counts in full.
    """
    nodes = list(zip(graph.nodes, score.nodes, stances, strict=True))
    deciding = [scored.quality for _, scored, stance in nodes if stance == _STANCES[side]]
    opposed = [
        scored.quality
        for node, scored, stance in nodes
        if stance == _STANCES[2 - side] and node.nli.stances[2 - side] >= _OUTRIGHT
    ]
    weight = max if graph.is_own else sum
    return bool(deciding and opposed) and weight(opposed) >= _PEER * weight(deciding)


def _evidence(node: EvidenceNode, scored: NodeScore, stance: Stance, number: int) -> Iterator[Evidence]:
    """The excerpt's quotes share its attention. Its lead carries the context and references, quoted or not."""
    quotes = quotes_of(node, whole_claim=stance != "refutes")
    references = tuple(
        Reference(url=each.url, text=each.text, read=each.read, attention=_rounded(attention))
        for each, attention in zip(node.references, scored.reference_attention, strict=True)
    )
    of_the_lead = {"references": references, "context_attention": _rounded(scored.context_attention)}
    shown = list(dict.fromkeys([*quotes, node.lead]))
    for passage in shown:
        plain = plain_evidence(node.claim, passage, scored.quality, stance if passage in quotes else "neutral")
        details = {"excerpt": number, "attention": _rounded(scored.share and scored.share / len(shown))}
        yield plain.model_copy(update=details | (of_the_lead if passage == node.lead else {}))


def _as_read(node: EvidenceNode, scored: NodeScore, number: int) -> tuple[Evidence, ...]:
    """Without marks, which take time, and which only a quote needs."""
    return tuple(
        plain_evidence("", each, scored.quality).model_copy(update={"excerpt": number}) for each in node.excerpt
    )


def _corrections(graph: ClaimGraph, stances: Sequence[Stance]) -> tuple[tuple[str, Difference], ...]:
    """None if the sources offer different ones. An LLM may refute where the reader does not."""
    against = [node for node, stance in zip(graph.nodes, stances, strict=True) if stance == "refutes"] or graph.nodes
    found = {each[0].text: each[1] for node in against if (each := correction_in(node))}
    return tuple(found.items()) if len(set(found.values())) == 1 else ()


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
