"""The graph stage as a whole: new passages in, each claim's pool brought up to date."""

from collections.abc import Iterable, Sequence

from longcheck.graph.builder import Builder, CitedPages, read_together
from longcheck.graph.dossier import Dossier, Find
from longcheck.graph.features import may_dispute
from longcheck.graph.nodes import ClaimGraph, EvidenceNode
from longcheck.graph.pool import Pool
from longcheck.graph.pooling import pool_of
from longcheck.graph.readout import Readout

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
        dossier = find.dossier
        size = _SHORTLIST_OF_A_FOLLOW_UP if _is_follow_up(find) else shortlist
        fresh += [(dossier, each) for each in builder.shortlist.best(find.query, dossier.unseen(find.hits), size)]
    scores = builder.relevance([(dossier.claim, passage) for dossier, passage in fresh])
    for (dossier, passage), score in zip(fresh, scores, strict=True):
        dossier.relevance[passage] = score


def _is_follow_up(find: Find) -> bool:
    return bool(find.dossier.nodes) and find.query != find.dossier.claim


def _note_answers(builder: Builder, finds: Sequence[Find]) -> None:
    """A passage that answers the open part of a claim is worth reading, however it ranks for the whole."""
    for find in filter(_is_follow_up, finds):
        dossier = find.dossier
        unread = [passage for passage in find.hits if passage in dossier.relevance and passage not in dossier.nodes]
        passages = builder.shortlist.best(find.query, unread, _SHORTLIST_OF_A_FOLLOW_UP)
        scores = builder.relevance([(find.query, passage) for passage in passages])
        if scores and max(scores) >= _ANSWERS:
            dossier.answers.append(passages[scores.index(max(scores))])


def build_nodes(builder: Builder, dossiers: Sequence[Dossier], best: int, cited: CitedPages) -> list[Dossier]:
    """Make nodes of each claim's best passages. Gives the dossiers that gained one."""
    chosen = [
        (dossier, passage)
        for dossier in dossiers
        for passage in dict.fromkeys([*dossier.ranked()[:best], *dossier.answers])
        if passage not in dossier.nodes
    ]
    nodes = builder.nodes([(dossier.claim, passage, dossier.relevance[passage]) for dossier, passage in chosen], cited)
    for (dossier, passage), node in zip(chosen, nodes, strict=True):
        dossier.nodes[passage] = node
    return list(dict.fromkeys(dossier for dossier, _ in chosen))


def build_graphs(builder: Builder, groups: Sequence[tuple[Dossier, Sequence[EvidenceNode]]]) -> list[ClaimGraph]:
    """Join each group of nodes into a graph, reading its best passages together unless that is already done."""
    members = [read_together(nodes, dossier.answers) for dossier, nodes in groups]
    keys = [tuple(node.passage for node in nodes) for nodes in members]
    unread = [at for at, (dossier, _) in enumerate(groups) if keys[at] not in dossier.joint_readings]
    readings = builder.together([(groups[at][0].claim, members[at]) for at in unread])
    for at, reading in zip(unread, readings, strict=True):
        groups[at][0].joint_readings[keys[at]] = reading
    return [
        ClaimGraph(tuple(nodes), dossier.joint_readings[key])
        for (dossier, nodes), key in zip(groups, keys, strict=True)
    ]


class Weigher:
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
        dossiers = [find.dossier for find in finds]
        # An easy claim needs one passage.
        first = build_nodes(self._builder, [dossier for dossier in dossiers if not dossier.nodes], 1, cited)
        self._fill_pools(first, [_read_apart(dossier.nodes.values()) for dossier in first])
        doubtful = [dossier for dossier in dossiers if not self._is_plainly_supported(dossier)]
        grown = build_nodes(self._builder, doubtful, BEST, cited)
        groups = self._filtered([dossier for dossier in doubtful if dossier in first or dossier in grown])
        # The joint premise is the longest text of all. A refutation needs it more: it can clear a false alarm.
        groups = [group for group in groups if not self._is_settled(group[0].pool)]
        self._fill_pools([dossier for dossier, _ in groups], build_graphs(self._builder, groups))

    def _is_settled(self, pool: Pool) -> bool:
        return pool.supported >= self._threshold or pool.refuted >= self._plain

    def _fill_pools(self, dossiers: Sequence[Dossier], graphs: Sequence[ClaimGraph]) -> None:
        for dossier, graph, score in zip(dossiers, graphs, self._readout.score(graphs), strict=True):
            dossier.pool = pool_of(dossier.claim, graph, score, self._readout.calibration)

    def _is_plainly_supported(self, dossier: Dossier) -> bool:
        """By its one best passage, with no other that speaks to the claim, gives another value or turns it around."""
        if (
            len(dossier.nodes) != 1
            or dossier.pool.supported < self._plain
            or dossier.pool.evidence[0].quality < self._cut_off
        ):
            return False
        return not any(
            dossier.relevance[passage] >= _ANSWERS or may_dispute(dossier.claim, passage.text)
            for passage in dossier.ranked()[1:BEST]
        )

    def _filtered(self, dossiers: Sequence[Dossier]) -> list[tuple[Dossier, list[EvidenceNode]]]:
        """Each claim's nodes of enough quality. Its pool is made of those, and is empty if it has none."""
        graphs = [_read_apart(dossier.nodes.values()) for dossier in dossiers]
        groups, thinned = [], {}
        for dossier, graph, score in zip(dossiers, graphs, self._readout.score(graphs), strict=True):
            scored = zip(graph.nodes, score.nodes, strict=True)
            nodes = [node for node, merit in scored if merit.quality >= self._cut_off]
            if not nodes:
                dossier.pool = Pool()
                continue
            groups.append((dossier, nodes))
            if len(nodes) == len(graph.nodes):
                dossier.pool = pool_of(dossier.claim, graph, score, self._readout.calibration)
            else:
                thinned[dossier] = _read_apart(nodes)
        self._fill_pools(list(thinned), list(thinned.values()))
        return groups


def _read_apart(found: Iterable[EvidenceNode]) -> ClaimGraph:
    """The first passage's reading stands in for the joint one, which has no part in a passage's quality."""
    nodes = tuple(found)
    return ClaimGraph(nodes, nodes[0].reading)
