"""HTML to blocks: all that a reader of the page sees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from lxml import etree
from lxml.html import HtmlElement, HTMLParser
from w3lib.encoding import html_to_unicode

from longcheck.documents.decoding import decode
from longcheck.documents.footnotes import Footnotes, target_of
from longcheck.documents.html_tables import holds_data, table_drafts
from longcheck.documents.layout import CONTAINER_TAGS, UnplacedBlock, UnplacedRun, lay_out, text_of, tidied, unwrapped
from longcheck.documents.limits import MAX_CONTAINERS, MAX_HTML_TAGS, check_limit
from longcheck.documents.links import outside_link
from longcheck.documents.wrapping import looks_like_code
from longcheck.errors import InputError
from longcheck.records import Container, Document, Ornament, Style

_NOT_PROSE = re.compile(r"title|script|style|template|svg|iframe|select|textarea|button|nav|annotation|r[tp]")
_STRUCK = ("s", "del", "strike")
_BLOCK = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer"
    r"|form|h[1-6r]|header|html|legend|li|main|[ou]l|p|pre|section|summary|table|t[dhr]"
)
_STYLES: dict[str, Style] = {"b": "strong", "strong": "strong", "i": "emphasis", "em": "emphasis", "code": "code"}
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden|text-decoration[^;]*line-through", re.IGNORECASE)
_OPENS_ON_A_CLICK = re.compile(r"until-found|\btabs?\b|tabpanel|collaps|accordion|panel|answer|more", re.IGNORECASE)
_WIKI_FURNITURE = re.compile(r"\b(?:mw-editsection|mw-cite-backlink|Inline-Template)\b")
_EXPONENT = re.compile(r"[-−–+]?(?:\d[\d.,/]*|[a-z])[-−+]?|[-−+]")
_TEX = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)


def decode_html(data: bytes, media_type: str = "") -> str:
    """By the HTML standard: a byte-order mark, then the charset that is declared, then a guess."""
    # The standard has no UTF-16 without a mark, but editors save it.
    return decode(data) if b"\0" in data[:2] else html_to_unicode(media_type, data)[1]


def parse_html(markup: str) -> HtmlElement:
    check_limit(markup.count("<"), MAX_HTML_TAGS, "HTML tags")
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # libxml2 stops at the first closing </html>, where a browser reads on.
    tree = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", markup).encode() + b"<p></p>", parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise InputError("its HTML is nested too deep to be read whole")
    base = tree.find("head/base[@href]")
    for link in tree.iterfind(".//a[@href]") if base is not None else ():
        if not link.get("href").startswith("#"):
            link.set("href", outside_link(target_of(base), link.get("href")) or link.get("href"))
    return tree


def html_document(tree: HtmlElement, url: str = "", *, ornaments: bool = False) -> Document:
    """Links stay as the page writes them; footnote markers point at the outside sources of their notes.

    Only a document that is drawn again needs its `ornaments`.
    """
    walker = _Walker(Footnotes(tree, url), ornaments=ornaments)
    return lay_out(walker.drafts(tree), tree.findtext("head/title") or "")


def menu_words(tree: HtmlElement) -> int:
    """How many words `html_document` leaves out because the page marks them as navigation."""
    texts = tree.xpath("(//nav | //*[@role='navigation'])//text()[not(parent::script or parent::style)]")
    return sum(len(text.split()) for text in texts)


@dataclass(frozen=True, slots=True)
class _Setting:
    """What an element passes on to the text inside it."""

    role: UnplacedBlock
    style: UnplacedRun
    verbatim: bool = False
    counter: Iterator[int] | None = None
    within: tuple[Container, ...] = ()


class _Walker:
    """Goes through a tree without recursion, as pages nest deep. A flat walker reads a table cell, as one block."""

    def __init__(self, footnotes: Footnotes, *, ornaments: bool, flat: bool = False) -> None:
        self._ornaments = ornaments
        self._ids = count()
        self._footnotes = footnotes
        self._flat = flat
        self._settings = [_Setting(UnplacedBlock("paragraph"), UnplacedRun(""))]
        self._lines: list[list[UnplacedRun]] = [[]]
        self._drafts: list[UnplacedBlock] = []
        self._number: int | None = None

    def drafts(self, root: HtmlElement) -> list[UnplacedBlock]:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                self._leave(element)
                self._write(None if element is root else element.tail)
            elif self._enter(element):
                self._write(element.text)
            else:
                walk.skip_subtree()
        self._flush()
        return self._drafts

    def _enter(self, element: HtmlElement) -> bool:
        """Open an element, and say whether its content is still to be read."""
        if _BLOCK.fullmatch(element.tag):
            self._flush()
        self._settings.append(self._nested(self._setting(element), element.tag))
        if self._ornaments and (ornament := _ornament_of(element, in_a_cell=self._flat)):
            self._lines[-1].append(UnplacedRun.of(ornament))
        if _is_unseen(element):
            return False
        if element.tag == "br":
            self._lines.append([])
        elif element.tag == "table" and not self._flat and holds_data(element):
            for row in [row for row in element.iter("tr", "tbody") if _is_unseen(row)]:
                row.clear()
            self._drafts += (
                replace(each, within=self._settings[-1].within) for each in table_drafts(element, self._cell)
            )
            return False
        elif (marker := self._footnotes.marker(element, self._last_character())) is not None:
            self._lines[-1] += marker
            return False
        elif formula := _formula(element):
            self._write(formula)
            return False
        elif element.tag == "sup" and _EXPONENT.fullmatch(element.text_content().strip()):
            self._write("^")
        return True

    def _leave(self, element: HtmlElement) -> None:
        if _BLOCK.fullmatch(element.tag):
            self._flush()
        self._settings.pop()

    def _setting(self, element: HtmlElement) -> _Setting:
        outer, tag = self._settings[-1], element.tag
        role, style = outer.role, outer.style
        if tag in _STYLES and _STYLES[tag] not in style.styles:
            return replace(outer, style=replace(style, styles=(*style.styles, _STYLES[tag])))
        if tag == "a" and not element.get("href", "#").startswith("#"):
            return replace(outer, style=replace(style, url=target_of(element)))
        if tag in ("h1", "h2", "h3", "h4", "h5", "h6"):
            return replace(outer, role=UnplacedBlock("heading", level=int(tag[1])))
        if tag in ("ol", "ul"):
            start = int(found[0]) if (found := re.fullmatch(r"\d{1,9}", element.get("start", ""))) else 1
            return replace(outer, counter=iter(range(start, 2**31)) if tag == "ol" else None)
        if tag == "li":
            self._number = next(outer.counter) if outer.counter else None
            return replace(outer, role=UnplacedBlock("item", level=role.level + 1 if role.kind == "item" else 1))
        if tag == "blockquote" and role.kind == "paragraph":
            return replace(outer, role=UnplacedBlock("quote"))
        if tag == "pre":
            is_code = element.find("code") is not None or looks_like_code(element.text_content().splitlines())
            return replace(outer, role=UnplacedBlock("code") if is_code else role, verbatim=True)
        return outer

    def _nested(self, setting: _Setting, tag: str) -> _Setting:
        if not (kind := CONTAINER_TAGS.get(tag)) or len(setting.within) == MAX_CONTAINERS:
            return setting
        container = Container(kind=kind, id=next(self._ids), number=self._number if kind == "item" else None)
        return replace(setting, within=(*setting.within, container))

    def _write(self, text: str | None) -> None:
        setting = self._settings[-1]
        first, *others = text.split("\n") if text and setting.verbatim else [text or ""]
        if first:
            self._lines[-1].append(UnplacedRun(first, setting.style.styles, setting.style.url))
        self._lines += ([UnplacedRun(line, setting.style.styles, setting.style.url)] for line in others)

    def _last_character(self) -> str:
        return self._lines[-1][-1].text[-1:] if self._lines[-1] else ""

    def _flush(self) -> None:
        setting, lines, self._lines = self._settings[-1], self._lines, [[]]
        role = replace(setting.role, within=setting.within)
        if role.kind == "code":
            code = "\n".join(text_of(each for each in line if not each.ornament) for line in lines)
            self._drafts.append(replace(role, pieces=[UnplacedRun(code.strip("\n"), ("code",))]))
            return
        if role.kind == "heading":
            lines = [[piece for line in lines for piece in (*line, UnplacedRun(" "))]]
        for pieces in unwrapped(lines):
            self._drafts.append(replace(role, pieces=pieces, number=self._number if role.kind == "item" else None))
            if any(not each.ornament and each.text.strip() for each in pieces):
                self._number = None  # only an item's first block bears its number

    def _cell(self, cell: HtmlElement) -> list[UnplacedRun]:
        pieces: list[UnplacedRun] = []
        for draft in _Walker(self._footnotes, ornaments=self._ornaments, flat=True).drafts(cell):
            if pieces:
                pieces.append(UnplacedRun(", " if draft.kind == "item" else " "))
            pieces += tidied(draft.pieces)
        return pieces


def _ornament_of(element: HtmlElement, *, in_a_cell: bool) -> Ornament | None:
    tag = element.tag
    if tag in _STRUCK or "line-through" in element.get("style", ""):
        return Ornament(kind="struck", text=" ".join(element.text_content().split()))
    if tag == "img" and element.get("alt", "").strip() and not _formula(element) and not _is_unseen(element):
        return Ornament(kind="image", text=element.get("alt"))
    if tag == "input" and element.get("type", "").lower() == "checkbox":
        return Ornament(kind="task" if element.get("checked") is None else "done")
    if tag == "hr" or (tag == "br" and in_a_cell):
        return Ornament(kind="break" if in_a_cell else "rule")
    return None


def _is_unseen(element: HtmlElement) -> bool:
    """Tabs and folded sections are hidden only until a click, and a whole page only until its scripts have run."""
    if element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
        names = " ".join(element.get(name, "") for name in ("hidden", "role", "class", "id"))
        is_folded = _BLOCK.fullmatch(element.tag) and _OPENS_ON_A_CLICK.search(names)
        if not is_folded and element.tag not in ("html", "body", "main"):
            return True
    return (
        bool(_NOT_PROSE.fullmatch(element.tag))
        or element.tag in _STRUCK
        or element.get("role") == "navigation"
        or bool(_WIKI_FURNITURE.search(element.get("class", "")))
    )


def _formula(element: HtmlElement) -> str:
    """The TeX of a formula, whose markup would run its symbols together."""
    if element.tag == "math":
        tex = element.get("alttext") or element.findtext(".//annotation") or ""
    else:
        tex = element.get("alt", "") if element.tag == "img" and "math" in element.get("class", "") else ""
    return str(found[1] if (found := _TEX.fullmatch(tex)) else tex)
