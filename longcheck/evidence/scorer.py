"""The graph stage as a whole: new passages in, each claim's pool brought up to date."""

from collections.abc import Iterable, Sequence

from longcheck.evidence.builder import Builder, CitedPages, read_together
from longcheck.evidence.candidates import Candidates, Find
from longcheck.evidence.features import may_dispute
from longcheck.evidence.nodes import ClaimGraph, EvidenceNode
from longcheck.evidence.pool import Pool
from longcheck.evidence.pooling import pool_of
from longcheck.evidence.readout import Readout

BEST = 3
"""How many of a claim's most relevant passages the NLI model reads."""
SHORTLIST, QUICK_SHORTLIST = 12, 8
"""How many passages the reranker reads. The embedded engine's time goes on that; an LLM's does not."""
_SHORTLIST_OF_A_FOLLOW_UP = 4
# The reranker's logit from which a passage is taken to answer a query.
_ANSWERS = 0.0
_PLAIN = 0.9


def rank(builder: Builder, finds: Sequence[Find], shortlist: int = SHORTLIST) -> None:
    """Score the most promising of the new passages for relevance to the claim."""
    fresh = []
    for find in finds:
        candidates = find.candidates
        size = _SHORTLIST_OF_A_FOLLOW_UP if _is_follow_up(find) else shortlist
        fresh += [(candidates, each) for each in builder.shortlist.best(find.query, candidates.unseen(find.hits), size)]
    scores = builder.relevance([(candidates.claim, passage) for candidates, passage in fresh])
    for (candidates, passage), score in zip(fresh, scores, strict=True):
        candidates.relevance[passage] = score


def _is_follow_up(find: Find) -> bool:
    return bool(find.candidates.nodes) and find.query != find.candidates.claim


def _note_answers(builder: Builder, finds: Sequence[Find]) -> None:
    """A passage that answers the open part of a claim is worth reading, however it ranks for the whole."""
    for find in filter(_is_follow_up, finds):
        candidates = find.candidates
        unread = [
            passage for passage in find.hits if passage in candidates.relevance and passage not in candidates.nodes
        ]
        passages = builder.shortlist.best(find.query, unread, _SHORTLIST_OF_A_FOLLOW_UP)
        scores = builder.relevance([(find.query, passage) for passage in passages])
        if scores and max(scores) >= _ANSWERS:
            candidates.answers.append(passages[scores.index(max(scores))])


def build_nodes(
    builder: Builder, all_candidates: Sequence[Candidates], best: int, cited: CitedPages
) -> list[Candidates]:
    """Make nodes of each claim's best passages. Gives the dossiers that gained one."""
    chosen = [
        (candidates, passage)
        for candidates in all_candidates
        for passage in dict.fromkeys([*candidates.ranked()[:best], *candidates.answers])
        if passage not in candidates.nodes
    ]
    nodes = builder.nodes(
        [(candidates.claim, passage, candidates.relevance[passage]) for candidates, passage in chosen], cited
    )
    for (candidates, passage), node in zip(chosen, nodes, strict=True):
        candidates.nodes[passage] = node
    return list(dict.fromkeys(candidates for candidates, _ in chosen))


def build_graphs(builder: Builder, groups: Sequence[tuple[Candidates, Sequence[EvidenceNode]]]) -> list[ClaimGraph]:
    """Join each group of nodes into a graph, reading its best passages together unless that is already done."""
    members = [read_together(nodes, candidates.answers) for candidates, nodes in groups]
    keys = [tuple(node.passage for node in nodes) for nodes in members]
    unread = [at for at, (candidates, _) in enumerate(groups) if keys[at] not in candidates.joint_results]
    results = builder.together([(groups[at][0].claim, members[at]) for at in unread])
    for at, nli in zip(unread, results, strict=True):
        groups[at][0].joint_results[keys[at]] = nli
    return [
        ClaimGraph(tuple(nodes), candidates.joint_results[key])
        for (candidates, nodes), key in zip(groups, keys, strict=True)
    ]


class EvidenceScorer:
    def __init__(
        self, builder: Builder, readout: Readout, *, use_filter: bool, threshold: float, shortlist: int
    ) -> None:
        self._builder = builder
        self._readout = readout
        self._plain = max(_PLAIN, threshold)
        self._threshold = threshold
        self._shortlist = shortlist
        self._cut_off = readout.calibration.cut_off if use_filter else 0.0

    def weigh(self, finds: Sequence[Find], cited: CitedPages) -> None:
        rank(self._builder, finds, self._shortlist)
        _note_answers(self._builder, finds)
        all_candidates = [find.candidates for find in finds]
        # An easy claim needs one passage.
        first = build_nodes(
            self._builder, [candidates for candidates in all_candidates if not candidates.nodes], 1, cited
        )
        self._fill_pools(first, [_read_apart(candidates.nodes.values()) for candidates in first])
        doubtful = [candidates for candidates in all_candidates if not self._is_plainly_supported(candidates)]
        grown = build_nodes(self._builder, doubtful, BEST, cited)
        groups = self._filtered([candidates for candidates in doubtful if candidates in first or candidates in grown])
        # The joint premise is the longest text of all. A refutation needs it more: it can clear a false alarm.
        groups = [group for group in groups if not self._is_settled(group[0].pool)]
        self._fill_pools([candidates for candidates, _ in groups], build_graphs(self._builder, groups))

    def _is_settled(self, pool: Pool) -> bool:
        return pool.supported >= self._threshold or pool.refuted >= self._plain

    def _fill_pools(self, all_candidates: Sequence[Candidates], graphs: Sequence[ClaimGraph]) -> None:
        for candidates, graph, score in zip(all_candidates, graphs, self._readout.score(graphs), strict=True):
            candidates.pool = pool_of(candidates.claim, graph, score, self._readout.calibration)

    def _is_plainly_supported(self, candidates: Candidates) -> bool:
        """By its one best passage, with no other that speaks to the claim, gives another value or turns it around."""
        if (
            len(candidates.nodes) != 1
            or candidates.pool.supported < self._plain
            or candidates.pool.evidence[0].quality < self._cut_off
        ):
            return False
        return not any(
            candidates.relevance[passage] >= _ANSWERS or may_dispute(candidates.claim, passage.text)
            for passage in candidates.ranked()[1:BEST]
        )

    def _filtered(self, all_candidates: Sequence[Candidates]) -> list[tuple[Candidates, list[EvidenceNode]]]:
        """Each claim's nodes of enough quality. Its pool is made of those, and is empty if it has none."""
        graphs = [_read_apart(candidates.nodes.values()) for candidates in all_candidates]
        groups, thinned = [], {}
        for candidates, graph, score in zip(all_candidates, graphs, self._readout.score(graphs), strict=True):
            scored = zip(graph.nodes, score.nodes, strict=True)
            nodes = [node for node, merit in scored if merit.quality >= self._cut_off]
            if not nodes:
                candidates.pool = Pool()
                continue
            groups.append((candidates, nodes))
            if len(nodes) == len(graph.nodes):
                candidates.pool = pool_of(candidates.claim, graph, score, self._readout.calibration)
            else:
                thinned[candidates] = _read_apart(nodes)
        self._fill_pools(list(thinned), list(thinned.values()))
        return groups


def _read_apart(found: Iterable[EvidenceNode]) -> ClaimGraph:
    """The first passage's reading stands in for the joint one, which has no part in a passage's quality."""
    nodes = tuple(found)
    return ClaimGraph(nodes, nodes[0].nli)
