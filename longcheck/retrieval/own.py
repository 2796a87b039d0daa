"""The pages that the user brought for one document: its contexts, and the sources."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from longcheck.documents.decoding import well_formed
from longcheck.documents.pages import parse_page
from longcheck.records import Page, ParsedPage, Passage
from longcheck.retrieval.archived_pages import ArchivedPages
from longcheck.retrieval.index import PassageIndex
from longcheck.retrieval.sources import Sources
from longcheck.retrieval.unread import NO_TEXT, unread_warnings
from longcheck.text.language import language_of_source

Contexts = Sequence[str | Page | ParsedPage]
_SAMPLE, _GOOD_PART = 100, 0.15


class OwnPages:
    def __init__(self, contexts: Contexts | None, sources: Sources | None) -> None:
        self.exist = contexts is not None or sources is not None
        self.warnings = sources.warnings if sources else ()
        self._moved = sources.moved if sources else {}
        self._sources = sources.index if sources else None
        self._archived = ArchivedPages(sources.archives) if sources and sources.archives else None
        self._contexts = PassageIndex() if contexts else None
        if contexts and self._contexts is not None:
            pages = [parsed_context(context, number) for number, context in enumerate(contexts, start=1)]
            self._contexts.add(pages)
            causes = {page.url: "; ".join(page.unread) if page.paragraphs else NO_TEXT for page in pages}
            self.warnings += unread_warnings({url: cause for url, cause in causes.items() if cause})

    @cached_property
    def languages(self) -> frozenset[str]:
        """Those in which a good part of the pages is written."""
        found: set[str] = set()
        for index in filter(None, (self._contexts, self._sources)):
            counts = Counter(filter(None, (language_of_source(each.text) for each in index.openings(_SAMPLE))))
            found |= {code for code, count in counts.items() if count >= _GOOD_PART * counts.total()}
        return frozenset(found)

    def has_more_than(self, passages: int) -> bool:
        return any(len(index) > passages for index in filter(None, (self._contexts, self._sources)))

    def find(self, query: str, limit: int) -> list[Passage]:
        """Up to `limit` from each. A few passages are all worth reading, even if they share no word with the query."""
        found = []
        if self._contexts is not None:
            found += self._contexts.find(query, limit, fill=True)
        if self._sources is not None:
            found += self._sources.find(query, limit, fill=len(self._sources) <= limit)
        if self._archived:
            found += self._archived.find(query, limit)
        return found

    def find_in(self, url: str, query: str, limit: int) -> list[Passage]:
        """The best passages of one page; none only if there is no such page."""
        for index in (self._contexts, self._sources):
            if index is not None and (found := index.find(query, limit, self._moved.get(url, url), fill=True)):
                return found
        return []


def context_urls(contexts: Contexts) -> list[str]:
    return [_url_of(context, number) for number, context in enumerate(contexts, start=1)]


def _url_of(context: str | Page | ParsedPage, number: int) -> str:
    return ("" if isinstance(context, str) else context.url) or f"context:{number}"


def parsed_context(context: str | Page | ParsedPage, number: int) -> ParsedPage:
    if isinstance(context, ParsedPage):
        return context
    fields = {"text": context} if isinstance(context, str) else context.model_dump()
    fields["url"] = _url_of(context, number)
    return parse_page(Page.model_validate_json(well_formed(json.dumps(fields, ensure_ascii=False))), own=True)
