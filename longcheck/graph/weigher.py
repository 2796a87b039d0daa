"""The graph stage as a whole: new passages in, each claim's pool brought up to date."""

from collections.abc import Sequence

from longcheck.graph.builder import Builder, CitedPages, read_together
from longcheck.graph.dossier import Dossier
from longcheck.graph.nodes import ClaimGraph, EvidenceNode
from longcheck.graph.pool import Pool
from longcheck.graph.pooling import pool_of
from longcheck.graph.readout import Readout
from longcheck.records import Passage

Finds = Sequence[tuple[Dossier, Sequence[Passage]]]


def build_nodes(builder: Builder, finds: Finds, cited: CitedPages) -> list[Dossier]:
    """Rank the new passages and make nodes of the best. Gives the dossiers that gained a node."""
    fresh = [(dossier, passage) for dossier, found in finds for passage in dossier.unseen(found)]
    scores = builder.relevance([(dossier.claim, passage) for dossier, passage in fresh])
    for (dossier, passage), score in zip(fresh, scores, strict=True):
        dossier.relevance[passage] = score
    chosen = [(dossier, passage) for dossier, _ in finds for passage in dossier.worth_reading()]
    nodes = builder.nodes([(dossier.claim, passage, dossier.relevance[passage]) for dossier, passage in chosen], cited)
    for (dossier, passage), node in zip(chosen, nodes, strict=True):
        dossier.nodes[passage] = node
    return list({id(dossier): dossier for dossier, _ in chosen}.values())


def build_graphs(builder: Builder, groups: Sequence[tuple[Dossier, Sequence[EvidenceNode]]]) -> list[ClaimGraph]:
    """Join each group of nodes into a graph, reading its best passages together unless that is already done."""
    members = [read_together(nodes) for _, nodes in groups]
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
    def __init__(self, builder: Builder, readout: Readout, *, use_filter: bool) -> None:
        self._builder = builder
        self._readout = readout
        self._cut_off = readout.calibration.cut_off if use_filter else 0.0

    def weigh(self, finds: Finds, cited: CitedPages) -> None:
        grown = build_nodes(self._builder, finds, cited)
        groups = [(dossier, self._survivors(list(dossier.nodes.values()))) for dossier in grown]
        for dossier, nodes in groups:
            if not nodes:
                dossier.pool = Pool(p_true=self._readout.calibration.unsettled_true)
        groups = [(dossier, nodes) for dossier, nodes in groups if nodes]
        for (dossier, _), graph in zip(groups, build_graphs(self._builder, groups), strict=True):
            score = self._readout.score(graph)
            dossier.pool = pool_of(dossier.claim, graph, score, self._readout.calibration.unsettled_true)

    def _survivors(self, nodes: Sequence[EvidenceNode]) -> list[EvidenceNode]:
        # The joint reading has no part in a node's quality, so any reading may stand in for it here.
        score = self._readout.score(ClaimGraph(tuple(nodes), nodes[0].reading))
        return [node for node, scored in zip(nodes, score.nodes, strict=True) if scored.quality >= self._cut_off]
