"""Inline Markdown to runs, each at its exact place in the source."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from longcheck.documents.citations import MARKER, is_marker_label
from longcheck.documents.links import bare_urls
from longcheck.documents.wrapping import joint
from longcheck.records import Ornament, Run, Span, Style

# Only tags that writers use for formatting are markup: `List<String>` and `<name>` are text.
_TAG = re.compile(
    r"<(/?)(a|b|br|center|code|del|details|div|em|font|h[1-6]|hr|i|img|ins|kbd|li|mark|ol|p|s|small|span|strike|strong"
    r"|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul)(?:\s+[\w-]+=[^<>]{0,2000})?\s*/?>"
    r"|<!--(?:(?!<!--).){0,5000}?-->",
    re.IGNORECASE | re.DOTALL,
)
_SPACING_TAGS = {"br", "div", "li", "p", "td", "th"}
_STRIKING_TAGS = {"s", "del", "strike"}
_HREF = re.compile(r"""href=["']([^"']+)""")
_STYLES: dict[str, Style] = {"strong": "strong", "b": "strong", "em": "emphasis", "i": "emphasis", "code": "code"}
# What no reader sees: invisible characters, colour codes, repeated spaces, and bold marks without a partner.
_UNSEEN = re.compile(r"[\u00ad\u200b\u2060\ufeff]+|\x1b\[[\d;]{0,20}m|(?<= ) +|(?<![\d*])\*\*(?![*])")
_EXPONENT = re.compile(r"[-−+]?\d[\d.]*</")


def _citation(state: StateInline, silent: bool) -> bool:
    # Silent calls look for the end of a link's label, where `[[1]](url)` must not count as a nested link.
    found = None if silent else MARKER.match(state.src, state.pos, state.posMax)
    if not found or (state.src.startswith("(", found.end()) and rules_inline.link(state, False)):
        return bool(found)
    state.push("citation", "", 0).content = found[0]
    state.pos = found.end()
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    found = _TAG.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            token = state.push("tag", (found[2] or "").lower(), 0)
            token.content, token.info = found[0], found[1] or ""
        state.pos = found.end()
    return bool(found)


def _placed(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    """markdown-it keeps no offsets, so note on a rule's last token the stretch that the rule read."""

    def placed(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > count and state.tokens[-1].type != "text":
            state.tokens[-1].meta["span"] = (start, state.pos)
        return matched

    return placed


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 6}).enable("strikethrough")
    parser.inline.add_terminator_char("【")
    parser.inline.ruler.before("link", "citation", _placed(_citation))
    parser.inline.ruler.at("html_inline", _placed(_tag))
    for name in ("newline", "escape", "link", "image", "autolink", "entity"):
        parser.inline.ruler.at(name, _placed(getattr(rules_inline, name)))
    parser.inline.ruler.at("backticks", _placed(rules_inline.backtick))
    return parser


_PARSER = _parser()


def read_inline(text: str, masked: str, lines: Sequence[Span], env: dict[str, Any]) -> tuple[list[Run], list[Ornament]]:
    """Read the given lines of `text` as one block. The parser sees `masked`, which is as long as `text`."""
    source = "\n".join(masked[start:end] for start, end in lines)
    reader = _Reader(text, lines)
    for token in _PARSER.inline.parse(source, _PARSER, env, []):
        reader.read(token, source)
    runs = reader.runs
    if runs and runs[-1].text.endswith(" "):
        last = runs.pop()
        if last.text != " ":
            runs.append(last.model_copy(update={"span": (last.span[0], last.span[1] - 1), "text": last.text[:-1]}))
    return runs, reader.ornaments


class _Reader:
    """Walks a block's tokens with a cursor in its joined lines."""

    def __init__(self, text: str, lines: Sequence[Span]) -> None:
        self.runs: list[Run] = []
        self.ornaments: list[Ornament] = []
        self._content = "\n".join(text[start:end] for start, end in lines)
        self._lines = lines
        self._starts = [0]
        for start, end in lines:
            self._starts.append(self._starts[-1] + end - start + 1)
        self._cursor = 0
        self._styles: dict[Style, int] = {}
        self._url: str | None = None
        self._link_from = 0
        self._struck_from: list[int] = []

    def read(self, token: Token, source: str) -> None:
        start, end = token.meta.get("span", (self._cursor, self._cursor + len(token.markup)))
        if token.type == "text":
            start = max(source.find(token.content, self._cursor), self._cursor)
            end = start + len(token.content)
            if token.level and self._url and self._content[start - 1 : start] == "<":
                end = max(source.find(">", start), start)  # an autolink's token holds its URL decoded
            self._text(start, end)
        elif token.type == "text_special":
            self._add(start, end, token.content.replace("\xa0", " "))
        elif token.type in ("softbreak", "hardbreak"):
            self._line_break(end - 1)
        elif token.type == "code_inline":
            self._by_line(start + len(token.markup), end - len(token.markup), "code")
        elif token.type == "citation":
            self._by_line(start, end, "citation")
        elif token.type == "tag":
            self._html(token, start, end)
        elif token.type == "link_open":
            self._url, self._link_from, end = str(token.attrs["href"]), len(self.runs), start + 1
        elif token.type == "link_close":
            self._close_link()
        elif token.type == "image":
            self.ornaments.append(Ornament(kind="image", at=self._offset(start), text=token.content))
        else:
            self._format(token.tag, token.nesting)
        self._cursor = end

    def _format(self, tag: str, change: int) -> None:
        """Struck-out words are withdrawn, so they are neither claims nor evidence. An unclosed tag strikes nothing."""
        if tag in _STYLES:
            self._restyle(_STYLES[tag], change)
        elif tag in _STRIKING_TAGS and change > 0:
            self._struck_from.append(len(self.runs))
        elif tag in _STRIKING_TAGS and self._struck_from:
            first = self._struck_from.pop()
            self.runs, struck = self.runs[:first], self.runs[first:]
            if struck:
                text = "".join(run.text for run in struck)
                self.ornaments.append(Ornament(kind="struck", at=struck[0].span[0], text=text))

    def _restyle(self, style: Style, change: int) -> None:
        self._styles[style] = max(self._styles.get(style, 0) + change, 0)

    def _close_link(self) -> None:
        label = self.runs[self._link_from :]
        if self._url and is_marker_label("".join(run.text for run in label)):
            self.runs[self._link_from :] = [run.model_copy(update={"styles": ("citation",)}) for run in label]
        self._url = None

    def _html(self, token: Token, start: int, end: int) -> None:
        closing = token.info == "/"
        self._format(token.tag, -1 if closing else 1)
        if token.tag in _SPACING_TAGS:
            self._add(start, end, " ")
            self.ornaments += [Ornament(kind="break", at=self._offset(start))] * (token.tag == "br")
        elif token.tag == "a" and closing:
            self._close_link()
        elif token.tag == "a" and (href := _HREF.search(token.content)):
            self._url, self._link_from = href[1], len(self.runs)
        elif token.tag == "sup" and closing:
            self._restyle("citation", -1)
        elif token.tag == "sup" and _EXPONENT.match(self._content, end):
            if self._content[start - 1 : start].isalnum():
                self._add(start, end, "^")
            else:
                self._restyle("citation", 1)

    def _text(self, start: int, end: int) -> None:
        if len(self.runs) == 1 and "citation" in self.runs[0].styles and self._content.startswith(": ", start, end):
            start += 1  # the colon of a footnote's definition
        for url_start, url_end in [] if self._url else bare_urls(self._content, start, end):
            self._visible(start, url_start)
            self._url = self._content[url_start:url_end]
            self._add(url_start, url_end, self._url)
            self._url, start = None, url_end
        self._visible(start, end)

    def _visible(self, start: int, end: int) -> None:
        for unseen in _UNSEEN.finditer(self._content, start, end):
            self._by_line(start, unseen.start())
            start = unseen.end()
        self._by_line(start, end)

    def _by_line(self, start: int, end: int, *styles: Style) -> None:
        while (newline := self._content.find("\n", start, end)) >= 0:
            self._add(start, newline, self._content[start:newline], *styles)
            self._line_break(newline, *styles)
            start = newline + 1
        self._add(start, end, self._content[start:end], *styles)

    def _line_break(self, at: int, *styles: Style) -> None:
        self._add(at, at + 1, joint(self._content[max(at - 2, 0) : at], self._content[at + 1 : at + 5]), *styles)

    def _add(self, start: int, end: int, text: str, *styles: Style) -> None:
        if text.startswith(" ") and (not self.runs or self.runs[-1].text.endswith(" ")):
            start, text = start + 1, text[1:]  # markup that was left out stood between two spaces
        if text:
            held = tuple(style for style, depth in self._styles.items() if depth and style not in styles)
            span = (self._offset(start), self._offset(end))
            self.runs.append(Run(span=span, text=text, styles=(*held, *styles), url=self._url))

    def _offset(self, position: int) -> int:
        line = bisect_right(self._starts, position) - 1
        return self._lines[line][0] + position - self._starts[line]
