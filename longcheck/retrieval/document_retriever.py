"""The retriever over one document's contexts, the sources, and the web pages read for it.

Requests run in the background in any order. Their results are taken up here, on the caller's thread and in the
caller's order, so nothing depends on which finished first.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from longcheck.cache import Cache
from longcheck.documents.decoding import well_formed
from longcheck.errors import CheckError
from longcheck.records import Paragraph, ParsedPage, Passage, SearchResult, Usage
from longcheck.retrieval.copies import CopyFinder
from longcheck.retrieval.index import PassageIndex
from longcheck.retrieval.own import OwnPages
from longcheck.retrieval.web import limits, wikimedia
from longcheck.retrieval.web.session import WebSession
from longcheck.settings import Settings
from longcheck.text.urls import is_web_url, without_fragment


class DocumentRetriever:
    def __init__(self, text: str, own: OwnPages, session: WebSession, settings: Settings, cache: Cache) -> None:
        self._text = text
        self.own = own
        self._session = session
        self._settings = settings
        self._cache = cache
        self._queries: set[str] = set()
        self._spellings: dict[str, str] = {}
        self._pages_read: set[str] = set()
        self._indexed: set[ParsedPage] = set()
        self._fetched: dict[str, ParsedPage] = {}
        self._evidence_urls: set[str] = set()
        """The web pages that may serve as evidence. One opened only for a citation is not among them."""
        self._references_tried: set[str] = set()
        self._unread: dict[str, CheckError] = {}
        self._causes: dict[str, CheckError | None] = {}
        """For each search that found pages: why none could be read, or None if one was."""
        self._faults: set[str] = set()
        self._copies: dict[ParsedPage, bool] = {}
        self._warnings: list[str] = []

    @property
    def usage(self) -> Usage:
        return Usage(searches=len(self._queries), pages=len(self._pages_read))

    @property
    def warnings(self) -> tuple[str, ...]:
        found = [*self.own.warnings, *self._warnings, self._cache.problem]
        for reason, count in Counter(error.message for error in self._unread.values()).items():
            pages = "1 page" if count == 1 else f"{count} pages"
            found.append(f"only the search engine's snippet of {pages} could be read: {reason}")
        copies = [page.url for page, is_copy in self._copies.items() if is_copy]
        found += [f"{url} is a copy of the checked text, so it was not used as evidence" for url in copies]
        found.append(wikimedia.advice([*filter(None, found), *self._faults]))
        return tuple(dict.fromkeys(filter(None, found)))

    @property
    def can_search(self) -> bool:
        return self.own.exist or self._session.can_search

    def recall(self, query: str, limit: int) -> list[Passage]:
        if not self._session.can_search:
            return []
        reusable = self._evidence_urls if self._settings.reuse_pages else set()
        try:
            return self._own_passages(query, limit) + self._web_passages(query, limit, reusable)
        except CheckError:  # the search that follows meets it again, and fails the claim
            return []

    def prefetch(self, queries: Sequence[str] = (), urls: Sequence[str] = ()) -> None:
        if self._session.can_search:
            for query in queries:
                self._session.search(self._spelling(query))
        if self._may_open:
            for url in map(without_fragment, urls):
                if is_web_url(url) and not self.own.find_in(url, "", 1):
                    self._session.page(url, cited=True)

    def search(self, queries: Sequence[str], limit: int) -> list[list[Passage] | CheckError]:
        self.prefetch(queries)
        outcomes: list[list[Passage] | CheckError] = []
        for query in map(self._spelling, queries):
            self._queries.add(query)
            try:
                found = self._own_passages(query, limit)
                if self._session.can_search:
                    found += self._web_passages(query, limit, self._search_web(query))
                outcomes.append(found)
            except CheckError as error:
                self._faults.add(error.message)
                outcomes.append(error)
        return outcomes

    def unread(self, queries: Sequence[str]) -> CheckError | None:
        causes = [self._causes[query] for query in map(self._spelling, queries) if query in self._causes]
        return causes[0] if causes and all(causes) else None

    def cited(self, urls: Sequence[str], query: str) -> dict[str, Passage]:
        own = {url: found[0] for url in urls if (found := self.own.find_in(without_fragment(url), query, 1))}
        self._follow(dict.fromkeys(without_fragment(url) for url in urls if url not in own))
        best = {}
        for url in urls:
            page = self._fetched.get(without_fragment(url))
            if url in own:
                best[url] = own[url]
            elif page and page.url in self._evidence_urls:
                for passage in self._web_passages(query, 1, [page.url], fill=True):
                    best[url] = passage
        return best

    def open(self, url: str, query: str, limit: int) -> list[Passage]:
        url = without_fragment(url)
        if found := self.own.find_in(url, query, limit):
            return found
        if not is_web_url(url):
            raise CheckError("bad_url", "it is neither a web address nor one of the sources")
        if not self._may_open:
            raise CheckError("web_off", "the web is off (--check-citations would open it)")
        page = self._session.page(url, cited=True).result()
        if isinstance(page, CheckError):
            self._faults.add(page.message)
            raise CheckError(page.code, page.message)
        self._read([page])
        return self._web_passages(query, limit, [page.url], fill=True)

    @property
    def _may_open(self) -> bool:
        return self._session.can_search or self._settings.check_citations

    @cached_property
    def _index(self) -> PassageIndex:
        return PassageIndex()

    @cached_property
    def _copy_finder(self) -> CopyFinder:
        return CopyFinder(self._text)

    def _spelling(self, query: str) -> str:
        """Queries that differ only in case or spacing are one query."""
        query = " ".join(well_formed(query).split())
        return self._spellings.setdefault(query.casefold(), query)

    def _own_passages(self, query: str, limit: int) -> list[Passage]:
        found = self.own.find(query, limit)
        self._pages_read.update(passage.url for passage in found)
        return found

    def _web_passages(self, query: str, limit: int, urls: Iterable[str], *, fill: bool = False) -> list[Passage]:
        within = sorted(urls)
        return self._index.find(query, limit, within, fill=fill) if within else []

    def _search_web(self, query: str) -> list[str]:
        """Take up a search's pages, and give the URLs of those that may serve as evidence."""
        found = self._session.search(query).result()
        if isinstance(found, CheckError):
            raise found
        self._warnings += [found.warning] if found.warning else []
        pages, faults, lost = [], [], []
        for result, page in found.pages:
            url = without_fragment(result.url)
            if isinstance(page, ParsedPage):
                pages.append(self._fetched.setdefault(url, page))
            elif page.code == "time_limit":
                raise page
            elif page.code != "excluded":
                faults.append(page)
                if result.snippet.strip():
                    self._unread[url] = page
                    pages.append(_snippet_page(result))
                else:
                    lost.append(page)
        if not all(page.snippet for page in pages):
            self._causes[query] = None
        elif faults:
            cause = CheckError(faults[0].code, f"none of the pages that the search found could be read: {faults[0]}")
            if not pages:
                raise cause
            self._causes[query] = cause
        self._warnings += [f"a page that a search found could not be read: {error}" for error in lost]
        return self._admit(pages)

    def _follow(self, urls: Iterable[str]) -> None:
        """Fetch the first few of these references that are not at hand, while the budget lasts."""
        if not self._session.can_search:
            return
        fresh = [url for url in urls if url not in self._fetched and url not in self._references_tried]
        budget = min(limits.REFERENCES_PER_CALL, limits.REFERENCES_PER_DOCUMENT - len(self._references_tried))
        chosen = [url for url in fresh if is_web_url(url) and self._session.sites.allow(url)][:budget]
        self._references_tried.update(chosen)
        asked = {url: self._session.page(url, cited=False) for url in chosen}
        pages = {url: page for url, future in asked.items() if isinstance(page := future.result(), ParsedPage)}
        self._fetched |= pages
        self._admit(list(pages.values()))

    def _admit(self, pages: Sequence[ParsedPage]) -> list[str]:
        for page in pages:
            if page not in self._copies:
                self._copies[page] = self._copy_finder.is_copy(page)
        independent = [page for page in pages if not self._copies[page]]
        self._read(independent)
        self._evidence_urls.update(page.url for page in independent)
        return [page.url for page in independent]

    def _read(self, pages: Sequence[ParsedPage]) -> None:
        if new := [page for page in dict.fromkeys(pages) if page not in self._indexed]:
            self._index.add(new)
            self._indexed.update(new)
            self._pages_read.update(page.url for page in new if not page.snippet)


def _snippet_page(result: SearchResult) -> ParsedPage:
    paragraph = Paragraph(text=" ".join(result.snippet.split()))
    return ParsedPage(url=without_fragment(result.url), title=result.title, paragraphs=(paragraph,), snippet=True)
