"""From a scored graph to the pool that reasoners and readers see."""

from longcheck.evidence.nodes import ClaimGraph, EvidenceNode
from longcheck.evidence.pool import Pool
from longcheck.evidence.readout import GraphScore, NodeScore
from longcheck.graph.weights import Calibration
from longcheck.records import Difference, Evidence, Passage, Reference, Span, Stance
from longcheck.text.terms import located_terms, terms
from longcheck.text.values import compare_values

_STANCES: tuple[Stance, ...] = ("supports", "neutral", "refutes")
_OUTRIGHT = 0.9
# With this share of another's quality a passage is its peer: a forum is none to a ministry.
_PEER = 0.85


def pool_of(claim: str, graph: ClaimGraph, score: GraphScore, calibration: Calibration) -> Pool:
    supported = score.supported if graph.may_support else 0.0
    refuted = score.refuted if graph.may_refute else 0.0
    stances = [_stance(node, scored) for node, scored in zip(graph.nodes, score.nodes, strict=True)]
    if max(supported, refuted) > 0.5:
        side = 0 if supported > refuted else 2
        if _is_disputed(graph, score, stances, side):
            supported = refuted = 0.5
        elif _STANCES[side] not in stances:
            for at in _jointly_deciding(claim, graph, score, side):
                stances[at] = _STANCES[side]
    evidence = [_evidence(claim, *parts) for parts in zip(graph.nodes, score.nodes, stances, strict=True)]
    differences = [(node.passage.text, difference) for node in graph.nodes if (difference := _difference(node))]
    return Pool(
        evidence=tuple(sorted(evidence, key=lambda each: -each.quality)),
        supported=supported,
        refuted=refuted,
        p_true=calibration.p_true(supported, refuted, graph.lean),
        differences=tuple(differences),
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
        marks=_marks(claim, passage.text),
        snippet=passage.snippet,
    )


def _allowed(node: EvidenceNode) -> tuple[bool, bool, bool]:
    return node.allowed.may_support, True, node.allowed.may_refute


def _stance(node: EvidenceNode, scored: NodeScore) -> Stance:
    side = max(range(len(_STANCES)), key=scored.stances.__getitem__)
    return _STANCES[side] if _allowed(node)[side] else "neutral"


def _is_disputed(graph: ClaimGraph, score: GraphScore, stances: list[Stance], side: int) -> bool:
    """Whether a peer of the deciding passage says the opposite outright. The network met few such pools in training."""
    deciding = [each.quality for each, stance in zip(score.nodes, stances, strict=True) if stance == _STANCES[side]]
    opposite = 2 - side
    return any(
        stance == _STANCES[opposite]
        and node.nli.stances[opposite] >= _OUTRIGHT
        and each.quality >= _PEER * max(deciding, default=0.0)
        for node, each, stance in zip(graph.nodes, score.nodes, stances, strict=True)
    )


def _jointly_deciding(claim: str, graph: ClaimGraph, score: GraphScore, side: int) -> list[int]:
    """No passage decides alone, so name the one that leans furthest, and for support those that add to it."""
    able = [at for at, node in enumerate(graph.nodes) if _allowed(node)[side]]
    best, *others = sorted(able, key=lambda at: -score.nodes[at].stances[side])
    chosen, missing = [best], set(terms(claim)) - set(terms(graph.nodes[best].passage.text))
    for at in others if side == 0 else ():
        if adds := missing & set(terms(graph.nodes[at].passage.text)):
            chosen.append(at)
            missing -= adds
    return chosen


def _evidence(claim: str, node: EvidenceNode, scored: NodeScore, stance: Stance) -> Evidence:
    references = tuple(
        Reference(url=each.url, text=each.text, read=each.read, attention=_rounded(attention))
        for each, attention in zip(node.references, scored.reference_attention, strict=True)
    )
    attention = {"attention": _rounded(scored.share), "context_attention": _rounded(scored.context_attention)}
    return plain_evidence(claim, node.passage, scored.quality, stance).model_copy(
        update={"references": references, **attention}
    )


def _difference(node: EvidenceNode) -> Difference | None:
    """A value that rivals several of the claim's corrects the one in the most similar words, or on a tie none."""
    rivalled = [each for each in node.comparisons if each.rival]
    for each in sorted(rivalled, key=lambda each: each.outcome != "differs"):
        others = [other for other in rivalled if other.rival == each.rival and other.claimed.text != each.claimed.text]
        if each.rival and all(other.likeness < each.likeness for other in others):
            return Difference(claimed=each.claimed.text, found=each.rival.text)
    return None


def _marks(claim: str, text: str) -> tuple[Span, ...]:
    """The claim's words and the values that answer to its own, with neighbours joined into phrases."""
    wanted = set(terms(claim))
    spans = [span for term, span in located_terms(text) if term in wanted]
    spans += [value.span for each in compare_values(claim, text) if (value := each.found)]
    marks: list[Span] = []
    for start, end in sorted(spans):
        if marks and start <= marks[-1][1] + 1:
            marks[-1] = (marks[-1][0], max(end, marks[-1][1]))
        else:
            marks.append((start, end))
    return tuple(marks)


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
