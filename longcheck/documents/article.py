"""Which of a web page's blocks are its main text, and its title and date."""

import threading
import warnings
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from lxml.html import HtmlElement

from longcheck.documents.links import is_web_url
from longcheck.records import Block

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # for trafilatura's downloader, which is not used
    import trafilatura

# Without these a copyright year passes for the page's date.
_DATES = {"extensive_search": False, "original_date": True}
_SHINGLE = 24
_LOCK = threading.Lock()  # trafilatura shares one parser, and threads would not speed it up


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    date: str | None
    text: str = ""


def page_details(tree: HtmlElement) -> Article:
    with _LOCK:
        found = trafilatura.extract_metadata(deepcopy(tree), date_config=dict(_DATES))
    return Article(found.title or "", found.date)


def find_article(tree: HtmlElement, url: str) -> Article:
    with _LOCK:
        found: Any = trafilatura.bare_extraction(
            deepcopy(tree),
            url=url if is_web_url(url) else None,
            with_metadata=True,
            include_comments=False,
            date_extraction_params=dict(_DATES),
        )
    return Article(found.title or "", found.date, found.text or "") if found else page_details(tree)


def main_blocks(blocks: Sequence[Block], article: Article) -> list[Block]:
    """Keep the blocks whose words trafilatura kept.

    Its own output loses exponents, spanned cells and footnotes, so it only chooses. A short block could match by
    chance, so it counts only next to a long one; headings and tables within the main text are always kept.
    """
    whole = _letters(article.text)
    shingles = {whole[at : at + _SHINGLE] for at in range(len(whole))}
    lines = {_letters(line) for line in article.text.splitlines()}
    units = _units(blocks)
    texts = [_letters("".join(block.text for block in unit)) for unit in units]
    sure = [_share(text, shingles) >= 0.5 for text in texts]
    if not any(sure):
        return list(blocks)
    first, last = sure.index(True), len(sure) - sure[::-1].index(True)
    kept: list[Block] = []
    for at, (unit, text) in enumerate(zip(units, texts, strict=True)):
        structural = unit[0].kind in ("heading", "cell") and first - 3 <= at < last
        named = text in lines and (first <= at < last or any(sure[max(at - 2, 0) : at + 3]))
        if sure[at] or structural or named:
            kept += unit
    return kept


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
