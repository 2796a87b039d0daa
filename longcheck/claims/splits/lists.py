"""A list anywhere after the subject: "exports slate, eel and seaweed", "is small and quiet", "such as A and B"."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft, joined
from longcheck.claims.splits.scope import CONDITIONS, is_negated, is_quantified, leans_back
from longcheck.claims.syntax import NOUNS, SUBJECTS, Parsed, child, conjuncts, has_any, is_plural
from longcheck.claims.vocabulary import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_MOST_ITEMS = 8
# Under one of these, what holds of the list holds of no item alone.
_COLLECTIVE = words(
    "combine connect link join mix blend merge unite compare contrast separate divide split distinguish balance"
    " consist comprise compose total equal pair bridge span alternate integrate confuse swap form mean stand define"
    " call name title entitle nickname spell marry range vary between among combination mixture fusion intersection"
    " difference relationship sum ratio border junction union"
)
_EXHAUSTIVE = words("only solely exclusively entirely together respectively jointly combined both either than mainly")
_FIXED_PAIR = re.compile(
    r"\b(?:research and development|rhythm and blues|rock and roll|supply and demand|trial and error|law and order"
    r"|black and white|fish and chips|salt and pepper|checks and balances|mergers and acquisitions|arts and crafts"
    r"|bed and breakfast|track and field|health and safety|flora and fauna|cause and effect|mac(?:aroni)? and cheese"
    r"|made (?:up )?of|(?:trinidad|bosnia|antigua|kitts|vincent|tom[eé]|turks|newfoundland|jammu) and)\b",
    re.IGNORECASE,
)
_OPEN_END = words("more other others etc etc. many various so even")
_SPREADING = words("different various similar many several other more less fewer lower higher same")


def split_list(parsed: Parsed) -> list[Draft]:
    """One claim for each item of the sentence's longest list."""
    subject = parsed.subject
    if subject is None or is_quantified(subject) or child(parsed.root, "conj"):
        return []
    if is_negated(parsed.doc) or has_any(parsed.doc, _EXHAUSTIVE | CONDITIONS):
        return []
    firsts = [token for token in parsed.doc[parsed.root.i + 1 :] if token.dep_ != "conj" and child(token, "conj")]
    splits = (_one_for_each(parsed, conjuncts(first)) for first in firsts if _distributes(parsed, first))
    return max(splits, key=len, default=[])


def _distributes(parsed: Parsed, first: Token) -> bool:
    """Whether what is said of the list is said of each item."""
    above = list(first.ancestors)
    if first.dep_ not in ("dobj", "pobj", "attr", "acomp", "pcomp") or has_any(above, _COLLECTIVE):
        return False
    if any(token.dep_ in (*SUBJECTS, "conj", "appos") for token in above):
        return False
    if first.dep_ == "attr":
        # "The colours are red and blue" lists them all, but "She is a poet and a judge" says two things.
        return first.left_edge.lower_ in ("a", "an") and parsed.subject is not None and not is_plural(parsed.subject)
    gives_examples = first.head.lower_ in ("including", "as", "like")
    before = parsed.doc[parsed.root.i : first.i]
    picks_out = any(token.tag_ in ("JJS", "RBS") or token.lower_ == "first" for token in before)
    # "Two sons, Al and Bo" and "five stars for food and service" count the whole list.
    is_counted = first.dep_ == "pobj" and any(child(noun, "nummod") for noun in above if noun.pos_ in NOUNS)
    return gives_examples or not (picks_out or is_counted)


def _one_for_each(parsed: Parsed, heads: list[Token]) -> list[Draft]:
    items = _items(parsed, heads)
    if not items or len(items) > _MOST_ITEMS or _is_one_name(parsed, items) or _shares_words(heads, items):
        return []
    if parsed.follows_comma(items[0][0]) or _is_within_an_item(parsed, items[0][0]):
        return []  # the list began earlier than the parser thinks
    rest = parsed.doc[items[-1].end :]
    if len(rest) and any(item.end > head.i + 1 for head, item in zip(heads[:-1], items, strict=False)):
        return []  # "won gold in 1990 and silver in 1994": the date is the last item's alone
    if len(rest) and (rest[0].dep_ != "prep" or rest[0].head.pos_ != "VERB"):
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
    kinds = {"noun" if head.pos_ in NOUNS or head.ent_type_ == "LANGUAGE" else head.tag_ for head in heads}
    if kinds not in ({"noun"}, {"JJ"}, {"VBG"}):
        return []
    for head, item in zip(heads, items, strict=True):
        loose = any(token.lower_ in (",", ":", ";", "and", "or") and not parsed.is_enclosed(token) for token in item)
        if loose or has_any(item, _OPEN_END) or leans_back(item) or child(head, *SUBJECTS) or _is_dated(item):
            return []
        if item.text.count('"') % 2 or item.text.count("(") != item.text.count(")"):
            return []
    return items


def _is_within_an_item(parsed: Parsed, first: Token) -> bool:
    """As "dishes" is in "soups, noodle dishes, and desserts", where the parser took "noodle" for a verb."""
    return first.i > 1 and first.nbor(-1).pos_ != "ADP" and parsed.follows_comma(first.nbor(-1)) and first.tag_ == "NNS"


def _is_dated(item: Span) -> bool:
    """As in "and later the university", which cannot follow the verb."""
    return len(item) > 1 and item[0].pos_ == "ADV" and item[1].pos_ == "DET"


def _is_one_name(parsed: Parsed, items: list[Span]) -> bool:
    left, right = items[-2:]
    if _FIXED_PAIR.search(parsed.doc[max(0, items[0].start - 3) : right.end].text):
        return True
    if left[0].text == "The" and right[-1].is_title:
        return True  # within a sentence, only a title has that capital
    if not (left[-1].text[0].isupper() and right[0].text[0].isupper()):
        return False
    kinds = {item[-1].ent_type_ for item in items}
    apart = kinds <= {"GPE", "LOC", "LANGUAGE", "NORP"} or (kinds == {"PERSON"} and min(map(len, items)) > 1)
    return right[0].ent_iob_ == "I" or (len(items) == 2 and not apart)


def _shares_words(heads: list[Token], items: list[Span]) -> bool:
    """Whether an item needs another's words, as in "water and gas grids" and "the size and age of the city"."""
    first, last = heads[0], heads[-1]
    if any(token.tag_ == "PRP$" for item in items[1:] for token in item) and first.pos_ == "PROPN":
        return True  # "Ada and her son"
    trailing = [item.end > head.i + 1 and head.nbor().text != "(" for head, item in zip(heads, items, strict=True)]
    # With commas between the items, only what follows the last may belong to all.
    if any(trailing) and not all(trailing) and (trailing[-1] or (len(items) == 2 and first.pos_ != "VERB")):
        return True
    if len(items) == 2 and last.pos_ == "NOUN" and child(first, "amod", "compound") and len(items[1]) == 1:
        return True  # "data processing and management"
    if first.text.endswith("ing") and last.pos_ == "NOUN" and len(items[-1]) > 1:
        return True  # "opening and closing hours"
    bare_singular = heads[-2].tag_ in ("NN", "NNP") and not child(heads[-2], "det", "nummod", "amod")
    if bare_singular and last.tag_ != "NNP" and child(last, "compound") and not child(last, "det", "amod"):
        return True
    if first.dep_ == "attr":
        return any(head.tag_ != "NN" for head in heads)
    if first.left_edge.lower_ in ("a", "an") and len(items) == 2 and last.tag_ == "NN" and not child(last, "det"):
        return True  # "a lunch buffet and dinner menu"
    is_counted = child(first, "nummod") and not all(child(head, "nummod", "det") for head in heads)
    return bool(is_counted) or has_any(items[0], _SPREADING)


def _determiner(first: Token, head: Token, item: Span) -> str:
    """The word that "a poet and judge" or "its food and service" says only once."""
    lead = child(first, "det", "poss")
    if lead is None or head.pos_ != "NOUN" or child(head, "det", "poss", "nummod"):
        return ""
    if lead.lower_ not in ("a", "an"):
        return first.doc[lead.left_edge.i : lead.right_edge.i + 1].text
    if head.tag_ != "NN" or (first.dep_ != "attr" and first.head.lower_ != "as"):
        return ""
    return "an" if re.match(r"[aeio]|u(?!ni|s[eu])", item.text, re.IGNORECASE) else "a"
