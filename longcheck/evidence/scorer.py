"""Claims and their passages in, each claim's new pool out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from longcheck.evidence.builder import Builder, links_of
from longcheck.evidence.candidates import Candidates
from longcheck.evidence.hits import CitedPages, Hits
from longcheck.evidence.nodes import ClaimGraph
from longcheck.evidence.pool import Pool
from longcheck.evidence.pooling import pool_of
from longcheck.evidence.ranking import rank
from longcheck.evidence.readout import GraphScore, Readout
from longcheck.evidence.unranked import pool_by_words
from longcheck.records import Passage

# Below this relevance a passage's links are not worth a request.
_WORTH_FOLLOWING = 2.0


@dataclass(frozen=True, slots=True)
class Ranking:
    """Several claims' excerpts, chosen and not yet read."""

    pools: tuple[Pool, ...]
    """Each claim's pool so far, with its new candidates."""
    links: dict[tuple[str, Passage], list[str]]
    """The cited pages that scoring would like to see, under the keys of CitedPages."""


class EvidenceScorer:
    """It changes no argument and fetches nothing. Ranking is a step of its own, since it tells what to fetch."""

    def __init__(
        self, builder: Builder, readout: Readout, *, can_read: Callable[[str], bool], use_filter: bool, shortlist: int
    ) -> None:
        self._builder = builder
        self._readout = readout
        self._can_read = can_read
        self._shortlist = shortlist
        self._cut_off = readout.calibrations.web.cut_off if use_filter else 0.0

    def rank(self, found: Sequence[Hits]) -> Ranking:
        pools = tuple(
            replace(hits.pool, candidates=rank(self._builder, hits, self._shortlist))
            if self._can_read(hits.claim)
            else pool_by_words(hits, self._builder.authority)
            for hits in found
        )
        links = {
            (each.claim, selection.lead): list(urls)
            for each in (pool.candidates for pool in pools)
            for selection in each.selections
            if selection.excerpt not in each.nodes
            and each.relevance[selection.lead] >= _WORTH_FOLLOWING
            and (urls := links_of(selection.lead))
        }
        return Ranking(pools, links)

    def score(self, ranking: Ranking, cited: CitedPages) -> list[Pool]:
        """A new pool for each claim, in order. A link whose page is not in `cited` is known by its label alone."""
        claims = read_excerpts(self._builder, [pool.candidates for pool in ranking.pools], cited)
        graphs = {each: graph_of(each) for each in claims if each.selections}
        scores = dict(zip(graphs, self._readout.score([*graphs.values()]), strict=True))
        return [
            replace(self._pool(graphs[each], scores[each]) if each.selections else pool, candidates=each)
            for each, pool in zip(claims, ranking.pools, strict=True)
        ]

    def _pool(self, graph: ClaimGraph, score: GraphScore) -> Pool:
        """Of the nodes that have enough quality."""
        calibration = self._readout.calibrations.of(own=graph.is_own)
        kept = [node for node, each in zip(graph.nodes, score.nodes, strict=True) if each.quality >= self._cut_off]
        if not kept:
            return Pool(p_true=calibration.p_true(0, 0, 0))
        if len(kept) < len(graph.nodes):
            graph = ClaimGraph(tuple(kept))
            calibration = self._readout.calibrations.of(own=graph.is_own)
            (score,) = self._readout.score([graph])
        return pool_of(graph, score, calibration)


def read_excerpts(builder: Builder, ranked: Sequence[Candidates], cited: CitedPages) -> list[Candidates]:
    """Copies of the candidates, with a node for every chosen excerpt."""
    claims = [each.copy_for(each.claim) for each in ranked]
    unread = [(each, chosen) for each in claims for chosen in each.selections if chosen.excerpt not in each.nodes]
    results = builder.read([(each.claim, chosen) for each, chosen in unread])
    for (each, chosen), nli in zip(unread, results, strict=True):
        pages = cited.get((each.claim, chosen.lead), {})
        each.nodes[chosen.excerpt] = builder.node(each.claim, chosen, nli, each.relevance[chosen.lead], pages)
    return claims


def graph_of(candidates: Candidates) -> ClaimGraph:
    return ClaimGraph(tuple(candidates.nodes[each.excerpt] for each in candidates.selections))
