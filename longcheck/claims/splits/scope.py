"""What a split must not cut off from the words that it governs: negation, conditions, attribution and quantifiers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft, joined
from longcheck.claims.syntax import Parsed, child, children, has_any
from longcheck.claims.vocabulary import words
from longcheck.text.negation import NEGATIVE_TOKENS

if TYPE_CHECKING:
    from spacy.tokens import Token

CONDITIONS = words("if unless provided assuming suppose supposing whether whenever otherwise")
HEDGES = words(
    "reportedly allegedly supposedly purportedly apparently probably possibly perhaps maybe likely presumably"
    " arguably often sometimes usually typically generally occasionally frequently commonly traditionally once formerly"
)
REPORTING = words(
    "say claim state allege argue believe think suggest report insist assert deny doubt hope fear predict estimate"
    " warn tell contend maintain speculate suspect assume propose accuse rumor rumour according per"
)
_QUANTIFIERS = words("only most half every each any either exactly percent % fewer less least majority minority")
_TIME_WORDS = words("after before since until during when once then later today now initially originally by")
_ANAPHORS = words("it them him this these those such there both each former latter so same others another ones")
_HARMLESS = (("each", "det"), ("former", "amod"), ("both", "det"))


def is_negated(tokens: Iterable[Token]) -> bool:
    return has_any(tokens, NEGATIVE_TOKENS)


def is_quantified(noun: Token) -> bool:
    """What holds of "only two of them" need not hold, in the same number, of each part of the predicate."""
    phrase = [noun, *(token for left in noun.lefts for token in left.subtree)]
    counted = child(noun, "nummod") and noun.tag_ == "NNS" and not child(noun, "det", "poss")
    superlative = any(token.lower_ == "the" for token in phrase)
    return is_negated(phrase) or bool(counted) or (has_any(phrase, _QUANTIFIERS) and not superlative)


def is_asserted(token: Token) -> bool:
    """Whether the writer says this in their own voice, and not within a report or a supposition."""
    for above in (token, *token.ancestors):
        if above.dep_ in ("ccomp", "csubj") or has_any(children(above, "mark"), CONDITIONS):
            return False
        if above.dep_ in ("xcomp", "pcomp") and any(verb.lemma_ in REPORTING for verb in above.ancestors):
            return False
    return True


def has_trailing_scope(parsed: Parsed) -> bool:
    """Whether a condition or a source after the main verb may govern all that comes before it."""
    later = parsed.doc[parsed.root.i + 1 :]
    tagged = any(token.lemma_ in REPORTING and token.dep_ == "parataxis" for token in parsed.doc)
    return tagged or has_any(later, CONDITIONS | {"according", "respectively"}) or " as long as " in parsed.draft.text


def leans_back(tokens: Iterable[Token]) -> bool:
    """Whether these words point at something before them that no rule could name."""
    return any(
        (token.lower_ in _ANAPHORS and token.dep_ not in ("expl", "preconj", "appos") and not _is_idiom(token))
        or (token.lower_ == "her" and token.tag_ == "PRP")
        for token in tokens
    )


def _is_idiom(token: Token) -> bool:
    return token.doc[token.i : token.i + 2].text == "such as" or (token.lower_, token.dep_) in _HARMLESS


def opening(parsed: Parsed) -> Draft:
    """The phrase before the subject, if it governs every clause: "If so," does, but "In 1990," may not."""
    start = parsed.subject.left_edge.i if parsed.subject else 0
    lead = parsed.doc[:start]
    dated = any(token.ent_type_ in ("DATE", "TIME") for token in lead) or has_any(lead[:1], _TIME_WORDS)
    governs = has_any(lead, CONDITIONS | REPORTING | HEDGES | {"when"}) or not dated
    return parsed.cut(0, start) if governs else Draft.added("")


def shared_subject(parsed: Parsed, subject: Token) -> Draft:
    """The subject and whatever governs it, ready for another predicate."""
    phrase = parsed.inner(subject.left_edge.i, subject.right_edge.i + 1)
    has_aside = any(parsed.follows_comma(each.left_edge) for each in subject.rights if each.dep_ not in ("conj", "cc"))
    return joined(opening(parsed), phrase.trimmed() + "," if has_aside else phrase.trimmed())


def attribution(parsed: Parsed, before: int) -> Draft:
    """An opening "According to …," that ends before the given token."""
    if parsed.doc[0].lower_ == "according":
        end = parsed.doc[0].right_edge.i + 1
        if end <= before:
            return parsed.cut(0, end).trimmed() + ","
    return Draft.added("")
