"""A Kiwix archive, read in place through its own title and full-text indexes."""

import html
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from longcheck.documents.pages import page_from_bytes
from longcheck.errors import InputError, missing_extra
from longcheck.records import ParsedPage
from longcheck.text.terms import located_terms, terms
from longcheck.text.urls import is_web_url

if TYPE_CHECKING:
    from libzim.search import Search

ARCHIVE_SUFFIX = ".zim"
_ARTICLES, _ARTICLES_BY_TITLE, _RESULTS = 4, 2, 5
_MOST_WORDS, _RAREST_WORDS, _LONGEST_TITLE = 24, 4, 6
_CANONICAL = re.compile(rb'<link rel="canonical" href="([^"]+)"')


class Archive:
    def __init__(self, path: Path) -> None:
        """Raises InputError."""
        try:
            from libzim import reader, search
        except ImportError:
            raise missing_extra(f"reading {path.name}", "zim") from None
        try:
            self._archive = reader.Archive(path)
        except RuntimeError as error:
            raise InputError(f"cannot read {path}: it is no Kiwix archive, or not all of one") from error
        if not self._archive.has_fulltext_index:
            raise InputError(f"cannot read {path}: the archive has no full-text index")
        self.name = str(path)
        self.identity = str(self._archive.uuid)
        self._searcher, self._query = search.Searcher(self._archive), search.Query
        self._date = self._metadata("Date") or None
        self._source = self._metadata("Source")
        self._count = lru_cache(maxsize=20_000)(self._articles_with)
        self.article = lru_cache(maxsize=128)(self._article)

    def find(self, query: str) -> list[str]:
        """The paths of the articles that the query may be about. Raises RuntimeError where the archive is damaged."""
        by_title = list(dict.fromkeys(self._by_title(query)))[:_ARTICLES_BY_TITLE]
        return list(dict.fromkeys([*by_title, *self._by_words(query)]))[:_ARTICLES]

    def _by_title(self, query: str) -> Iterator[str]:
        """The longest titles first, and none that is part of another. A lone word must be a name."""
        spans = [word.span() for word in re.finditer(r"\w[\w'’.&-]*?(?=['’]s\b|[.]?(?:[^\w'’.&-]|$))", query)]
        spans, taken = spans[: 2 * _MOST_WORDS], set[int]()
        for size in range(_LONGEST_TITLE, 0, -1):
            for first in range(len(spans) - size + 1):
                title, words = query[spans[first][0] : spans[first + size - 1][1]], set(range(first, first + size))
                if not words & taken and title != title.lower() and terms(title):
                    with suppress(KeyError):
                        item = self._archive.get_entry_by_title(title[0].upper() + title[1:]).get_item()
                        taken |= words
                        yield item.path

    def _by_words(self, query: str) -> list[str]:
        """The index wants every word, and a false claim has one that its article lacks. So rare ones go in pairs."""
        words = list({term: query[start:end] for term, (start, end) in located_terms(query)}.values())[:_MOST_WORDS]
        weights = {word: math.log(1 + self._archive.article_count / n) for word in words if (n := self._count(word))}
        rarest = sorted(weights, key=lambda word: -weights[word])[:_RAREST_WORDS]
        names = tuple(word for word in weights if not word.islower())
        but_one = list(combinations(weights, len(weights) - 1)) if _RAREST_WORDS < len(weights) <= 12 else []
        scores: Counter[str] = Counter()
        for wanted in dict.fromkeys([tuple(weights), *but_one, names, *combinations(rarest, 2), tuple(rarest[:1])]):
            found = self._search(" ".join(wanted)).getResults(0, _RESULTS) if wanted else ()
            scores.update({path: sum(map(weights.__getitem__, wanted)) / rank for rank, path in enumerate(found, 1)})
        return [path for path, _ in scores.most_common()]

    def _articles_with(self, word: str) -> int:
        return int(self._search(word).getEstimatedMatches())

    def _search(self, words: str) -> "Search":
        return self._searcher.search(self._query().set_query(words))

    def _article(self, path: str) -> ParsedPage:
        """Raises InputError or RuntimeError."""
        item = self._archive.get_entry_by_path(path).get_item()
        markup = bytes(item.content)
        url = self._url(item.path, markup)
        page = page_from_bytes(markup, url=url, media_type=item.mimetype)
        return page.model_copy(update={"title": item.title, "date": self._date, "archived": True})

    def _url(self, path: str, markup: bytes) -> str:
        """The article on its own site, if the archive names that, and else its address in a Kiwix reader."""
        if (link := _CANONICAL.search(markup)) and is_web_url(url := html.unescape(link[1].decode(errors="replace"))):
            return url
        name = quote(path if self._archive.has_new_namespace_scheme else path.partition("/")[2], safe="/(),:!")
        if self._source and "mwoffliner" in self._metadata("Scraper"):
            return f"https://{self._source.rpartition('://')[2].partition('/')[0]}/wiki/{name}"
        return f"zim://{self.identity}.zim/{quote(path)}"

    def _metadata(self, name: str) -> str:
        return self._archive.get_metadata(name).decode(errors="replace") if name in self._archive.metadata_keys else ""
