"""Choosing the sentences, rows or fields that together cover a claim."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from longcheck.evidence.premises import body_of
from longcheck.evidence.shortlist import Shortlist
from longcheck.records import Passage
from longcheck.text.terms import terms

Excerpt = tuple[Passage, ...]
"""In the order of the sources, and of each one's text."""

# Sizes are in bytes, since a Chinese character says about as much as three letters.
LONGEST_EXCERPT = 1000
BYTES_PER_SEED = 330
_ENOUGH_WHEN_COVERED = 400
_COVERED = 0.9
# Unrelated words have cosines up to about this.
_CHANCE_LIKENESS = 0.3
_WEIGHT_LEFT = 0.4
# In shares of the claim's weight.
_NEIGHBOUR, _ANTECEDENT, _OPENING, _OTHER_SOURCE = 0.015, 0.1, 0.02, 0.01
_LEANS_BACK = re.compile(
    r"^\W*(?:[\w,]+ ){0,5}?(?:he|she|it|they|his|her|its|their|this|these|that)\b"
    r"|^(?:Those|Both|Such|There|However|But|Instead|Also|Yes|No)\b"
    r"|^The [a-z]+ (?:[a-z]+ed|is|was|has|had|also)\b",
    re.IGNORECASE,
)


def excerpt_for(
    claim: str, hits: Sequence[Passage], shortlist: Shortlist, size: int, seeds: Sequence[Passage] = ()
) -> Excerpt:
    """A greedy cover of the claim's rarer words, from the `seeds` on, leaning to the neighbours of what it has."""
    offered = _with_neighbours(_without_other_records(claim, hits))
    bodies = [body_of(passage) for passage in offered]
    sizes = np.array([len(body.encode()) for body in bodies])
    labelled = [f"{each.title}\n{each.heading}\n{body}" for each, body in zip(offered, bodies, strict=True)]
    likeness, rarities = shortlist.matches(claim, labelled)
    matches = ((likeness - _CHANCE_LIKENESS) / (1 - _CHANCE_LIKENESS)).clip(0)
    weights = rarities * np.log1p((len(offered) + 5) / (matches**2).sum(0).clip(1))
    weights /= max(weights.sum(), 1e-9)
    brevity = (300 / (sizes + 150)) ** 0.3
    urls, positions = np.array([each.url for each in offered]), np.array([each.position for each in offered])
    bonus = _OPENING * (positions == 0)
    forced = [offered.index(seed) for seed in seeds if seed in offered]
    chosen: list[int] = []
    left = weights.copy()
    while len(chosen) < len(offered):
        gains = matches @ left * brevity + bonus - _OTHER_SOURCE * ~np.isin(urls, urls[chosen])
        gains[chosen] = -np.inf
        best = forced.pop(0) if forced else int(gains.argmax())
        if chosen and offered[best] not in seeds:
            is_covered = matches[chosen].max(0) @ weights >= _COVERED
            if sizes[chosen].sum() + sizes[best] / 2 > (min(size, _ENOUGH_WHEN_COVERED) if is_covered else size):
                break
        share = float(matches[best] @ weights)
        chosen.append(best)
        left *= 1 - (1 - _WEIGHT_LEFT) * matches[best]
        distances = np.where(urls == urls[best], positions - positions[best], 0)
        bonus += (abs(distances) == 1) * _NEIGHBOUR * (1 + 4 * share)
        if not offered[best].cells and _LEANS_BACK.search(bodies[best]):
            bonus += (distances == -1) * _ANTECEDENT * 2 * share
    return in_order([offered[at] for at in chosen])


def in_order(passages: Sequence[Passage]) -> Excerpt:
    urls = list(dict.fromkeys(passage.url for passage in passages))
    return tuple(sorted(passages, key=lambda passage: (urls.index(passage.url), passage.position)))


def _with_neighbours(hits: Sequence[Passage]) -> list[Passage]:
    """A search may have left out the sentence that a hit leans on, or the one that takes it back."""
    found = {(hit.url, hit.text): hit for hit in reversed(hits)}
    offered = {(hit.url, hit.text): found[hit.url, hit.text] for hit in hits}
    for hit in hits:
        for text, step in () if hit.cells else ((hit.before, -1), (hit.after, 1)):
            if text and (hit.url, text) not in offered:
                before, after = ("", hit.text) if step < 0 else (hit.text, "")
                offered[hit.url, text] = replace(
                    hit, text=text, before=before, after=after, links=(), position=hit.position + step
                )
    return list(offered.values())


def _without_other_records(claim: str, hits: Sequence[Passage]) -> list[Passage]:
    """Where the claim names some of a table's rows, the rest could only lend it their values."""
    wanted = set(terms(claim))
    tables: dict[tuple[str, ...], list[Passage]] = {}
    for hit in hits:
        if len(hit.cells) > 1:
            tables.setdefault((hit.url, hit.heading, hit.cells[0][0]), []).append(hit)
    others = set()
    for rows in tables.values():
        names = [{cell for cell in row.cells if _names(cell[1], wanted)} for row in rows]
        counts = Counter(cell for cells in names for cell in cells)
        rarest = {cell for cell, count in counts.items() if count == min(counts.values())}
        others |= {row for row, cells in zip(rows, names, strict=True) if rarest and not cells & rarest}
    return [hit for hit in hits if hit not in others]


def _names(value: str, wanted: set[str]) -> bool:
    words = terms(value)
    return bool(words) and words[0][0].isalpha() and set(words) <= wanted
