"""Putting a name in place of the first word of a claim that points outside it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from longcheck.claims.draft import ADDED, Draft, joined
from longcheck.claims.reference.gender import PERSONAL
from longcheck.claims.reference.memory import CLAIMS_KEPT, Memory
from longcheck.claims.reference.mentions import Mention, mention_of
from longcheck.claims.syntax import NOUNS, Parsed, child, is_plural
from longcheck.claims.vocabulary import words

if TYPE_CHECKING:
    from spacy.tokens import Token

_CONTRACTIONS = {"'re": " are", "'ve": " have", "'ll": " will", "'s": " is"}
_DONE_TO_SOMETHING = words("construction production filming development restoration demolition publication")
_LONGEST_ANTECEDENT = 20
_SINGULAR = words("it its")
_PLURAL = words("they their")
_EMPTY_IT = re.compile(
    r"it(?:'s)? (?:\w+ ){0,3}(?:seems?|appears?|turn(?:s|ed) out|depends|rain(?:s|ed)"
    r"|snow(?:s|ed)|(?:takes?|took|taken)"
    r" (?!place|its|over|the name|part)|(?:until|time|possible|impossible|unclear|unknown|difficult|hard|easy|important"
    r"|necessary|common|illegal|legal|safe|true|likely|unlikely)\b.*\b(?:to|that|whether|if|how|why|when|what|who)\b)",
    re.IGNORECASE,
)


def resolved(parsed: Parsed, memory: Memory, settled: dict[int, Mention | None]) -> tuple[Draft, Mention | None]:
    """The claim with its pronouns named, and what one in its subject stood for.

    `settled` holds the answers by place in the sentence, so that claims which share a pronoun agree on it.
    """
    edits: list[tuple[Token, Token, Mention]] = []
    for token in parsed.doc:
        if parsed.is_enclosed(token) or (token.i and not token.is_lower):
            continue
        last, mention = _referent(parsed, token, memory)
        if (place := parsed.draft.places[token.idx]) != ADDED:
            mention = settled.setdefault(place, mention)
        if mention and all(mention is not earlier for *_, earlier in edits) and not _is_named_in(parsed, mention):
            edits.append((token, last, mention))
    draft = parsed.draft
    for first, last, mention in reversed(edits):
        name, end = mention.name, last.idx + len(last)
        if first.tag_ == "PRP$" or first.lower_ == "his":
            name += "'" if name.endswith("s") else "'s"
        elif first.tag_ == "PRP" and (short := parsed.cut(last.i + 1, last.i + 2).text) in _CONTRACTIONS:
            perfect = short == "'s" and last.nbor().dep_ == "aux" and last.nbor().head.tag_ != "VBG"
            name += " has" if perfect or draft.text.startswith("'s been", end) else _CONTRACTIONS[short]
            end += len(short)
        draft = draft.replaced(first.idx, end, name)
    if not edits and (topic := memory.topic()) and topic.kind != "person" and _lacks_its_object(parsed):
        draft = joined(parsed.cut(0, 1), "of", topic.name, parsed.cut(1))
    opener = next((mention for first, _, mention in edits if _opens_subject(parsed, first)), None)
    return draft.capitalised(), opener


def with_antecedent(parsed: Parsed, previous: str) -> Draft | None:
    """After "Prices rose", "This led to riots" is "Prices rose, which led to riots"."""
    subject = parsed.subject
    if subject is None or subject.i or subject.lower_ != "this" or child(parsed.root, "attr"):
        return None
    if parsed.root.lemma_ == "include":
        return None  # then it stands for a noun, which need not be the last
    is_plain = len(previous.split()) <= _LONGEST_ANTECEDENT and not re.search(r'which|[:;"?]|^This', previous)
    return joined(previous.rstrip(".") + ", which", parsed.cut(1)) if previous and is_plain else None


def _lacks_its_object(parsed: Parsed) -> bool:
    """As in "Construction began in 1984"."""
    subject = parsed.subject
    return subject is not None and subject.i == subject.right_edge.i == 0 and subject.lower_ in _DONE_TO_SOMETHING


def _is_named_in(parsed: Parsed, mention: Mention) -> bool:
    name = mention.name.rpartition(" ")[2] if mention.kind == "person" else mention.name.removeprefix("the ")
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", parsed.draft.text) is not None and (
        mention.kind != "person" or not re.search(rf"[A-Z]\w+ {re.escape(name)}", parsed.draft.text)
    )


def _referent(parsed: Parsed, token: Token, memory: Memory) -> tuple[Token, Mention | None]:
    """What the phrase that starts at this token stands for, and that phrase's last token."""
    word = token.lower_
    if word in PERSONAL:
        return token, _person(parsed, token, memory)
    if word in _SINGULAR | _PLURAL:
        return token, _thing(parsed, token, memory)
    noun = token.head
    if word == "this" and token == parsed.subject and child(parsed.root, "attr") and parsed.root.lemma_ == "be":
        return token, memory.topic()  # "This is a small town"
    if word in ("the", "this") and token.dep_ == "det" and noun.i == token.i + 1 and noun.is_lower:
        bare = all(right.dep_ in ("case", "punct") for right in noun.rights) and noun.dep_ != "attr"
        rival = any(other.pos_ == "PROPN" for other in parsed.doc[: token.i])
        return noun, memory.called(
            noun.lower_, reach=1 if word == "this" else CLAIMS_KEPT
        ) if bare and not rival else None
    return token, None


def _person(parsed: Parsed, pronoun: Token, memory: Memory) -> Mention | None:
    gender = PERSONAL[pronoun.lower_]
    earlier = parsed.doc[: pronoun.i]
    if any(PERSONAL.get(token.lower_) == gender for token in earlier):
        return None
    # A name earlier in the claim, or the subject of "In his book, Darwin …", may be the one meant.
    nouns = [token for token in earlier if token.dep_ in ("nsubj", "nsubjpass", "poss") or token.ent_type_ == "PERSON"]
    if parsed.subject is not None and pronoun.i < parsed.subject.left_edge.i:
        nouns.append(parsed.subject)
    if pronoun.dep_ == "dobj" and pronoun.head == parsed.root:
        return memory.person(gender, besides=parsed.draft.text) if len(nouns) < 3 else None
    mentions = [mention_of(parsed, noun) for noun in nouns]
    if any(mention and mention.kind != "thing" and mention.gender in (None, gender) for mention in mentions):
        return None
    if any(noun.pos_ == "PRON" for noun in nouns) or (
        nouns and pronoun.tag_ == "PRP$" and not _opens_subject(parsed, pronoun)
    ):
        return None
    return memory.person(gender)


def _opens_subject(parsed: Parsed, pronoun: Token) -> bool:
    subject = parsed.subject
    return subject is not None and subject.left_edge.i <= pronoun.i <= subject.right_edge.i


def _thing(parsed: Parsed, pronoun: Token, memory: Memory) -> Mention | None:
    plural = pronoun.lower_ in _PLURAL
    if not _opens_subject(parsed, pronoun) or (pronoun.lower_ == "it" and _is_empty(parsed, pronoun)):
        return None
    for token in parsed.doc[: pronoun.i]:
        if token.lower_ in (_PLURAL if plural else _SINGULAR) and token.tag_ == "PRP":
            return None
        agrees = token.pos_ in NOUNS and is_plural(token) == plural and token.ent_type_ not in ("DATE", "TIME")
        if agrees and (token.dep_ in ("nsubj", "nsubjpass", "dobj") or _opens_subject(parsed, token)):
            return None
    if plural:
        return memory.things()
    return memory.thing(passive=pronoun.dep_ == "nsubjpass" or parsed.root.lemma_ == "be")


def _is_empty(parsed: Parsed, it: Token) -> bool:
    """The "it" of "it is said that" and "it takes an hour to" stands for nothing."""
    verb = it.head
    if _EMPTY_IT.match(parsed.draft.text, it.idx):
        return True
    if it.dep_ == "nsubjpass" and re.search(r" for .* to ", parsed.draft.text) and child(verb, "xcomp"):
        return True
    says = child(verb, "ccomp")
    if says is not None and (verb.lemma_ == "be" or it.dep_ == "nsubjpass"):
        return True
    return verb.lemma_ == "be" and child(verb, "xcomp") is not None and child(verb, "acomp", "attr") is not None
