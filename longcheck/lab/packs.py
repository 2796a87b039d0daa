"""The three kinds of training pack, and which of their rows each model may learn from."""

import random
import re
import zlib
from pathlib import Path
from typing import Literal

from pydantic import Field

from longcheck.documents.pages import read_pages
from longcheck.errors import InputError
from longcheck.lab.labelled import GoldEvidence, TrainingClaim, read_labelled, read_records
from longcheck.records import Page, Passage, Record, Span
from longcheck.retrieval.index import PassageIndex
from longcheck.text.terms import terms

ANSWERS, PAIRS, PAGES = "answers.jsonl.gz", "pairs.jsonl.gz", "pages.jsonl.gz"
Learner = Literal["reader", "graph"]
# The graph must meet the reader as users will: on sources that it was not trained on. In per cent.
_GRAPH_SHARE_OF_ANSWERS, _GRAPH_SHARE_OF_CLAIMS = 12, 55
_SAME_PASSAGE = 0.8
_PAIR_STANCES = {"supported": "completely-support", "refuted": "refute", "unverifiable": "partially-support"}


class MarkedError(Record):
    span: Span
    kind: Literal["conflict", "unsupported"] | None = None


class LabelledAnswer(Record):
    source: str | int
    """Answers that share one are never on both sides of a split."""
    prompt: str = ""
    response: str
    contexts: tuple[str | Page, ...] = Field(min_length=1)
    errors: tuple[MarkedError, ...]

    @property
    def is_one_claim(self) -> bool:
        """Then an error's span says nothing of single words."""
        return [error.span for error in self.errors] == [(0, len(self.response))]


class _Pair(Record):
    claim: str
    title: str
    text: str
    verdict: Literal["supported", "unverifiable", "refuted"]


def kind_of(pack: Path) -> str:
    for name in (ANSWERS, PAIRS, PAGES):
        if (pack / name).is_file():
            return name
    raise InputError(f"{pack} is no pack: it has none of {PAGES}, {PAIRS} and {ANSWERS}")


def answers_of(pack: Path, learner: Learner | None, seed: int) -> list[LabelledAnswer]:
    """Shuffled. Without a `learner`, all of them."""
    answers = read_records(pack / ANSWERS, LabelledAnswer)
    random.Random(seed).shuffle(answers)
    return [each for each in answers if learner in (None, _learner(str(each.source), _GRAPH_SHARE_OF_ANSWERS))]


def claims_of(pack: Path, learner: Learner | None, seed: int) -> list[TrainingClaim]:
    """Shuffled, but pairs that share a claim stay together: they teach that one word can turn the verdict."""
    if kind_of(pack) == PAIRS:
        claims = [_as_claim(pair) for pair in read_records(pack / PAIRS, _Pair)]
    else:
        claims = read_labelled(pack, TrainingClaim)
    claims.sort(key=lambda each: zlib.crc32(f"{seed} {each.claim}".encode()))
    return [each for each in claims if learner in (None, _learner(source_of(each), _GRAPH_SHARE_OF_CLAIMS))]


def source_of(claim: TrainingClaim) -> str:
    return claim.evidence[0].url if claim.evidence else claim.claim


def gold_for(claim: TrainingClaim, passage: Passage) -> GoldEvidence | None:
    found = set(terms(passage.text))
    for gold in claim.evidence:
        wanted = set(terms(gold.text))
        if gold.stance != "irrelevant" and len(found & wanted) >= _SAME_PASSAGE * max(1, min(len(found), len(wanted))):
            return gold
    return None


def index_of(pack: Path) -> PassageIndex:
    index = PassageIndex()
    index.add(read_pages(pack / PAGES))
    return index


def _learner(source: str, graph_share: int) -> Learner:
    return "graph" if zlib.crc32(f"learner {source}".encode()) % 100 < graph_share else "reader"


def _as_claim(pair: _Pair) -> TrainingClaim:
    gold = GoldEvidence(url=pair.title, text=_detokenised(pair.text), stance=_PAIR_STANCES[pair.verdict])
    return TrainingClaim(
        claim=_detokenised(pair.claim), label=pair.verdict == "supported", verdict=pair.verdict, evidence=(gold,)
    )


def _detokenised(text: str) -> str:
    return re.sub(r" (?=[,.;:)%]|'s\b|n't\b)|(?<=[($]) ", "", text.replace("\ufffd", " "))
