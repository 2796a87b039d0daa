"""Which of a search's passages are worth reading, and which of their links are worth following."""

from collections.abc import Sequence

from longcheck.evidence.builder import Builder, links_of
from longcheck.evidence.candidates import Candidates
from longcheck.evidence.hits import Hits
from longcheck.records import Passage

BEST = 3
"""How many of a claim's most relevant passages the NLI model reads."""
SHORTLIST, QUICK_SHORTLIST = 12, 8
"""How many passages the reranker reads. The embedded engine's time goes on that; an LLM's does not."""
ANSWERS = 0.0
"""The reranker's logit from which a passage is taken to answer a query."""
_SHORTLIST_OF_A_FOLLOW_UP = 4
# Below this relevance a passage's links are not worth a request.
_WORTH_FOLLOWING = 2.0


def rank(builder: Builder, found: Sequence[Hits], shortlist: int = SHORTLIST) -> list[Candidates]:
    """Each claim's candidates, with the most promising of the new passages scored for relevance to it."""
    ranked = [hits.pool.candidates.copy_for(hits.claim) for hits in found]
    fresh = []
    for hits, candidates in zip(found, ranked, strict=True):
        size = _SHORTLIST_OF_A_FOLLOW_UP if _is_follow_up(hits) else shortlist
        fresh += [
            (candidates, each) for each in builder.shortlist.best(hits.query, candidates.unseen(hits.passages), size)
        ]
    scores = builder.relevance([(candidates.claim, passage) for candidates, passage in fresh])
    for (candidates, passage), score in zip(fresh, scores, strict=True):
        candidates.relevance[passage] = score
    for hits, candidates in zip(found, ranked, strict=True):
        if _is_follow_up(hits):
            candidates.answers += _answer(builder, hits, candidates)
    return ranked


def unread(candidates: Candidates, best: int) -> list[Passage]:
    """Those of the best passages and the answers that are not yet nodes."""
    wanted = dict.fromkeys([*candidates.ranked()[:best], *candidates.answers])
    return [passage for passage in wanted if passage not in candidates.nodes]


def links_to_follow(candidates: Candidates, best: int) -> dict[tuple[str, Passage], list[str]]:
    """The URLs that the unread passages cite, under the keys of CitedPages."""
    return {
        (candidates.claim, passage): list(links)
        for passage in unread(candidates, best)
        if candidates.relevance[passage] >= _WORTH_FOLLOWING and (links := links_of(passage))
    }


def _is_follow_up(hits: Hits) -> bool:
    return bool(hits.pool.candidates.nodes) and hits.query != hits.claim


def _answer(builder: Builder, hits: Hits, candidates: Candidates) -> list[Passage]:
    """A passage that answers the open part of a claim is worth reading, however it ranks for the whole."""
    offered = [each for each in hits.passages if each in candidates.relevance and each not in candidates.nodes]
    passages = builder.shortlist.best(hits.query, offered, _SHORTLIST_OF_A_FOLLOW_UP)
    scores = builder.relevance([(hits.query, passage) for passage in passages])
    return [passages[scores.index(max(scores))]] if scores and max(scores) >= ANSWERS else []
