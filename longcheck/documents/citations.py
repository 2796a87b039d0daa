"""Citation markers, and the source lists that say where they point."""

import re
from collections.abc import Iterator, Mapping, Sequence

from longcheck.documents.links import bare_urls
from longcheck.records import Block, Run
from longcheck.text.urls import is_web_url

_NUMBER = r"[1-9]\d{0,2}"
_NOT_AN_INTERVAL = r"(?<!range )(?<!interval )(?<!array )(?<!list )(?<!vector )(?<!= )(?<! is )"
MARKER = re.compile(
    rf"\[\^[\w-]{{1,40}}\^?\]|\[{_NUMBER}\]|\[\[{_NUMBER}\]\]"
    rf"|{_NOT_AN_INTERVAL}\[{_NUMBER}(?: ?[,;–-]\s?{_NUMBER}){{1,20}}\]"
    rf"|\[(?i:source|doc|ref|cite|citation|web)[: ]{{0,2}}\d{{1,3}}(?:, ?\d{{1,3}}){{0,20}}\]"
    rf"|【\d{{1,3}}(?::\d{{1,3}})?(?:†[^【】]{{0,200}})?】"
)
_MARKER_LABEL = re.compile(rf"[\[(]?\^?{_NUMBER}\^?[\])]?|\[?(?i:source)(?: \d+)?\]?|[¹²³⁴-⁹⁰]+")
_SOURCES_HEADING = re.compile(
    r"(?:sources?|references?|citations?|bibliography|works cited|learn more|参考(?:资料|文献|来源)|来源)[:：]?", re.I
)


def is_marker_label(label: str) -> bool:
    """Whether a link with this label, as in `[1](url)`, is a citation and no part of the sentence."""
    return bool(_MARKER_LABEL.fullmatch(label))


def resolve_citations(blocks: Sequence[Block], definitions: Mapping[str, str]) -> tuple[Block, ...]:
    """Point each marker at its source, and style the entries of source lists as citations."""
    urls = {_keys(label)[0]: url for label, url in definitions.items() if MARKER.fullmatch(f"[{label}]")}
    marked = []
    listing, position = False, 0
    for block in blocks:
        key = _opening_key(block)
        url = next((run.url for run in block.runs if run.url and is_web_url(run.url)), None)
        heading = bool(_SOURCES_HEADING.fullmatch(block.text.strip())) and block.kind != "cell"
        listing = heading or (listing and bool(key or block.kind == "item" or url) and block.kind != "heading")
        position = 0 if heading else position + 1
        if url and (key or listing):
            urls.setdefault(key or str(block.number or position), url)
        is_entry = (listing and not heading and bool(url or key)) or bool(key and url and "^" not in block.runs[0].text)
        marked.append(_as_citation(block, url) if is_entry else block)
    return tuple(_resolved(block, urls) for block in marked)


def with_citations(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Find the markers and URLs typed into blocks that no Markdown parser has read, and resolve them."""
    split = [
        block.model_copy(update={"runs": tuple(part for run in block.runs for part in _split(run))}) for block in blocks
    ]
    return resolve_citations(split, {})


def _split(run: Run) -> Iterator[Run]:
    if run.url or {"code", "citation"} & set(run.styles):
        yield run.model_copy(update={"styles": ("citation",)}) if run.url and is_marker_label(run.text) else run
        return

    def part(start: int, end: int, **changes: object) -> Run:
        span = (run.span[0] + start, run.span[0] + end)
        return run.model_copy(update={"span": span, "text": run.text[start:end], **changes})

    found = [part(*marker.span(), styles=("citation",)) for marker in MARKER.finditer(run.text)]
    found += (part(start, end, url=run.text[start:end]) for start, end in bare_urls(run.text, 0, len(run.text)))
    read = 0
    for special in sorted(found, key=lambda each: each.span):
        start, end = (at - run.span[0] for at in special.span)
        if start >= read:
            yield from [part(read, start), special][start == read :]
            read = end
    if read < len(run.text):
        yield part(read, len(run.text))


def _keys(marker: str) -> list[str]:
    """The sources that a marker names: `[^2^]` and `【2†source】` name 2, `[1-3]` names 1, 2 and 3."""
    name = marker.strip("[]【】^").partition("†")[0].lower()
    if "^" in marker or not re.search(r"\d", name):
        return [name]
    keys: list[str] = []
    for first, last in re.findall(r"(\d{1,3})(?: ?[–-] ?(\d{1,3}))?", name):
        keys += map(str, range(int(first), min(int(last or first), int(first) + 20) + 1))
    return keys or [name]


def _opening_key(block: Block) -> str | None:
    opening = block.runs[0] if block.runs and block.kind != "cell" else None
    return _keys(opening.text)[0] if opening and "citation" in opening.styles and not opening.url else None


def _as_citation(block: Block, url: str | None) -> Block:
    runs = tuple(run.model_copy(update={"styles": ("citation",), "url": run.url or url}) for run in block.runs)
    return block.model_copy(update={"runs": runs})


def _resolved(block: Block, urls: Mapping[str, str]) -> Block:
    if not urls or not any("citation" in run.styles for run in block.runs):
        return block
    return block.model_copy(update={"runs": tuple(part for run in block.runs for part in _pointed(run, urls))})


def _pointed(run: Run, urls: Mapping[str, str]) -> list[Run]:
    """A run has one URL, so the further sources of `[1, 2]` follow it as empty runs."""
    if "citation" not in run.styles or run.url or not (MARKER.fullmatch(run.text) or run.text.isdigit()):
        return [run]
    first, *others = [urls[key] for key in _keys(run.text) if key in urls] or [""]
    end = run.span[1]
    return [
        run.model_copy(update={"url": first or None}),
        *(Run(span=(end, end), text="", styles=("citation",), url=url) for url in others),
    ]
