"""The reader's examples, made from the packs by the claims and excerpts that a check would make."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from longcheck.evidence.excerpts import BYTES_PER_SEED, LONGEST_EXCERPT, Excerpt, excerpt_for
from longcheck.evidence.hits import HITS
from longcheck.evidence.premises import premise_of
from longcheck.evidence.shortlist import Shortlist
from longcheck.lab.labelled import TrainingClaim
from longcheck.lab.packs import ANSWERS, PAIRS, LabelledAnswer, answers_of, claims_of, gold_for, index_of, kind_of
from longcheck.lab.statements import Extract, Statement, drawn_statements, statement_of
from longcheck.records import Passage, Record, Span, Verdict
from longcheck.retrieval.own import OwnPages

_SHARE_OFF_THE_SUBJECT = 0.25


class ReaderExample(Record):
    kind: str
    """Its pack, or the kind of constructed pair."""
    premise: str
    claim: str
    verdicts: tuple[Verdict, ...]
    """Any of these is right."""
    wrong: tuple[Span, ...] | None = None
    """The claim's words that are not borne out, where they are known."""
    quoted: tuple[tuple[Span, bool], ...] = ()
    """The premise's passages of which it is known whether the proof needs them."""


def pack_examples(pack: Path, size: int, seed: int, shortlist: Shortlist, extract: Extract) -> list[ReaderExample]:
    chance = random.Random(seed)
    if kind_of(pack) == ANSWERS:
        return list(_from_answers(pack, size, seed, shortlist, extract))
    claims = claims_of(pack, "reader", seed)
    found = _from_pairs(claims) if kind_of(pack) == PAIRS else _from_pages(pack, claims, shortlist, chance)
    return [example_of(pack.name, *each) for each in islice(found, size)]


def example_of(kind: str, statement: Statement, excerpt: Excerpt, needed: Sequence[bool] = ()) -> ReaderExample:
    premise = premise_of(statement.text, excerpt)
    return ReaderExample(
        kind=kind,
        premise=premise.text,
        claim=statement.text,
        verdicts=statement.verdicts,
        wrong=statement.wrong,
        quoted=tuple(zip(premise.spans, needed, strict=False)),
    )


def _from_answers(pack: Path, size: int, seed: int, shortlist: Shortlist, extract: Extract) -> Iterator[ReaderExample]:
    drawn = drawn_statements(answers_of(pack, "reader", seed), size, random.Random(seed), extract)
    # Where errors ran out, some are read again beside a shorter excerpt.
    again = [pair for pair in drawn if not pair[1].is_right][: size - len(drawn)]
    by_answer: dict[LabelledAnswer, list[tuple[Statement, int]]] = {}
    for pairs, longest in ((drawn, LONGEST_EXCERPT), (again, LONGEST_EXCERPT * 3 // 4)):
        for answer, statement in pairs:
            by_answer.setdefault(answer, []).append((statement, longest))
    for answer, statements in by_answer.items():
        pages = OwnPages(answer.contexts, None)
        for statement, longest in statements:
            if hits := pages.find(statement.text, HITS):
                yield example_of(pack.name, statement, excerpt_for(statement.text, hits, shortlist, longest))


def _from_pairs(claims: Sequence[TrainingClaim]) -> Iterator[tuple[Statement, Excerpt, list[bool]]]:
    for claim in claims:
        gold = claim.evidence[0]
        yield statement_of(claim), (Passage(gold.text, gold.url, title=gold.url),), []


def _from_pages(
    pack: Path, claims: Sequence[TrainingClaim], shortlist: Shortlist, chance: random.Random
) -> Iterator[tuple[Statement, Excerpt, list[bool]]]:
    """A claim beside its gold evidence, and now and then beside the best that another page has."""
    index = index_of(pack)
    for claim in claims:
        pages = {gold.url for gold in claim.evidence}
        hits = index.find(claim.claim, HITS, pages) if pages else []
        seeds = [hit for hit in hits if gold_for(claim, hit)][:4]
        if seeds:
            size = chance.choice((BYTES_PER_SEED, 2 * BYTES_PER_SEED, LONGEST_EXCERPT))
            excerpt = excerpt_for(claim.claim, hits, shortlist, size, seeds)
            yield statement_of(claim), excerpt, [passage in seeds for passage in excerpt]
        if not pages or chance.random() < _SHARE_OFF_THE_SUBJECT:
            others = [hit for hit in index.find(claim.claim, HITS) if hit.url not in pages]
            if others and (pages or claim.verdict == "unverifiable"):
                same_page = [hit for hit in others if hit.url == others[0].url]
                excerpt = excerpt_for(claim.claim, same_page, shortlist, BYTES_PER_SEED, others[:1])
                yield replace(statement_of(claim), verdicts=("unverifiable",), wrong=None), excerpt, []
