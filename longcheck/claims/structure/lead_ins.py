"""The words that introduce a list, and how an item completes them."""

import re
from dataclasses import dataclass

from longcheck.claims.collector import ClaimCollector
from longcheck.claims.draft import Draft, joined
from longcheck.claims.framing import is_frame, without_frame
from longcheck.claims.prose import Prose
from longcheck.claims.reference.topics import is_section_title, name_in_title
from longcheck.claims.syntax import Grammar
from longcheck.claims.worthiness import reason_to_skip
from longcheck.records import Block, Citation
from longcheck.text.negation import NEGATION

_PRESENTING = re.compile(
    r"(?:here(?: is|'s| are)|below (?:is|are)|the following (?:is|are)|these are) (?:just )?"
    r"(?:(?:an? (?:\w+ )?(?:list|table) of|some of|a few of) )?(?:some |a few |several )?",
    re.IGNORECASE,
)
_JOINT = re.compile(r"(?:, (?:but|and|so)|;|,(?= here)) ")
_FOUND = re.compile(r" (?:that )?(?:I (?:found|could find)|you (?:can|might|may|should)|might be|may be)\b.*")
_NOT_A_CLASS = re.compile(
    r"\b(?:facts?|details|information|overview|summary|breakdown|look|points|figures|what|how|why)\b"
)
_OPEN_ENDING = re.compile(
    r"\b(?:includ(?:e|es|ed|ing)|such as|like|are|were|is|was|to|of|for|in|by|with|from|as|on|that|can|has|have)$"
)
_TRANSITIVE = re.compile(
    r" (?:(?:make|offer|produce|sell|provide|support|export|import|contain|require|own"
    r"|border|need)s?|[a-z]+ed|won|wrote)$"
)
_EXAMPLES = re.compile(r",? (?:such as|including|for example|for instance|like|namely)$|, as follows$")
_POINTS_BACK = re.compile(
    r"(?:they|these|(?:some|a few)(?: of (?:them|these|those))?|(?:some |a few )?examples)(?: are| were| include)?",
    re.IGNORECASE,
)
# Under these, even an item that is a whole sentence is not the writer's own, unconditional statement.
_SCOPING = re.compile(
    r"\b(?:myths?|misconceptions?|false(?:ly)?|untrue|rumou?rs?|hoax\w*|conspirac\w+|alleg\w+|claim(?:s|ed)?|argue[sd]?"
    r"|believe[sd]?|sa(?:ys?|id)|predict\w*|if|unless|suppose|imagine|fiction\w*"
    r"|hypothetical\w*|^according to)\b| that$",
    re.IGNORECASE,
)
_GOVERNING = re.compile(
    r"\b(?:avoid|mistakes|don'ts)\b|\b(?:can|could|may|might|will|would|to|must|should)$", re.IGNORECASE
)
_NO_CONTENT = ("timeline", "summary", "overview", "details", "answer", "notes", "in short", "for example")
# Both are copied into every item.
_LONGEST = 400
_MOST_CITED = 20


@dataclass(frozen=True)
class LeadIn:
    stem: str = ""
    """What an item that is no sentence goes after."""
    scope: str = ""
    """What an item that is a sentence goes after."""
    subject: str = ""
    """The name whose attributes the items may give."""
    citations: tuple[Citation, ...] = ()
    implied: bool = False
    """No words introduce the list: it merely follows a paragraph."""

    @property
    def runs_on(self) -> bool:
        """Whether stem and item together read as one sentence."""
        return bool(self.stem) and not self.stem.endswith((":", "："))

    @property
    def governs_commands(self) -> bool:
        """Whether an instruction under it means something else alone, as under "Never:" or "Owls can:"."""
        return bool(_GOVERNING.search(self.stem) or NEGATION.search(self.stem))

    def completed(self, item: Draft) -> Draft:
        return joined(self.stem, item)


def read_lead_in(
    collector: ClaimCollector, sentence: Prose, above: LeadIn, following: Block, *, nested: bool
) -> LeadIn:
    """Claim what a lead-in itself states, and give what the blocks after it need."""
    grammar = collector.grammar_for(sentence)
    joints = [joint for joint in _JOINT.finditer(sentence.text[:_LONGEST]) if joint.start()]
    joints = [joint for joint in joints if not is_frame(sentence.text[: joint.start()])]
    if joints and _is_own_clause(sentence.text[joints[-1].end() :], grammar):
        collector.read(sentence.cut(0, joints[-1].start()), scope=above.scope)
        sentence = sentence.cut(joints[-1].end(), len(sentence.text))
    draft = without_frame(Draft.of(sentence.text).trimmed())
    text, previous = draft.text, collector.claims[-1].text if collector.claims else ""
    name, stated = name_in_title(text), _statement_in(text, grammar)
    if stated:
        collector.read(sentence.cut(0, draft.places[stated - 1] + 1), scope=above.scope, cited=sentence.citations)
    elif nested and above.runs_on and name:
        collector.state(sentence, above.completed(draft), cited=above.citations, split=False)
    elif _holds_facts(text, grammar) and not _is_repeated(text, following, grammar):
        collector.read(sentence, scope=above.scope)
    else:
        collector.skip(sentence.span, "lead-in")
    if name:
        collector.note_name(name)
    topic = collector.memory.topic()
    neutral = not stated and (is_section_title(text) or _PRESENTING.match(text))
    subject = name or (above.subject if neutral else "") or (topic.name if topic and (stated or neutral) else "")
    stem = (
        _stem_of(text, previous, grammar)
        if reason_to_skip(text, grammar) not in ("pleasantry", "refusal") and not is_frame(text)
        else ""
    )
    owner = subject or above.subject
    if stem.endswith(":") and not stated and not name and owner and owner.lower() not in stem.lower():
        stem = f"{owner}, {stem}"
    dated = not stated and re.search(r"\b\d{4}\b", text) and len(text) < _LONGEST
    scope = scope_of(text) or (f"{_PRESENTING.sub('', text)}:" if dated and not name else "") or above.scope
    return LeadIn(stem, scope, subject, tuple(dict.fromkeys((*above.citations, *sentence.citations)))[:_MOST_CITED])


def _is_repeated(text: str, following: Block, grammar: Grammar) -> bool:
    """Whether the claims that follow will hold the lead-in's words."""
    if following.kind not in ("item", "quote") or len(text) > _LONGEST:
        return False
    return bool(scope_of(text)) or not grammar.is_clause(following.text)


def _is_own_clause(text: str, grammar: Grammar) -> bool:
    parsed = grammar.parse(f"{text.rstrip(':')} these") if " " in text else None
    return bool(_PRESENTING.match(text) or (parsed and parsed.is_clause and re.search(r" (?:are|were|include):", text)))


def scope_of(text: str) -> str:
    if not _SCOPING.search(text) or len(text) > _LONGEST:
        return ""
    return text if text.endswith(" that") else f"{text}:"


def _holds_facts(text: str, grammar: Grammar) -> bool:
    """Whether an incomplete lead-in still says something, as "Rome fell for the following reasons" does."""
    if _PRESENTING.match(text):
        return len(text) > _LONGEST
    parsed = grammar.parse(text)
    named = parsed is not None and parsed.subject is not None and parsed.subject.pos_ == "PROPN"
    return len(text.split()) > 20 or (named and bool(re.search(r"\bfor the following\b|, (?:which|who)\b", text)))


def _statement_in(text: str, grammar: Grammar) -> int:
    """How much of a lead-in is a statement by itself, as "There are three kinds" is; 0 if none."""
    examples = _EXAMPLES.search(text)
    head = text[: examples.start()] if examples else text
    if _PRESENTING.match(text) or re.search(r"\b(?:following|follows|below)\b", head) or _is_open(head, grammar):
        return 0
    return len(head) if grammar.is_clause(head) else 0


def _stem_of(text: str, previous: str, grammar: Grammar) -> str:
    """Reword a lead-in so that any one item can follow it. `previous` is the claim before it."""
    if len(text) > _LONGEST:
        return ""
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
    text = re.sub(r",? (?:as follows|(?<!of )the following|(?:listed )?below)$", "", text)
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
    if len(text.split()) == 2:  # too short to parse: "Budget models" would pass for subject and verb
        return _TRANSITIVE.search(text) is not None
    alone = grammar.parse(text)
    has_object = alone is not None and alone.is_clause and alone.doc[-1].dep_ in ("dobj", "attr", "pobj")
    if has_object or "following" in text:
        return False
    parsed = grammar.parse(f"{text} these things") if not is_section_title(text) else None
    if parsed is None or not parsed.is_clause or parsed.subject is None or parsed.subject.pos_ in ("ADJ", "VERB"):
        return False
    return parsed.doc[-1].dep_ in ("dobj", "pobj") and parsed.doc[-1].head.i == len(parsed.doc) - 3
