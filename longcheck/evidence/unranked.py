"""Pools for claims that the encoders cannot read, where their scores would only throw good evidence away."""

from longcheck.evidence.authority import Authority
from longcheck.evidence.hits import Hits
from longcheck.evidence.pool import Pool
from longcheck.evidence.pooling import plain_evidence
from longcheck.evidence.readout import quality_of
from longcheck.text.terms import terms

_POOL_SIZE = 5


def pool_by_words(hits: Hits, authority: Authority) -> Pool:
    """Quality is the share of the claim's terms that a passage holds, with its source's authority."""
    candidates = hits.pool.candidates.copy_for(hits.claim)
    wanted = set(terms(hits.claim))
    for passage in candidates.unseen(hits.passages, authority):
        candidates.passages.append(passage)
        share = len(wanted & set(terms(f"{passage.title} {passage.text}"))) / max(1, len(wanted))
        candidates.relevance[passage] = quality_of(share, share, authority.of(passage))
    best = sorted(candidates.relevance.items(), key=lambda item: -item[1])[:_POOL_SIZE]
    return Pool(tuple(plain_evidence(hits.claim, passage, quality) for passage, quality in best), candidates=candidates)
