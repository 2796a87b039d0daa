"""Footnote markers in HTML, and the outside sources that their notes name."""

import re
from functools import cached_property
from itertools import islice
from urllib.parse import unquote

from lxml.html import HtmlElement

from longcheck.documents.layout import UnplacedRun
from longcheck.documents.links import bare_urls
from longcheck.text.urls import host_of, is_web_url

_BRACKETED = re.compile(r"\[(?:[a-z]{1,5} ?)?\w{1,3}\]", re.IGNORECASE)
_NUMBERS = re.compile(r"\d{1,3}(?:[,–-] ?\d{1,3})*|[*†‡]")
_BACK_LINKS = ("↑", "↩", "↩\ufe0e", "^", "¶", "#")
_LINKS_SEARCHED = 100


class Footnotes:
    def __init__(self, tree: HtmlElement, url: str) -> None:
        self._tree = tree
        self._host = host_of(url)
        self._sources: dict[str, str | None] = {}

    def marker(self, element: HtmlElement, preceding: str) -> list[UnplacedRun] | None:
        """What stands for the element if it is a footnote's marker or its link back; otherwise None."""
        if element.tag not in ("a", "sup") or len(element) > 5:
            return None
        label = element.text_content().strip()
        if element.tag == "sup":
            # A raised number is an exponent after a letter or digit, and a footnote after punctuation.
            unlinked = element.find(".//a") is None and preceding in tuple('.,;:”"')
            return [UnplacedRun(label, ("citation",))] if unlinked and _NUMBERS.fullmatch(label) else None
        target = target_of(element)
        if target.startswith("#") and label in _BACK_LINKS:
            return []
        raised = element.getparent().tag == "sup" or element.find("sup") is not None
        if not (_BRACKETED.fullmatch(label) or (raised and _NUMBERS.fullmatch(label))):
            return None
        if "#" in target and unquote(target.partition("#")[2]) in self._anchors:
            return [UnplacedRun(label, ("citation",), self._source(unquote(target.partition("#")[2])))]
        return [UnplacedRun(label, ("citation",), None if target.startswith("#") else target or None)]

    @cached_property
    def _anchors(self) -> dict[str, HtmlElement]:
        named = {element.get("name"): element for element in self._tree.iterfind(".//a[@name]")}
        return named | {element.get("id"): element for element in self._tree.iterfind(".//*[@id]")}

    def _source(self, anchor: str) -> str | None:
        if anchor not in self._sources:
            note = self._note(anchor)
            # A short note, such as "King 2003, p. 41", links on to its entry in the bibliography.
            onward = (unquote(target[1:]) for target in _targets(note) if target.startswith("#"))
            entries = (self._note(name) for name in onward if name in self._anchors)
            self._sources[anchor] = self._outside(note) or next(
                (url for entry in entries if entry.tag in ("cite", "li") and (url := self._outside(entry))), None
            )
        return self._sources[anchor]

    def _note(self, anchor: str) -> HtmlElement:
        element = self._anchors[anchor]
        parent = element.getparent()
        return parent if element.tag == "a" and parent.tag in ("li", "p") else element

    def _outside(self, note: HtmlElement) -> str | None:
        text = "".join(islice(note.itertext(), 100))
        targets = _targets(note)
        targets += (text[start:end] for start, end in bare_urls(text, 0, len(text)))
        return next((url for url in targets if is_web_url(url) and not self._is_inside(url)), None)

    def _is_inside(self, url: str) -> bool:
        host = host_of(url)
        return host == self._host or host.endswith(".wikipedia.org")  # its notes link words such as "ISBN" to articles


def target_of(link: HtmlElement) -> str:
    target: str = link.get("href", "").strip()
    return f"https:{target}" if target.startswith("//") else target


def _targets(note: HtmlElement) -> list[str]:
    return [target_of(link) for link in islice(note.iter("a"), _LINKS_SEARCHED)]
