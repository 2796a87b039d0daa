"""Claims and their passages in, each claim's new pool out."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from longcheck.evidence.builder import Builder, read_together
from longcheck.evidence.candidates import Candidates
from longcheck.evidence.features import may_dispute
from longcheck.evidence.hits import CitedPages, Hits
from longcheck.evidence.nodes import ClaimGraph, EvidenceNode
from longcheck.evidence.pool import Pool
from longcheck.evidence.pooling import pool_of
from longcheck.evidence.ranking import ANSWERS, BEST, links_to_follow, rank, unread
from longcheck.evidence.readout import Readout
from longcheck.evidence.unranked import pool_by_words
from longcheck.records import Passage

_PLAIN = 0.9

_Group = tuple[Candidates, list[EvidenceNode]]
_Pools = dict[Candidates, Pool]


@dataclass(frozen=True, slots=True)
class Ranking:
    """Several claims' passages, ranked and not yet read."""

    pools: tuple[Pool, ...]
    """Each claim's pool so far, with its new candidates."""
    links: dict[tuple[str, Passage], list[str]]
    """The cited pages that scoring would like to see, under the keys of CitedPages, the most wanted first."""


class EvidenceScorer:
    """It changes no argument and fetches nothing. Ranking is a step of its own, since it tells what to fetch."""

    def __init__(
        self,
        builder: Builder,
        readout: Readout,
        *,
        can_read: Callable[[str], bool],
        use_filter: bool,
        threshold: float,
        shortlist: int,
        shortcuts: bool = True,
    ) -> None:
        """Without `shortcuts` it never stops at fewer passages, and leaves none out of the joint premise."""
        self._builder = builder
        self._readout = readout
        self._can_read = can_read
        self._plain = max(_PLAIN, threshold) if shortcuts else math.inf
        self._threshold = threshold if shortcuts else math.inf
        self._shortlist = shortlist
        self._shortcuts = shortcuts
        self._cut_off = readout.calibration.cut_off if use_filter else 0.0

    def rank(self, found: Sequence[Hits]) -> Ranking:
        readable = {at: hits for at, hits in enumerate(found) if self._can_read(hits.claim)}
        ranked = dict(zip(readable, rank(self._builder, list(readable.values()), self._shortlist), strict=True))
        pools = tuple(
            replace(hits.pool, candidates=ranked[at]) if at in ranked else pool_by_words(hits, self._builder.authority)
            for at, hits in enumerate(found)
        )
        # In the order in which `score` reads them. A second passage with links worth following is always read.
        wanted = [links_to_follow(each, 1) for each in ranked.values() if not each.nodes]
        wanted += [
            links_to_follow(ranked[at], BEST) for at in ranked if not self._is_plainly_supported(ranked[at], pools[at])
        ]
        return Ranking(pools, {key: urls for links in wanted for key, urls in links.items()})

    def score(self, ranking: Ranking, cited: CitedPages) -> list[Pool]:
        """A new pool for each claim, in order. A link whose page is not in `cited` is known by its label alone."""
        pools = {pool.candidates.copy_for(pool.candidates.claim): pool for pool in ranking.pools}
        readable = [each for each in pools if self._can_read(each.claim)]
        # An easy claim needs one passage.
        first = add_nodes(self._builder, [each for each in readable if not each.nodes], 1, cited)
        pools |= self._pools(first, [_read_apart(each.nodes.values()) for each in first])
        doubtful = [each for each in readable if not self._is_plainly_supported(each, pools[each])]
        grown = add_nodes(self._builder, doubtful, BEST, cited)
        groups, filtered = self._filtered([each for each in doubtful if each in first or each in grown])
        pools |= filtered
        # The joint premise is the longest text of all. A refutation needs it more: it can clear a false alarm.
        groups = [group for group in groups if not self._is_settled(pools[group[0]])]
        pools |= self._pools([each for each, _ in groups], build_graphs(self._builder, groups, trim=self._shortcuts))
        return [replace(pool, candidates=candidates) for candidates, pool in pools.items()]

    def _is_settled(self, pool: Pool) -> bool:
        return pool.supported >= self._threshold or pool.refuted >= self._plain

    def _pools(self, claims: Sequence[Candidates], graphs: Sequence[ClaimGraph]) -> _Pools:
        return {
            each: pool_of(each.claim, graph, score, self._readout.calibration)
            for each, graph, score in zip(claims, graphs, self._readout.score(graphs), strict=True)
        }

    def _is_plainly_supported(self, candidates: Candidates, pool: Pool) -> bool:
        """By its one best passage, with no other that speaks to the claim, gives another value or turns it around."""
        if len(candidates.nodes) != 1 or pool.supported < self._plain or pool.evidence[0].quality < self._cut_off:
            return False
        return not any(
            candidates.relevance[passage] >= ANSWERS or may_dispute(candidates.claim, passage.text)
            for passage in candidates.ranked()[1:BEST]
        )

    def _filtered(self, claims: Sequence[Candidates]) -> tuple[list[_Group], _Pools]:
        """Each claim's nodes of enough quality, and the pool made of those, which is empty if it has none."""
        graphs = [_read_apart(each.nodes.values()) for each in claims]
        groups, pools, thinned = [], {}, {}
        for each, graph, score in zip(claims, graphs, self._readout.score(graphs), strict=True):
            scored = zip(graph.nodes, score.nodes, strict=True)
            nodes = [node for node, merit in scored if merit.quality >= self._cut_off]
            if not nodes:
                pools[each] = Pool()
                continue
            groups.append((each, nodes))
            if len(nodes) == len(graph.nodes):
                pools[each] = pool_of(each.claim, graph, score, self._readout.calibration)
            else:
                thinned[each] = _read_apart(nodes)
        return groups, pools | self._pools(list(thinned), list(thinned.values()))


def add_nodes(builder: Builder, claims: Sequence[Candidates], best: int, cited: CitedPages) -> list[Candidates]:
    """Add a node for each claim's best passages. Gives the claims that gained one."""
    chosen = [(each, passage) for each in claims for passage in unread(each, best)]
    nodes = builder.nodes([(each.claim, passage, each.relevance[passage]) for each, passage in chosen], cited)
    for (each, passage), node in zip(chosen, nodes, strict=True):
        each.nodes[passage] = node
    return list(dict.fromkeys(each for each, _ in chosen))


def build_graphs(builder: Builder, groups: Sequence[_Group], *, trim: bool = True) -> list[ClaimGraph]:
    """Join each group of nodes into a graph, reading its best passages together unless that is already done."""
    members = [read_together(nodes, each.answers, trim=trim) for each, nodes in groups]
    keys = [tuple(node.passage for node in nodes) for nodes in members]
    missing = [at for at, (each, _) in enumerate(groups) if keys[at] not in each.joint_results]
    results = builder.together([(groups[at][0].claim, members[at]) for at in missing])
    for at, result in zip(missing, results, strict=True):
        groups[at][0].joint_results[keys[at]] = result
    return [ClaimGraph(tuple(nodes), each.joint_results[key]) for (each, nodes), key in zip(groups, keys, strict=True)]


def _read_apart(found: Iterable[EvidenceNode]) -> ClaimGraph:
    """The first passage's result stands in for the joint one, which has no part in a passage's quality."""
    nodes = tuple(found)
    return ClaimGraph(nodes, nodes[0].nli)
