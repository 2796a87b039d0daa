"""The people and things that a sentence names."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from longcheck.claims.reference.gender import Gender, gender_of
from longcheck.claims.splits.scope import is_quantified
from longcheck.claims.syntax import AUXILIARIES, NOUNS, Parsed, child, has_any, is_plural
from longcheck.claims.vocabulary import ROLES, words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

Kind = Literal["person", "thing", "unknown"]

NOUN_ROLES = ("nsubj", "nsubjpass", "dobj", "pobj", "attr", "poss", "dative", "appos", "oprd")

_LONGEST_PHRASE = 10
# An answer cites these, and is not about them.
_A_CONTEXT = re.compile(r"(?:passage|document|context|source)s? \d", re.IGNORECASE)
_THINGS = words(
    "company firm inc inc. ltd corp corporation group labs university college institute school museum library hospital"
    " bank airport station tower bridge castle palace cathedral church temple river lake"
    " island mountain mount canal dam"
    " park city town village country state observatory theatre theater hotel prize award medal war treaty act festival"
    " film novel book album song game language species software platform band team club port capital"
)
_COMPANY_ENDINGS = words("inc inc. ltd ltd. corp corp. labs systems motors technologies industries holdings airlines")
_HUMAN_VERBS = words("bear die marry graduate study emigrate divorce")
_INDEFINITE = words("a an some many several other another various different certain such that those")


@dataclass
class Mention:
    name: str
    """As it would stand in the middle of a sentence."""
    kind: Kind
    plural: bool = False
    named: bool = False
    definite: bool = True
    """False when the words could not pick it out in another sentence, as "a study" could not."""
    relational: bool = False
    """Like "the population of Peru", after which a pronoun may mean either noun."""
    label: str = ""
    """The kind of entity that spaCy takes it for; often wrong on names that it has not met."""
    gender: Gender | None = None
    classes: set[str] = field(default_factory=set)
    """The nouns that the text has called it by."""


def mention_of(parsed: Parsed, noun: Token) -> Mention | None:
    if quoted := _quoted_title(parsed, noun):
        return Mention(quoted, "thing", named=True, label="WORK_OF_ART", classes=_classes(noun) - {noun.lower_})
    if noun.pos_ not in (*NOUNS, "NUM", "X") or noun.ent_type_ in ("DATE", "TIME", "MONEY", "QUANTITY", "PERCENT"):
        return None
    if noun.pos_ == "NUM" and not any(left.pos_ == "PROPN" for left in noun.lefts):
        return None
    if _A_CONTEXT.match(parsed.draft.text, noun.idx):
        return None
    close = child(noun, "appos")
    if close is not None and close.left_edge.i == noun.i + 1 and close.pos_ == "PROPN" and noun.pos_ == "NOUN":
        inner = mention_of(parsed, close)  # "her brother Tomas"
        if inner is not None:
            inner.gender = inner.gender or gender_of(noun.text)
            inner.classes.add(noun.lower_)
        return inner
    phrase = _phrase(noun)
    capitals = [token for token in phrase if token.text[0].isupper() and token.pos_ != "DET"]
    named = (
        noun.pos_ == "PROPN"
        or noun.ent_type_ in ("GPE", "ORG", "PERSON")
        or any(token.i > 0 and token.i <= noun.i for token in capitals if token.dep_ != "poss")
    )
    name = parsed.inner(phrase.start, phrase.end).text
    gender = None if phrase[0].lower_ == "the" and named else _gender(phrase, noun)
    vague = has_any(noun.lefts, _INDEFINITE) or is_quantified(noun) or noun.lower_ in ("others", "one")
    vague = vague or any(token.tag_ in ("PRP", "PRP$") for token in phrase) or name.count("(") != name.count(")")
    restricted = child(noun, "relcl", "acl", "prep") is not None and phrase.end == noun.i + 1 and not named
    return Mention(
        name=name,
        kind="person" if gender else _kind(phrase, noun, named),
        plural=_is_several(parsed, noun, phrase),
        named=named,
        definite=not vague and not restricted and len(phrase) <= _LONGEST_PHRASE and name.count('"') % 2 == 0,
        relational=not named and any(_is_owner(token, noun) for token in phrase),
        label=noun.ent_type_,
        gender=gender,
        classes=_classes(noun),
    )


def _is_owner(token: Token, noun: Token) -> bool:
    owns = token.dep_ == "poss" or (token.dep_ == "pobj" and (token.head.lower_ == "of" or token.pos_ == "PROPN"))
    return owns and token != noun and is_plural(token) == is_plural(noun)


def _quoted_title(parsed: Parsed, noun: Token) -> str:
    opening = re.match(r'"[^"]{1,60}"(?= \w)', parsed.draft.text)
    return opening[0] if opening and noun == parsed.subject and noun.idx < opening.end() else ""


def _is_several(parsed: Parsed, noun: Token, phrase: Span) -> bool:
    """The verb knows best: "Acme Systems is" one firm."""
    verb = child(parsed.root, *AUXILIARIES) or parsed.root
    if noun == parsed.subject and (verb.tag_ in ("VBZ", "VBP") or verb.lower_ in ("was", "were")):
        return verb.tag_ == "VBP" or verb.lower_ == "were"
    return is_plural(noun) and (noun.tag_ != "NNPS" or phrase[0].lower_ == "the" or bool(child(noun, "conj")))


def _phrase(noun: Token) -> Span:
    """The noun with the words that identify it, short of any aside."""
    doc = noun.doc
    clauses = [token.left_edge.i for token in noun.subtree if token.i > noun.i and token.dep_ in ("relcl", "acl")]
    end = min([noun.right_edge.i + 1, *clauses])
    end = next((token.i for token in doc[noun.i + 1 : end] if token.text in (",", "(", ":", "—", "such")), end)
    if noun.dep_ == "poss":
        end = noun.i + 1
    start = noun.left_edge.i
    # The parser may leave the first word of a name, taken for an adverb, outside it.
    if start == 1 and doc[0].pos_ in ("ADV", "ADJ", "PROPN") and doc[1].is_title:
        start = 0
    return doc[start : max(end, noun.i + 1)]


def _gender(phrase: Span, noun: Token) -> Gender | None:
    if noun.lower_ in _THINGS or child(noun, "conj") or noun.ent_type_ in ("GPE", "FAC", "LOC", "WORK_OF_ART"):
        return None
    if noun.pos_ != "PROPN":
        return gender_of(noun.text)
    parts = [token for token in phrase if token == noun or (token.dep_ == "compound" and token.i < noun.i)]
    return next(filter(None, (gender_of(token.text) for token in parts[: max(1, len(parts) - 1)])), None)


def _kind(phrase: Span, noun: Token, named: bool) -> Kind:
    classes = _classes(noun)
    acts = noun.dep_ in ("nsubj", "nsubjpass") and noun.head.lemma_ in _HUMAN_VERBS
    if classes & ROLES or (named and acts and phrase[0].lower_ != "the") or phrase[0].lower_ in ("dr.", "dr", "prof."):
        return "person"
    if not named or phrase[0].lower_ in ("the", '"') or classes & _THINGS or any(token.like_num for token in phrase):
        return "thing"
    return "unknown"


def _classes(noun: Token) -> set[str]:
    found = {noun.lower_, "company"} if noun.is_title and noun.lower_ in _COMPANY_ENDINGS else {noun.lower_}
    if noun.dep_ == "nsubj" and noun.head.lemma_ == "be" and (said := child(noun.head, "attr")) is not None:
        group = child(said, "prep") if said.lower_ == "one" else None
        found.add(((group and child(group, "pobj")) or said).lemma_.lower())
    if (aside := child(noun, "appos")) is not None:
        found.add(aside.lower_)
    return found
