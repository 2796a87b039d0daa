"""Examples that close a sentence: "It sells tools, such as saws, files and planes".

The parser often loses its way in a long list, so this one goes by the commas.
"""

import re

from longcheck.claims.draft import Draft, joined
from longcheck.claims.splits.scope import CONDITIONS, is_negated, is_quantified, leans_back
from longcheck.claims.syntax import FINITE, NOUNS, Parsed, has_any

_OPENING = re.compile(r" (?:including|such as|includes?|included):? (?!:)")
_OPEN_END = re.compile(r",? (?:and (?:many )?(?:more|others)|among others|and so on|etc\.?)$")
_MOST_ITEMS, _MOST_WORDS = 10, 7


def split_examples(parsed: Parsed) -> list[Draft]:
    doc, text = parsed.doc, parsed.draft.text
    openings = list(_OPENING.finditer(text))
    if len(openings) != 1 or parsed.subject is None or is_quantified(parsed.subject):
        return []
    open_end = _OPEN_END.search(text)
    start, end = openings[0].end(), open_end.start() if open_end else len(text)
    listed = doc.char_span(start, end)
    if not listed or listed.start <= parsed.root.i or parsed.is_enclosed(listed[0]):
        return []
    if is_negated(doc) or has_any(doc, CONDITIONS | {"or", "only", "respectively"}) or leans_back(listed):
        return []
    commas = [token.i for token in listed if token.text == "," and not parsed.is_enclosed(token)]
    if not commas or any(
        token.tag_ in (*FINITE, "WDT", "WP", ":") and not parsed.is_enclosed(token) for token in listed
    ):
        return []
    bounds = list(zip([listed.start, *(at + 1 for at in commas)], [*commas, listed.end], strict=True))
    first, last = bounds.pop()
    ands = [token.i for token in doc[first:last] if token.lower_ == "and" and not parsed.is_enclosed(token)]
    if open_end and not ands:
        bounds.append((first, last))
    elif ands and (ands[0] == first or len(ands) == 1):
        bounds += [(first, ands[0])] * (ands[0] > first) + [(ands[0] + 1, last)]
    else:
        return []
    items = [doc[left:right] for left, right in bounds]
    if len(items) > _MOST_ITEMS or not all(0 < len(item) <= _MOST_WORDS for item in items):
        return []
    is_whole = all(item[-1].pos_ in (*NOUNS, "PUNCT") and item[0].pos_ not in ("ADP", "CCONJ") for item in items)
    # In "beef, pork and fish tacos" the last noun belongs to all.
    shares_noun = all(len(item) == 1 for item in items[:-1]) and len(items[-1]) > 1 and items[-1][-1].tag_ == "NNS"
    if not is_whole or (shares_noun and items[0][0].tag_ != "NNS"):
        return []
    return [joined(parsed.draft[: start - 1], parsed.cut(item.start, item.end)) for item in items]
