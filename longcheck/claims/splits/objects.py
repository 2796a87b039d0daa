"""Lists in the predicate: "The island exports slate, eel and seaweed"."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft, joined
from longcheck.claims.splits.scope import CONDITIONS, is_asserted, is_negated, is_quantified, leans_back
from longcheck.claims.syntax import NOUNS, SUBJECTS, Parsed, child, children, conjuncts, has_any, is_plural
from longcheck.claims.vocabulary import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_MOST_ITEMS = 8
# Each example repeats the whole sentence, and a long run of them would outweigh the rest of the text in its score.
_MOST_EXAMPLES = 4
_COLLECTIVE = words(
    "combine connect link join mix blend merge unite compare contrast separate divide split distinguish balance"
    " consist comprise compose total equal pair bridge span alternate integrate confuse swap form mean stand define"
    " call name title entitle nickname spell marry range vary"
)
_EXHAUSTIVE = words("only solely exclusively entirely together respectively jointly combined both either than between")
_WORK_VERBS = words("write direct publish release record star sing read found produce create own acquire buy")
_DISTRIBUTIVE = words("in for to on at by from as through across include like with about throughout")
_FIXED_PAIR = re.compile(
    r"\b(?:research and development|rhythm and blues|rock and roll|supply and demand|trial and error|law and order"
    r"|black and white|fish and chips|salt and pepper|checks and balances|mergers and acquisitions|arts and crafts"
    r"|bed and breakfast|track and field|health and safety|flora and fauna|cause and effect|macaroni and cheese"
    r"|(?:trinidad|bosnia|antigua|kitts|vincent|tom[eé]|turks|newfoundland|jammu) and)\b",
    re.IGNORECASE,
)
_SPREADING = words("different various similar many several other more less fewer lower higher new")
_OPEN_END = words("more other others etc etc. many various so")


def split_objects(parsed: Parsed) -> list[Draft]:
    if parsed.subject is None or is_quantified(parsed.subject) or child(parsed.root, "conj", "ccomp"):
        return []
    if is_negated(parsed.doc) or has_any(parsed.doc, _EXHAUSTIVE | CONDITIONS):
        return []
    for first in parsed.doc[parsed.root.i + 1 :]:
        if first.dep_ != "conj" and child(first, "conj") and _distributes(parsed, first):
            return _one_for_each(parsed, conjuncts(first))
    return []


def _distributes(parsed: Parsed, first: Token) -> bool:
    """Whether what is said of the list is said of each item."""
    verb = first.head
    if not is_asserted(first) or parsed.subject is None:
        return False
    if first.dep_ == "pobj":
        if child(verb, "advmod"):
            return False  # "mainly in A and B"
        if _introduces_examples(verb):
            above = [token for token in verb.ancestors if token != parsed.root]
            return not any(token.dep_ == "conj" or token.pos_ in ("VERB", "AUX") for token in above)
        if verb.lemma_ not in _DISTRIBUTIVE and verb.lower_ not in _DISTRIBUTIVE:
            return False
        verb = verb.head.head if verb.head.dep_ == "acomp" else verb.head
    elif first.dep_ == "attr":
        # "The colours are red and blue" lists them all, but "She is a poet and a judge" says two things.
        return verb == parsed.root and first.left_edge.lower_ in ("a", "an") and not is_plural(parsed.subject)
    elif first.dep_ != "dobj":
        return False
    superlative = any(token.tag_ in ("JJS", "RBS") or token.lower_ == "first" for token in parsed.doc[verb.i : first.i])
    return verb == parsed.root and verb.lemma_ not in _COLLECTIVE and verb.lemma_ != "be" and not superlative


def _introduces_examples(word: Token) -> bool:
    return word.lower_ == "including" or (word.lower_ == "as" and word.nbor(-1).lower_ == "such")


def _one_for_each(parsed: Parsed, heads: list[Token]) -> list[Draft]:
    items = _items(parsed, heads)
    if not items or len(items) > _MOST_ITEMS or _is_one_name(parsed, items) or _shares_words(heads, items):
        return []
    named = [item.root.pos_ == "PROPN" for item in items]
    if (
        heads[0].dep_ == "pobj"
        and _introduces_examples(heads[0].head)
        and len(items) > _MOST_EXAMPLES
        and not all(named)
    ):
        return []
    if any(token.tag_ == "PRP$" for item in items[1:] for token in item) and any(
        token.pos_ == "PROPN" for token in items[0]
    ):
        return []  # "Ada and her son"
    rest = parsed.doc[items[-1].end :]
    if len(rest) and any(item.end > head.i + 1 for head, item in zip(heads[:-1], items, strict=False)):
        return []  # "won gold in 1990 and silver in 1994": the date is the last item's alone
    if len(rest) and (rest[0].text == "," or rest[0].dep_ != "prep" or rest[0].head != parsed.root):
        return []
    before, after = parsed.cut(0, items[0].start), parsed.cut(items[-1].end)
    return [
        joined(before, _determiner(heads[0], head, item), parsed.cut(item.start, item.end), after)
        for head, item in zip(heads, items, strict=True)
    ]


def _items(parsed: Parsed, heads: list[Token]) -> list[Span]:
    """Each item's words, if the parse agrees with the commas and the one "and"."""
    doc = parsed.doc
    items = []
    for head, following in pairwise(heads):
        end = following.left_edge.i
        while end > head.i + 1 and doc[end - 1].lower_ in (",", "and"):
            end -= 1
        link = [token.lower_ for token in doc[end : following.left_edge.i]]
        if link not in ([["and"], [",", "and"]] if following == heads[-1] else [[","]]) or parsed.is_enclosed(doc[end]):
            return []
        items.append(doc[head.left_edge.i : end])
    last_end = heads[-1].right_edge.i + 1
    if items[0].end > heads[0].i + 1 and not any(token.text == "," for token in doc[last_end:]):
        last_end = len(doc)
    items.append(doc[heads[-1].left_edge.i : last_end])
    for head, item in zip(heads, items, strict=True):
        loose = any(token.lower_ in (",", ":", ";", "and", "or") and not parsed.is_enclosed(token) for token in item)
        if (
            (head.pos_ not in NOUNS and head.ent_type_ not in ("LANGUAGE", "NORP"))
            or loose
            or has_any(item, _OPEN_END)
            or leans_back(item)
        ):
            return []
        if child(head, *SUBJECTS) or item.text.count('"') % 2 or item.text.count("(") != item.text.count(")"):
            return []
    return items


def _is_one_name(parsed: Parsed, items: list[Span]) -> bool:
    left, right = items[-2:]
    if _FIXED_PAIR.search(parsed.doc[left.start : right.end].text):
        return True
    if not (left[-1].text[0].isupper() and right[0].text[0].isupper()):
        return False
    if right[0].ent_iob_ == "I" or parsed.root.lemma_ in _WORK_VERBS:
        return True
    kinds = {item[-1].ent_type_ for item in items}
    apart = kinds <= {"GPE", "LOC", "LANGUAGE", "NORP"} or (kinds == {"PERSON"} and min(map(len, items)) > 1)
    return len(items) == 2 and not apart


def _shares_words(heads: list[Token], items: list[Span]) -> bool:
    """Whether words at one end of the list may belong to every item, as in "water and gas grids of the city"."""
    first, last = heads[0], heads[-1]
    trailing = [item.end > head.i + 1 and head.nbor().text != "(" for head, item in zip(heads, items, strict=True)]
    if any(trailing) and not all(trailing):
        return True
    bare_singular = heads[-2].tag_ in ("NN", "NNP") and not child(heads[-2], "det", "nummod")
    if bare_singular and last.tag_ != "NNP" and child(last, "compound") and not child(last, "det", "amod"):
        return True
    if first.dep_ == "attr":
        return any(head.tag_ != "NN" for head in heads)
    if has_any(children(first, "amod"), _SPREADING) or len(children(first, "amod")) > 1:
        return not all(child(head, "det", "poss") for head in heads[1:])
    undetermined = [head for head in heads[1:] if head.pos_ == "NOUN" and not child(head, "det", "poss", "nummod")]
    lead = child(first, "det", "poss", "nummod")
    if undetermined and lead is not None and first.pos_ == "NOUN":
        return lead.lower_ not in ("a", "an") or any(head.tag_ == "NN" for head in undetermined)
    return len(items[0]) > 1 and first.pos_ == "NOUN" and all(len(item) == 1 for item in items[1:])


def _determiner(first: Token, head: Token, item: Span) -> str:
    """The article that "a poet and judge" leaves out."""
    if first.dep_ != "attr" or child(head, "det", "poss"):
        return ""
    return "an" if re.match(r"[aeio]|u(?!ni|s[eu])", item.text, re.IGNORECASE) else "a"
