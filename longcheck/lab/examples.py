"""Training graphs, built from retrieved passages by the very code that builds them in use."""

import gzip
import json
import random
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from longcheck.documents.pages import read_pages
from longcheck.errors import InputError
from longcheck.evidence.builder import Builder
from longcheck.evidence.hits import HITS, Hits
from longcheck.evidence.nodes import ClaimGraph
from longcheck.evidence.ranking import BEST, links_to_follow, rank
from longcheck.evidence.scorer import add_nodes, build_graphs
from longcheck.lab.labelled import GoldEvidence, TrainingClaim, read_labelled
from longcheck.records import Link, Passage
from longcheck.retrieval.index import PassageIndex
from longcheck.text.terms import terms

_CLAIMS_AT_ONCE = 16
_SHARE_WITH_A_REFERENCE = 0.25
_SHARE_WITH_A_STRAY = 0.2
_CITABLE = 8
_SHARE_HELD_OUT = 0.2
_SAME_PASSAGE = 0.8
_PAIRS, _PAGES = "pairs.jsonl.gz", "pages.jsonl.gz"


@dataclass(frozen=True)
class Example:
    pack: str
    claim: TrainingClaim
    graph: ClaimGraph
    gold: tuple[GoldEvidence | None, ...]
    """For each node, the gold evidence that it is, if any."""

    @property
    def held_out(self) -> bool:
        """Decided by the page that the claim is about, so that no page is on both sides."""
        about = self.claim.evidence[0].url if self.claim.evidence else self.claim.claim
        return zlib.crc32(about.encode()) % 100 < 100 * _SHARE_HELD_OUT


def examples_of(
    pack: Path, size: int | None, seed: int, builder: Builder, advance: Callable[[int, int], None], *, strays: bool
) -> list[Example]:
    """A seeded sample of a pack. A larger sample holds every smaller one, so the feature cache still serves."""
    found = list((_pairs if (pack / _PAIRS).exists() else _retrieved)(pack, size, seed, _SHARE_WITH_A_STRAY * strays))
    examples = []
    for start in range(0, len(found), _CLAIMS_AT_ONCE):
        batch = found[start : start + _CLAIMS_AT_ONCE]
        ranked = rank(builder, [Hits(claim.claim, claim.claim, _with_references(claim, hits)) for claim, hits in batch])
        pages = {_address(passage): passage for _, passages in batch for passage in passages}
        add_nodes(builder, ranked, BEST, {key: pages for each in ranked for key in links_to_follow(each, BEST)})
        kept = [(claim, candidates) for (claim, _), candidates in zip(batch, ranked, strict=True) if candidates.nodes]
        graphs = build_graphs(builder, [(candidates, list(candidates.nodes.values())) for _, candidates in kept])
        for (claim, _), graph in zip(kept, graphs, strict=True):
            examples.append(Example(pack.name, claim, graph, tuple(_gold(claim, node.passage) for node in graph.nodes)))
        advance(start + len(batch), len(found))
    return examples


def _retrieved(pack: Path, size: int | None, seed: int, strays: float) -> Iterator[tuple[TrainingClaim, list[Passage]]]:
    if not (pack / _PAGES).is_file():
        raise InputError(f"{pack} is no pack: it has neither {_PAGES} nor {_PAIRS}")
    claims = read_labelled(pack, TrainingClaim)
    random.Random(seed).shuffle(claims)
    index = PassageIndex()
    index.add(read_pages(pack / _PAGES))
    for claim in claims[:size]:
        hits = index.find(claim.claim, HITS)
        yield claim, hits
        pages = {gold.url for gold in claim.evidence}
        if pages and random.Random(claim.claim).random() < strays:
            yield _unsettled(claim), [hit for hit in hits if hit.url not in pages][:1]


def _pairs(pack: Path, size: int | None, seed: int, strays: float) -> Iterator[tuple[TrainingClaim, list[Passage]]]:
    """Pairs that share a claim stay together: they teach that one changed word can turn the verdict."""
    try:
        with gzip.open(pack / _PAIRS, "rt", encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines if line.strip()]
        rows.sort(key=lambda row: zlib.crc32(f"{seed} {row['claim']}".encode()))
        for row, stranger in zip(rows[:size], reversed(rows), strict=False):
            text, verdict = _detokenised(row["text"]), row["verdict"]
            stance = {"supported": "completely-support", "refuted": "refute"}.get(verdict, "partially-support")
            gold = GoldEvidence(url=row["title"], text=text, stance=stance)
            claim = TrainingClaim(
                claim=_detokenised(row["claim"]), label=verdict == "supported", verdict=verdict, evidence=(gold,)
            )
            yield claim, [Passage(text=text, url=row["title"], title=row["title"])]
            if row["title"] != stranger["title"] and random.Random(text).random() < strays / 2:
                yield _unsettled(claim), [Passage(_detokenised(stranger["text"]), stranger["title"], stranger["title"])]
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"cannot read {pack / _PAIRS} as lines of claim, title, text and verdict: {error}") from error


def _unsettled(claim: TrainingClaim) -> TrainingClaim:
    """For a passage from another page: a pack's search nearly always finds the right one, but a user's may not."""
    return TrainingClaim(claim=claim.claim, label=False, verdict="unverifiable")


def _detokenised(text: str) -> str:
    return re.sub(r" (?=[,.;:)%]|'s\b|n't\b)|(?<=[($]) ", "", text.replace("\ufffd", " "))


def _with_references(claim: TrainingClaim, passages: Sequence[Passage]) -> list[Passage]:
    """No pack says what a passage cites, so some are made to cite another passage that the search found."""
    linked = []
    for passage in passages:
        chance = random.Random(f"{claim.claim} {passage.text}")
        others = [other for other in passages[:_CITABLE] if other is not passage]
        if others and chance.random() < _SHARE_WITH_A_REFERENCE:
            target = chance.choice(others)
            passage = replace(passage, links=(Link(url=_address(target), text=target.title),))
        linked.append(passage)
    return linked


def _address(passage: Passage) -> str:
    return f"cited:{zlib.crc32(passage.text.encode())}"


def _gold(claim: TrainingClaim, passage: Passage) -> GoldEvidence | None:
    found = set(terms(passage.text))
    for gold in claim.evidence:
        wanted = set(terms(gold.text))
        if gold.stance != "irrelevant" and len(found & wanted) >= _SAME_PASSAGE * max(1, min(len(found), len(wanted))):
            return gold
    return None
