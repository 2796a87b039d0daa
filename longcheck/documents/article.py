"""Which of a web page's blocks are its main text, and its title and date."""

import threading
import warnings
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from html import escape
from typing import Any

from lxml import etree
from lxml.html import HtmlElement

from longcheck.records import Block
from longcheck.text.urls import is_web_url

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # for trafilatura's downloader, which is not used
    import trafilatura

# Without these a copyright year passes for the page's date.
_DATES = {"extensive_search": False, "original_date": True}
_SHINGLE = 24
_NEAR = 3
_LOCK = threading.Lock()  # trafilatura shares one parser, and threads would not speed it up


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    date: str | None
    text: str = ""


def page_details(tree: HtmlElement) -> Article:
    with _LOCK:
        found = trafilatura.extract_metadata(deepcopy(tree), date_config=dict(_DATES))
    return Article(found.title or "", _last_edit(tree) or found.date)


def find_article(tree: HtmlElement, url: str) -> Article:
    copy = deepcopy(tree)
    etree.strip_attributes(copy, "colspan", "rowspan")  # trafilatura would fill in any grid that they ask for
    with _LOCK:
        found: Any = trafilatura.bare_extraction(
            copy,
            url=url if is_web_url(url) else None,
            with_metadata=True,
            include_comments=False,
            date_extraction_params=dict(_DATES),
        )
    return Article(found.title or "", _last_edit(tree) or found.date, found.text or "") if found else page_details(tree)


def _last_edit(tree: HtmlElement) -> str | None:
    """A wiki page is as old as its last edit. Left to itself, trafilatura takes its creation or a date in its text."""
    footer = tree.find(".//*[@id='footer-info-lastmod']")
    if footer is None:
        return None
    notice = f'<html><body><p class="date">{escape(footer.text_content())}</p></body></html>'
    with _LOCK:
        return trafilatura.extract_metadata(notice, date_config=dict(_DATES)).date


def main_blocks(blocks: Sequence[Block], article: Article) -> list[Block]:
    """Keep the blocks whose words trafilatura kept.

    Its own output loses exponents, spanned cells and footnotes, so it only chooses. Between the first and last blocks
    that surely match, a partial match is enough, and tables are kept, as are the headings over what is kept.
    """
    whole = _letters(article.text)
    shingles = {whole[at : at + _SHINGLE] for at in range(len(whole))}
    lines = {_letters(line) for line in article.text.splitlines()}
    units = _units(blocks)
    texts = [_letters("".join(block.text for block in unit)) for unit in units]
    shares = [_share(text, shingles) for text in texts]
    sure = [share >= 0.8 for share in shares]
    if not any(sure):
        return list(blocks)
    first, last = sure.index(True), len(sure) - sure[::-1].index(True)
    within = range(first - _NEAR, last)
    kept = [
        (text in lines and first - _NEAR <= at < last + _NEAR)
        or shares[at] >= (0.1 if at in within else 0.5)
        or (at in within and units[at][0].kind == "cell")
        for at, text in enumerate(texts)
    ]
    return [
        block
        for at, unit in enumerate(units)
        if kept[at] or (unit[0].kind == "heading" and at in within and any(kept[at + 1 : at + 1 + _NEAR]))
        for block in unit
    ]


def _units(blocks: Sequence[Block]) -> list[list[Block]]:
    """A table is kept or left whole."""
    units: list[list[Block]] = []
    for block in blocks:
        if block.cell and block.cell != (0, 0) and units:
            units[-1].append(block)
        else:
            units.append([block])
    return units


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _share(text: str, shingles: set[str]) -> float:
    starts = range(0, len(text) - _SHINGLE + 1, _SHINGLE // 2)
    return sum(text[at : at + _SHINGLE] in shingles for at in starts) / max(len(starts), 1)
