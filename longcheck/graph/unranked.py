"""Pools for claims that the encoders cannot read, where their scores would only throw good evidence away."""

from longcheck.graph.authority import Authority
from longcheck.graph.dossier import Find
from longcheck.graph.pool import Pool
from longcheck.graph.pooling import plain_evidence
from longcheck.graph.readout import quality_of
from longcheck.search.terms import terms

_POOL_SIZE = 5


def weigh_by_words(find: Find, authority: Authority) -> None:
    """Quality is the share of the claim's terms that a passage holds, with its source's authority."""
    dossier = find.dossier
    wanted = set(terms(dossier.claim))
    for passage in dossier.unseen(find.hits):
        share = len(wanted & set(terms(f"{passage.title} {passage.text}"))) / max(1, len(wanted))
        dossier.relevance[passage] = quality_of(share, share, authority.of(passage.url, own=passage.own))
    best = sorted(dossier.relevance.items(), key=lambda item: -item[1])[:_POOL_SIZE]
    dossier.pool = Pool(tuple(plain_evidence(dossier.claim, passage, quality) for passage, quality in best))
