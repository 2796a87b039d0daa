"""Training graphs, built from retrieved passages by the very code that builds them in use."""

import random
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from longcheck.evidence.builder import Builder, links_of
from longcheck.evidence.hits import HITS, Hits
from longcheck.evidence.nodes import ClaimGraph, EvidenceNode
from longcheck.evidence.ranking import QUICK_SHORTLIST, rank
from longcheck.evidence.scorer import graph_of, read_excerpts
from longcheck.lab.labelled import TrainingClaim
from longcheck.lab.packs import ANSWERS, PAIRS, Learner, answers_of, claims_of, gold_for, index_of, kind_of, source_of
from longcheck.lab.statements import Extract, drawn_statements, statement_of, statements_of
from longcheck.records import Link, Passage, Verdict
from longcheck.retrieval.own import OwnPages

_CLAIMS_AT_ONCE = 16
_SHARE_WITH_A_REFERENCE = 0.25
_SHARE_WITH_A_STRAY = 0.15
_CITABLE = 8
_SHARE_HELD_OUT = 0.2
_UNSETTLED: tuple[Verdict, ...] = ("unverifiable",)


@dataclass(frozen=True)
class NodeLabel:
    verdicts: tuple[Verdict, ...] | None
    """What the excerpt shows. None if nobody marked it."""
    relevance: float


@dataclass(frozen=True)
class Example:
    pack: str
    source: str
    verdicts: tuple[Verdict, ...]
    """Those that the claim's label allows."""
    graph: ClaimGraph
    labels: tuple[NodeLabel, ...]

    @property
    def is_true(self) -> bool:
        return self.verdicts == ("supported",)

    @property
    def held_out(self) -> bool:
        """Decided by the source that the claim is about, so that none is on both sides."""
        return zlib.crc32(self.source.encode()) % 100 < 100 * _SHARE_HELD_OUT


@dataclass(frozen=True)
class _Found:
    claim: str
    source: str
    verdicts: tuple[Verdict, ...]
    passages: Sequence[Passage]
    gold: TrainingClaim | None = None
    """Without it, the label is that of the passages as a whole."""
    is_stray: bool = False


@dataclass(frozen=True)
class Sampler:
    builder: Builder
    extract: Extract
    seed: int

    def training_examples(
        self, pack: Path, size: int | None, learner: Learner | None, advance: Callable[[int, int], None]
    ) -> list[Example]:
        """A seeded sample, with constructed references and passages that are off the subject."""
        found = list(self._found(pack, size, learner))
        strays = [stray for each, other in zip(found, reversed(found), strict=True) for stray in _stray(each, other)]
        return self._read(pack.name, [_with_references(each) for each in found + strays], advance)

    def calibration_examples(self, pack: Path, advance: Callable[[int, int], None]) -> list[Example]:
        """A whole pack, as a check would first meet it."""
        return self._read(pack.name, list(self._found(pack, None, None)), advance)

    def _found(self, pack: Path, size: int | None, learner: Learner | None) -> Iterator[_Found]:
        if kind_of(pack) == ANSWERS:
            yield from self._in_answers(pack, size, learner)
            return
        index = None if kind_of(pack) == PAIRS else index_of(pack)
        for claim in claims_of(pack, learner, self.seed)[:size]:
            labelled = claim.claim, source_of(claim), statement_of(claim).verdicts
            if index is None:
                gold = claim.evidence[0]
                own = random.Random(claim.claim).random() < 0.5
                yield _Found(*labelled, [Passage(gold.text, gold.url, title=gold.url, own=own)])
            else:
                yield _Found(*labelled, index.find(claim.claim, HITS), claim)

    def _in_answers(self, pack: Path, size: int | None, learner: Learner | None) -> Iterator[_Found]:
        answers = answers_of(pack, learner, self.seed)
        if size is None:
            drawn = [(each, statement) for each in answers for statement in statements_of(each, self.extract(each))]
        else:
            drawn = drawn_statements(answers, size, random.Random(self.seed), self.extract)
        for answer, statement in drawn:
            passages = OwnPages(answer.contexts, None).find(statement.text, HITS)
            yield _Found(statement.text, str(answer.source), statement.verdicts, passages)

    def _read(self, pack: str, found: Sequence[_Found], advance: Callable[[int, int], None]) -> list[Example]:
        examples = []
        for start in range(0, len(found), _CLAIMS_AT_ONCE):
            batch = found[start : start + _CLAIMS_AT_ONCE]
            ranked = [
                rank(self.builder, Hits(each.claim, each.claim, each.passages), QUICK_SHORTLIST) for each in batch
            ]
            pages = {_address(passage): passage for each in batch for passage in each.passages}
            cited = {
                (each.claim, chosen.lead): {url: pages[url] for url in links_of(chosen.lead) if url in pages}
                for each in ranked
                for chosen in each.selections
            }
            for each, candidates in zip(batch, read_excerpts(self.builder, ranked, cited), strict=True):
                if candidates.selections:
                    graph = graph_of(candidates)
                    labels = tuple(_label(each, node, at) for at, node in enumerate(graph.nodes))
                    examples.append(Example(pack, each.source, each.verdicts, graph, labels))
            advance(start + len(batch), len(found))
        return examples


def _label(found: _Found, node: EvidenceNode, place: int) -> NodeLabel:
    if found.is_stray:
        return NodeLabel(_UNSETTLED, 0.0)
    if not found.gold:
        return NodeLabel(None if place else found.verdicts, 1.0)
    if any(gold_for(found.gold, passage) for passage in node.excerpt):
        return NodeLabel(found.verdicts, 1.0)
    if node.lead.url in {gold.url for gold in found.gold.evidence}:
        return NodeLabel(None, 0.5)
    return NodeLabel(_UNSETTLED, 0.0)


def _stray(found: _Found, other: _Found) -> Iterator[_Found]:
    """The claim beside another subject: a pack's search nearly always finds the right one, but a user's may not."""
    if found.source == other.source or random.Random(found.claim).random() >= _SHARE_WITH_A_STRAY:
        return
    pages = {gold.url for gold in found.gold.evidence} if found.gold else set()
    elsewhere = [each for each in found.passages if each.url not in pages] if pages else other.passages
    yield _Found(found.claim, found.source, _UNSETTLED, elsewhere[:1], is_stray=True)


def _with_references(found: _Found) -> _Found:
    """No pack says what a passage cites, so some are made to cite another passage that the search found."""
    linked = []
    for passage in found.passages:
        chance = random.Random(f"{found.claim} {passage.text}")
        others = [other for other in found.passages[:_CITABLE] if other is not passage]
        if others and chance.random() < _SHARE_WITH_A_REFERENCE:
            target = chance.choice(others)
            passage = replace(passage, links=(Link(url=_address(target), text=target.title),))
        linked.append(passage)
    return replace(found, passages=linked)


def _address(passage: Passage) -> str:
    return f"cited:{zlib.crc32(passage.text.encode())}"
