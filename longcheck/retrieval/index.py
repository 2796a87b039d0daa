"""A full-text index of passages, in memory or in a folder.

Scores are BM25's, but put together here. Tantivy's own count deleted passages and vary with how the index came to be,
so an updated index would rank differently from a fresh one.
"""

import math
import zlib
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path

import tantivy
from pydantic import TypeAdapter
from tantivy import Occur, Query

from longcheck.documents.decoding import well_formed
from longcheck.records import ParsedPage, Passage
from longcheck.retrieval.passages import split_passages
from longcheck.text.terms import terms
from longcheck.text.urls import without_fragment

_K1, _B, _USUAL_LENGTH = 1.2, 0.4, 24
# A term's second occurrence is indexed as a term of its own, and adds what BM25 would.
_AGAIN, _AGAIN_WEIGHT = "+", _K1 / (2 + _K1)
# So is a term that only the passage before has, since "She was born in 1902" names nobody.
_BEFORE, _BEFORE_WEIGHT = "<", 0.3
# In a large index only passages with one of the query's rarer terms are scored, which bounds a look-up's cost.
_CANDIDATES = 20_000
_PASSAGE = TypeAdapter(Passage)
_terms_of = lru_cache(maxsize=8)(terms)  # neighbouring passages share most of their texts


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="basic")
    builder.add_text_field("page", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("origin", tokenizer_name="raw", index_option="basic")
    builder.add_float_field("brevity", fast=True)
    builder.add_unsigned_field("order", fast=True)
    builder.add_bytes_field("passage", stored=True)
    return builder.build()


_SCHEMA = _schema()


class PassageIndex:
    """It reads the snapshot that it opened or last wrote, whatever other processes do to the folder."""

    def __init__(self, folder: Path | None = None) -> None:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        self._index = tantivy.Index(_SCHEMA, str(folder) if folder else None)
        self._writer_bytes = 100_000_000 if folder else 15_000_000  # the least allowed, and the quickest to set up
        self._index.config_reader("manual")
        self._searcher = self._index.searcher()

    def __len__(self) -> int:
        return self._searcher.num_docs

    def add(self, pages: Iterable[ParsedPage]) -> None:
        self.update([("", pages)], ())

    def update(self, added: Collection[tuple[str, Iterable[ParsedPage]]], removed: Collection[str]) -> None:
        """Add and remove pages by their origin, all or nothing."""
        if not added and not removed:
            return
        writer = self._index.writer(heap_size=self._writer_bytes, num_threads=1)
        try:
            for origin in removed:
                writer.delete_documents_by_term("origin", origin)
            for origin, pages in added:
                for page in pages:
                    for position, passage in enumerate(split_passages(page)):
                        writer.add_document(_entry(passage, position, origin))
            writer.commit()
        finally:
            writer.wait_merging_threads()  # this also lets go of the folder
        self._index.reload()
        self._searcher = self._index.searcher()

    def origins(self) -> set[str]:
        return {origin for origin, _ in self._searcher.terms_with_prefix("origin", "") if self._count("origin", origin)}

    def find(
        self, query: str, limit: int, url: str | Collection[str] | None = None, *, fill: bool = False
    ) -> list[Passage]:
        """The best passages, within the page or pages of `url` if given. `fill` adds those that match no term."""
        counts = {term: count for term in sorted(set(terms(query))) if (count := self._count("terms", term))}
        clauses = []
        for term, count in counts.items():
            weight = math.log(1 + (len(self) - count + 0.5) / (count + 0.5))
            shares = {term: 1, term + _AGAIN: _AGAIN_WEIGHT, term + _BEFORE: _BEFORE_WEIGHT}
            clauses += [_scored(indexed, weight * share) for indexed, share in shares.items()]
        required = []
        if url is not None:
            pages = [_page_key(page) for page in ([url] if isinstance(url, str) else url)]
            required.append(Query.term_set_query(_SCHEMA, "page", pages))
        elif fill:
            required.append(Query.all_query())
        if not fill:
            needed = _rarest(counts) if url is None else list(counts)
            required.append(Query.term_set_query(_SCHEMA, "terms", needed))
        clauses += [(Occur.Must, Query.const_score_query(part, 0.0)) for part in required]
        return list(dict.fromkeys(map(_PASSAGE.validate_json, self._best(clauses, limit))))

    def openings(self, limit: int) -> list[Passage]:
        """The first passage of each page, then the second ones, and so on."""
        hits = self._searcher.search(Query.all_query(), limit, order_by_field="order", order=tantivy.Order.Asc).hits
        return [_PASSAGE.validate_json(self._searcher.doc(address)["passage"][0]) for _, address in hits]

    def _best(self, clauses: list[tuple[Occur, Query]], limit: int) -> list[bytes]:
        """Tantivy breaks ties by where passages happen to lie, so take all that tie for last place, and sort."""
        if limit <= 0:
            return []
        query, depth = Query.boolean_query(clauses), limit + 50
        while True:
            hits = self._searcher.search(query, depth, count=False, weight_by_field="brevity").hits
            if len(hits) < depth or hits[-1][0] < hits[limit - 1][0]:
                break
            depth *= 8
        orders = self._searcher.fast_field_values("order", [address for _, address in hits])
        ranks = [(-score, order) for (score, _), order in zip(hits, orders, strict=True)]
        last = max(sorted(ranks)[:limit], default=(0, 0))
        best = [
            (rank, self._searcher.doc(address)["passage"][0])
            for rank, (_, address) in zip(ranks, hits, strict=True)
            if rank <= last
        ]
        return [stored for _, stored in sorted(best)[:limit]]

    def _count(self, field: str, term: str) -> int:
        """Unlike doc_freq, this leaves out deleted passages."""
        found = self._searcher.search(Query.term_query(_SCHEMA, field, term, "basic"), 1)
        return int(found.count)  # type: ignore[attr-defined]  # tantivy's stubs leave it out


def _scored(term: str, weight: float) -> tuple[Occur, Query]:
    # Multiples of 1/1024 add up exactly in float32, in whatever order tantivy adds them.
    exact = math.ceil(weight * 1024) / 1024
    return Occur.Should, Query.const_score_query(Query.term_query(_SCHEMA, "terms", term, "basic"), exact)


def _rarest(counts: dict[str, int]) -> list[str]:
    chosen: list[str] = []
    total = 0
    for term in sorted(counts, key=counts.__getitem__):
        total += counts[term]
        if len(chosen) >= 2 and total > _CANDIDATES:
            break
        chosen.append(term)
    return chosen


def _entry(passage: Passage, position: int, origin: str) -> tantivy.Document:
    labels = _terms_of(passage.title) + _terms_of(passage.heading) + _terms_of(" ".join(passage.headers))
    words = Counter(labels + _terms_of(passage.text))
    again = [word + _AGAIN for word, count in words.items() if count > 1]
    before = [word + _BEFORE for word in _terms_of(passage.before) if word not in words]
    # Ties go to the earlier passage, then by a hash that stays the same when the sources move to another folder.
    lot = zlib.crc32(f"{passage.text} {passage.url.rpartition('/')[2]}".encode())
    brevity = (1 + _K1) / (1 + _K1 * (1 - _B + _B * words.total() / _USUAL_LENGTH))
    entry = tantivy.Document()
    entry.add_text("terms", " ".join([*words, *again, *before]))
    entry.add_text("page", _page_key(passage.url))
    entry.add_text("origin", origin)
    entry.add_float("brevity", 2 ** (10 * brevity) - 2)  # tantivy multiplies a score by log2(2 + this), if this > 0
    entry.add_unsigned("order", position << 32 | lot)
    entry.add_bytes("passage", _PASSAGE.dump_json(passage, exclude_defaults=True))
    return entry


def _page_key(url: str) -> str:
    return well_formed(without_fragment(url))
