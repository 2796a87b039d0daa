"""Attention along a graph's edges: on DGL where it is installed, and on plain torch elsewhere."""

import os
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from types import ModuleType
from typing import Protocol

import torch
from torch import Tensor

NODE_TYPES = ("evidence", "context", "reference")
Relation = tuple[str, str]
"""The node types that an edge comes from and goes to."""
EdgeLists = Mapping[Relation, tuple[list[int], list[int]]]


class Edges(Protocol):
    """Nodes are numbered across types, in the order of NODE_TYPES."""

    @property
    def source(self) -> Tensor: ...

    @property
    def target(self) -> Tensor: ...

    def attend(self, scores: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """Softmax the scores (edge, head) over each node's incoming edges, and sum the values (node, head, size).

        Gives the sums and the attention weights.
        """


class DglEdges:
    def __init__(self, counts: Mapping[str, int], edges: EdgeLists) -> None:
        self._dgl = _import_dgl()
        relations = {
            (source, f"{source}_to_{target}", target): tuple(torch.tensor(side, dtype=torch.long) for side in ends)
            for (source, target), ends in edges.items()
        }
        typed = self._dgl.heterograph(relations, num_nodes_dict=dict(counts))
        self._graph = self._dgl.to_homogeneous(typed)
        # DGL numbers the node types alphabetically.
        first = torch.tensor([_first_node(counts, name) for name in typed.ntypes])
        self._ours = first[self._graph.ndata[self._dgl.NTYPE]] + self._graph.ndata[self._dgl.NID]
        self.source, self.target = (self._ours[side] for side in self._graph.edges())

    def attend(self, scores: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        weights = self._dgl.ops.edge_softmax(self._graph, scores)
        sums = self._dgl.ops.u_mul_e_sum(self._graph, values[self._ours], weights[..., None])
        return sums[self._ours.argsort()], weights


class TorchEdges:
    def __init__(self, counts: Mapping[str, int], edges: EdgeLists) -> None:
        self.source, self.target = (
            torch.tensor(
                [_first_node(counts, types[side]) + node for types, ends in edges.items() for node in ends[side]]
            )
            for side in (0, 1)
        )

    def attend(self, scores: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        weights = grouped_softmax(scores, self.target, len(values))
        return torch.zeros_like(values).index_add(0, self.target, values[self.source] * weights[..., None]), weights


def default_edges() -> type[DglEdges] | type[TorchEdges]:
    return DglEdges if find_spec("dgl") else TorchEdges


def grouped_max(rows: Tensor, groups: Tensor, count: int) -> Tensor:
    return rows.new_zeros(count, rows.shape[1]).scatter_reduce(
        0, groups[:, None].expand_as(rows), rows, "amax", include_self=False
    )


def grouped_softmax(scores: Tensor, groups: Tensor, count: int) -> Tensor:
    powers = (scores - grouped_max(scores.detach(), groups, count)[groups]).exp()
    return powers / powers.new_zeros(count, powers.shape[1]).index_add(0, groups, powers)[groups]


def _first_node(counts: Mapping[str, int], node_type: str) -> int:
    return sum(counts[earlier] for earlier in NODE_TYPES[: NODE_TYPES.index(node_type)])


@cache
def _import_dgl() -> ModuleType:
    os.environ["DGLBACKEND"] = "pytorch"  # or it prints a notice and writes to the home folder
    import dgl

    module: ModuleType = dgl
    return module
