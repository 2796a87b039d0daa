"""From a search's passages to the excerpts that are worth reading.

The user's own sources are trusted alike, so they are read together. Pages from the web are read apart, for the graph
to weigh.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from longcheck.evidence.builder import Builder
from longcheck.evidence.candidates import Candidates
from longcheck.evidence.excerpts import BYTES_PER_SEED, LONGEST_EXCERPT, excerpt_for
from longcheck.evidence.features import is_close, may_dispute
from longcheck.evidence.hits import Hits
from longcheck.evidence.nodes import Selection
from longcheck.evidence.premises import terms_of
from longcheck.evidence.shortlist import Shortlist
from longcheck.records import Passage
from longcheck.text.language import language_of, language_of_source
from longcheck.text.terms import located_terms
from longcheck.text.values import values_in

SHORTLIST, QUICK_SHORTLIST = 12, 8
"""How many passages the reranker reads. The embedded engine's time goes on that; an LLM's does not."""
_SHORTLIST_OF_A_FOLLOW_UP = 4
_SEEDS, _SOURCES = 4, 3
_FEW_PAGES, _SHARE_OF_THE_BEST = 10, 0.4
# The reranker's logits from which a passage answers a query, and under which it is off the subject.
_ANSWERS, _OFF_THE_SUBJECT = 0.0, -3.0


def rank(builder: Builder, hits: Hits, shortlist: int = SHORTLIST) -> Candidates:
    """The claim's candidates with the new passages among them, and its excerpts chosen anew."""
    candidates = hits.pool.candidates.copy_for(hits.claim)
    is_follow_up = bool(candidates.selections) and hits.query != hits.claim
    fresh = candidates.unseen(hits.passages, builder.authority)
    candidates.passages += fresh
    foreign = [passage for passage in fresh if not passage.own]
    promising = builder.shortlist.best(hits.query, foreign, _SHORTLIST_OF_A_FOLLOW_UP if is_follow_up else shortlist)
    candidates.relevance.update(zip(promising, builder.relevance(hits.claim, promising), strict=True))
    if is_follow_up:
        candidates.answers += _answer(builder, hits, candidates)
    elif builder.across_languages:
        candidates.answers += _in_other_languages(builder, hits.claim, fresh)
    candidates.selections = (
        *_of_own_sources(builder.shortlist, candidates),
        *_of_the_web(builder.shortlist, candidates),
    )
    unranked = list({each.lead: None for each in candidates.selections if each.lead not in candidates.relevance})
    candidates.relevance.update(zip(unranked, builder.relevance(hits.claim, unranked), strict=True))
    return candidates


def _answer(builder: Builder, hits: Hits, candidates: Candidates) -> list[Passage]:
    """A passage that answers the open part of a claim is worth reading, however it ranks for the whole."""
    read = {(passage.url, passage.text) for each in candidates.selections for passage in each.excerpt}
    kept = set(candidates.passages)
    offered = [each for each in hits.passages if each in kept and (each.url, each.text) not in read]
    passages = builder.shortlist.best(hits.query, offered, _SHORTLIST_OF_A_FOLLOW_UP)
    scores = builder.relevance(hits.query, passages)
    return [passages[scores.index(max(scores))]] if scores and max(scores) >= _ANSWERS else []


def _in_other_languages(builder: Builder, claim: str, passages: Sequence[Passage]) -> list[Passage]:
    """They share no words with the claim, so only the reranker can tell which of them bear on it."""
    others = _not_in_language_of(claim, [each for each in passages if each.own])
    ranked = sorted(zip(builder.relevance(claim, others), others, strict=True), key=lambda pair: -pair[0])
    return [passage for score, passage in ranked[:_SOURCES] if score >= _OFF_THE_SUBJECT]


def _not_in_language_of(claim: str, passages: Sequence[Passage]) -> list[Passage]:
    language = language_of(claim)
    return [each for each in passages if language_of_source(each.text) not in ("", language)]


def _of_own_sources(shortlist: Shortlist, candidates: Candidates) -> Iterator[Selection]:
    claim = candidates.claim
    in_other_languages = {passage.url for passage in _not_in_language_of(claim, candidates.answers)}
    own = _on_the_subject(claim, [passage for passage in candidates.passages if passage.own], in_other_languages)
    if not own:
        return
    answers = tuple(passage for passage in candidates.answers if passage in own)
    if earlier := _chosen_before(candidates, answers, own=True):
        yield from earlier
        return
    excerpt = excerpt_for(claim, own, shortlist, LONGEST_EXCERPT, answers)
    ranked = shortlist.ranked(claim, excerpt)
    yield Selection(excerpt, ranked[0], answers)
    # Read together, two sources that disagree would pass for one that agrees.
    best_of_each: dict[str, Passage] = {}
    for passage in ranked:
        best_of_each.setdefault(passage.url, passage)
    first, *others = best_of_each.values()
    close = [each for each in others if is_close(claim, each)]
    if close and any(may_dispute(claim, each) for each in (first, *close)):
        for seed in [first, *close][:_SOURCES]:
            same_page = [passage for passage in excerpt if passage.url == seed.url]
            yield Selection(excerpt_for(claim, same_page, shortlist, BYTES_PER_SEED // 2, [seed]), seed, answers)


def _on_the_subject(claim: str, hits: list[Passage], kept_urls: set[str]) -> list[Passage]:
    """In a large collection some page has any date or number, and the reader would take it for the claim's."""
    pages: dict[str, list[Passage]] = {}
    for hit in hits:
        pages.setdefault(hit.url, []).append(hit)
    if len(pages) <= _FEW_PAGES:
        return hits
    values = [range(*value.span) for value in values_in(claim)]
    words = {term for term, (start, _) in located_terms(claim) if not any(start in span for span in values)}
    shared = {url: words & terms_of(found) for url, found in pages.items()}
    counts = Counter(term for found in shared.values() for term in found)
    weights = {url: sum(math.log1p(len(pages) / counts[term]) for term in found) for url, found in shared.items()}
    least = _SHARE_OF_THE_BEST * max(weights.values())
    return [hit for hit in hits if weights[hit.url] >= least or hit.url in kept_urls]


def _of_the_web(shortlist: Shortlist, candidates: Candidates) -> Iterator[Selection]:
    relevance = {passage: score for passage, score in candidates.relevance.items() if not passage.own}
    ranked = sorted(relevance, key=lambda passage: -relevance[passage])[:_SEEDS]
    best = ranked[:1] + [passage for passage in ranked[1:] if relevance[passage] >= _OFF_THE_SUBJECT]
    urls = list(dict.fromkeys(passage.url for passage in best))[:_SOURCES]
    seeds = [each for each in best if each.url in urls] + [each for each in candidates.answers if not each.own]
    for url in dict.fromkeys(seed.url for seed in seeds):
        own_seeds = tuple(dict.fromkeys(seed for seed in seeds if seed.url == url))
        if earlier := _chosen_before(candidates, own_seeds, own=False):
            yield from earlier
            continue
        same_page = [passage for passage in candidates.passages if passage.url == url]
        size = min(LONGEST_EXCERPT, BYTES_PER_SEED * len(own_seeds))
        yield Selection(excerpt_for(candidates.claim, same_page, shortlist, size, own_seeds), own_seeds[0], own_seeds)


def _chosen_before(candidates: Candidates, seeds: Sequence[Passage], *, own: bool) -> list[Selection]:
    """New hits that would only change an excerpt's filling are not worth another reading."""
    return [each for each in candidates.selections if each.lead.own == own and each.seeds == seeds]
