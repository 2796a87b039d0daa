"""The words that introduce a list, and how an item completes them."""

import re
from dataclasses import dataclass

from longcheck.claims.draft import Draft, joined
from longcheck.claims.reference.topics import is_section_title
from longcheck.claims.syntax import Grammar
from longcheck.records import Citation

_PRESENTING = re.compile(
    r"(?:here(?: is|'s| are)|below (?:is|are)|the following (?:is|are)|these are) (?:just )?"
    r"(?:(?:an? (?:\w+ )?(?:list|table) of|some of|a few of) )?(?:some |a few |several )?",
    re.IGNORECASE,
)
_FOUND = re.compile(r" (?:that )?(?:I (?:found|could find)|you (?:can|might|may|should)|might be|may be)\b.*")
_NOT_A_CLASS = re.compile(
    r"\b(?:facts?|details|information|overview|summary|breakdown|look|points|figures|what|how|why)\b"
)
_OPEN_ENDING = re.compile(
    r"\b(?:includ(?:e|es|ed|ing)|such as|like|are|were|is|was|to|of|for|in|by|with|from|as|on|that|can|has|have)$"
)
_EXAMPLES = re.compile(r",? (?:such as|including|for example|for instance|like|namely)$|, as follows$")
_POINTS_BACK = re.compile(
    r"(?:they|these|(?:some|a few)(?: of (?:them|these|those))?|(?:some |a few )?examples)(?: are| were| include)?",
    re.IGNORECASE,
)
# Under these, even an item that is a whole sentence is not the writer's own, unconditional statement.
_SCOPING = re.compile(
    r"\b(?:myths?|misconceptions?|false(?:ly)?|untrue|rumou?rs?|hoax\w*|conspirac\w+|alleg\w+|claim(?:s|ed)?|argue[sd]?"
    r"|believe[sd]?|sa(?:ys?|id)|predict\w*|if|unless|suppose|imagine|fiction\w*|hypothetical\w*|^according to)\b| that$",
    re.IGNORECASE,
)
_NO_CONTENT = ("timeline", "summary", "overview", "details", "answer", "notes", "in short", "for example")
_LONGEST = 400


@dataclass(frozen=True)
class LeadIn:
    stem: str = ""
    """What an item that is no sentence goes after."""
    scope: str = ""
    """What an item that is a sentence goes after."""
    subject: str = ""
    """The name whose attributes the items may give."""
    citations: tuple[Citation, ...] = ()

    @property
    def runs_on(self) -> bool:
        """Whether stem and item together read as one sentence."""
        return bool(self.stem) and not self.stem.endswith((":", "："))

    def completed(self, item: Draft) -> Draft:
        return joined(self.stem, item)


def scope_of(text: str) -> str:
    if not _SCOPING.search(text) or len(text) > _LONGEST:
        return ""
    return text if text.endswith(" that") else f"{text}:"


def is_presenting(text: str) -> bool:
    return _PRESENTING.match(text) is not None


def holds_facts(text: str, grammar: Grammar) -> bool:
    """Whether a lead-in that is no statement by itself still says something, as "Rome fell for the following reasons"."""
    if is_presenting(text) or scope_of(text):
        return len(text) > _LONGEST
    parsed = grammar.parse(text)
    named = parsed is not None and parsed.subject is not None and parsed.subject.pos_ == "PROPN"
    return len(text.split()) > 20 or (named and bool(re.search(r"\bfor the following\b|, (?:which|who)\b", text)))


def statement_in(text: str, grammar: Grammar) -> int:
    """How much of a lead-in is a statement by itself, as "There are three kinds" is; 0 if none."""
    examples = _EXAMPLES.search(text)
    head = text[: examples.start()] if examples else text
    if is_presenting(text) or re.search(r"\b(?:following|follows|below)\b", head) or _is_open(head, grammar):
        return 0
    return len(head) if grammar.is_clause(head) else 0


def stem_of(text: str, previous: str, grammar: Grammar) -> str:
    """Reword a lead-in so that any one item can follow it. `previous` is the claim before it."""
    if len(text) > _LONGEST:
        return ""  # it would be copied into every item
    if not text.isascii() and re.search("[\u4e00-\u9fff]", text):
        return f"{text}："
    if presenting := _PRESENTING.match(text):
        text = _FOUND.sub("", text[presenting.end() :])
        if _NOT_A_CLASS.search(text.lower()):
            return ""
        if not _POINTS_BACK.fullmatch(text):
            return f"{text} include" if re.match(r"(?:\S+ ){0,4}\w+s\b", text) and "," not in text else f"{text}:"
    if _POINTS_BACK.fullmatch(text) and 0 < len(previous) < _LONGEST:
        return f"{previous.rstrip('.')}, including"
    text = re.sub(r",? (?:as follows|the following|(?:listed )?below)$", "", text)
    if not _is_open(text, grammar):
        return "" if text.lower() in _NO_CONTENT else f"{text}:"
    # One item is not all of "the planets are".
    parsed = grammar.parse(text)
    embedded = parsed is not None and parsed.doc[-1].dep_ not in ("ROOT", "conj") and parsed.is_clause
    return text if embedded else re.sub(r" were$", " included", re.sub(r" are$", " include", text))


def _is_open(text: str, grammar: Grammar) -> bool:
    """Whether the words stop short of their object."""
    if _OPEN_ENDING.search(text):
        return True
    parsed = grammar.parse(f"{text} these things") if " " in text and not is_section_title(text) else None
    if parsed is None or not parsed.is_clause or parsed.subject is None or parsed.subject.pos_ in ("ADJ", "VERB"):
        return False
    return parsed.doc[-1].dep_ in ("dobj", "pobj") and parsed.doc[-1].head.i == len(parsed.doc) - 3
