"""Telling titles and source lists, which claim nothing, from lines that only look like them."""

import re

from longcheck.claims.prose import Prose
from longcheck.claims.syntax import Grammar
from longcheck.records import Block

_SOURCE_TITLE = re.compile(
    r"references?|sources?|citations?|bibliography|further reading|learn more|see also|参考(?:资料|文献)", re.IGNORECASE
)
_SMALL_WORDS = re.compile(r"\b(?:a|an|the|of|and|in|on|for|to|at|vs)\b")
_ASKS = re.compile(r"(?:\d+\. )?(?:what|why|how|when|where|who|which|things)\b", re.IGNORECASE)


def is_headline(text: str, grammar: Grammar) -> bool:
    """Whether a heading states something, as "Acme raises $5 million" does."""
    if len(text.split()) < 3 or text.endswith("?") or _ASKS.match(text):
        return False
    if grammar.is_clause(text):
        return True
    # Capitals On Every Word hide a verb from the parser.
    first, _, rest = text.partition(" ")
    lowered = grammar.parse(f"{first} {rest.lower()}")
    return lowered is not None and lowered.is_clause and len(text.split()) > 3 and lowered.root.i < len(lowered.doc) - 1


def is_title_line(block: Block, prose: Prose, grammar: Grammar) -> bool:
    """Whether a paragraph is a heading in all but markup."""
    text = prose.text
    if block.kind != "paragraph" or len(text.split()) > 10 or re.search(r"[.!?:。！？：,，]$|: |：|\d", text):
        return False
    bold = all("strong" in run.styles for run in block.runs if run.text.strip())
    capitalised = all(word[0].isupper() for word in _SMALL_WORDS.sub("", text).split())
    return (bold or capitalised) and (bool(_ASKS.match(text)) or not is_headline(text, grammar))


def is_source_entry(block: Block, prose: Prose, title: str) -> bool:
    """Whether a block only lists where the text came from. `title` is the heading or lead-in above it."""
    if block.runs and all("citation" in run.styles or not run.text.strip() for run in block.runs):
        return True
    linked = any(run.url for run in block.runs)
    unlinked = "".join(run.text for run in block.runs if not run.url and "citation" not in run.styles)
    label = re.sub(r"[\W\d]+", " ", unlinked).strip()
    if linked and (_SOURCE_TITLE.fullmatch(label) or re.fullmatch(r"https?://\S+", prose.text)):
        return True
    return block.kind != "heading" and bool(_SOURCE_TITLE.fullmatch(title)) and (linked or "et al" in prose.text)
