"""A subject, an attribute and a value, as a label line or a table gives them, written as a sentence."""

import re

from longcheck.claims.draft import Draft, joined
from longcheck.claims.structure.questions import in_running_text
from longcheck.claims.vocabulary import ATTRIBUTES, EVENTS, words

_DATE = re.compile(
    r"(?:(?:\d{1,2}(?:th|st|nd|rd)? )?[A-Z][a-z]+\.? (?:\d{1,2}(?:th|st|nd|rd)?,? )?)?\d{3,4}\b(?![,.]\d)"
)
_COUNT = re.compile(
    r"(?:(?:about|around|over|approximately|nearly|more than) |~)?\d[\d,.]*\+?(?: million| billion)?(?: \(.*\))?"
)
_PARTICIPLE = re.compile(r"(?:(?:year|date|first) )?(?P<verb>[a-z]+)(?P<link> (?:by|in|on|at|for|as))?")
_OTHER_PARTICIPLES = words("died closed located based headquartered known owned dissolved retired demolished")
# "Y/Y" and "Q2 FY31" head a column, but own nothing.
_NAME = re.compile(r"[^\W\d]{2}[\w .,'’&()-]*")
_TICKS = {"✓": "yes", "✔": "yes", "✅": "yes", "✗": "no", "✘": "no", "❌": "no"}


def is_attribute(label: str) -> bool:
    """Whether a label names a property, such as "Founded" or "Battery life", rather than a thing."""
    plain = _without_unit(label).lower()
    if re.match(r"(?:per|by|with|for|in|at|after|before|from|to) ", plain):
        return False  # "Per pay period" says when, not what
    head = plain.partition(" of ")[0].rpartition(" ")[2]
    return _participle(plain) is not None or not ATTRIBUTES.isdisjoint({head, head.removesuffix("s")})


def attribute_claim(subject: str, label: str, value: Draft) -> Draft:
    """Falls back on "Subject, Label: value", which is plain but cannot say what the text does not."""
    if value.text in _TICKS:
        value = value.replaced(0, 1, _TICKS[value.text])
    noun = " ".join(word if word[1:] != word[1:].lower() else word.lower() for word in label.split())
    if _NAME.fullmatch(subject) and value.text.lower() not in ("yes", "no", "none") and is_attribute(label):
        if participle := _participle(noun):
            event = _event(participle, value)
            return joined(subject, event) if event else joined(f"{subject}, {noun}:", value)
        plural = _without_unit(noun).partition(" of ")[0].endswith("s") and not noun.endswith(("ss", "us"))
        if plural and noun.isalpha() and _COUNT.fullmatch(value.text):
            return joined(subject, "has", value, noun.removesuffix("s") if value.text == "1" else noun)
        owned = f"{subject}'s {noun}" if " of " in noun else f"the {noun} of {subject}"
        return joined(owned, "are" if plural else "is", in_running_text(value))
    if subject and not label:
        return joined(f"{subject}:", value)
    return joined(f"{subject}," if subject else "", f"{label}:" if label else "", value)


def _without_unit(label: str) -> str:
    return re.sub(r" ?\([^()]*\)$", "", label)


def _participle(label: str) -> re.Match[str] | None:
    found = _PARTICIPLE.fullmatch(label)
    return found if found and found["verb"] in EVENTS | _OTHER_PARTICIPLES else None


def _event(label: re.Match[str], value: Draft) -> Draft | None:
    verb, date = label["verb"], _DATE.match(value.text)
    lasting = verb in ("located", "based", "headquartered", "known", "owned")
    phrase = verb if verb in ("died", "retired") else f"{'is' if lasting else 'was'} {verb}"
    if label[0].startswith("first"):
        phrase = phrase.replace(verb, f"first {verb}")
    if label["link"] or re.match(r"(?:in|on|at|by|around|circa|c\.|between) ", value.text, re.IGNORECASE):
        return joined(phrase + (label["link"] or ""), value)
    if date:
        return joined(phrase, "on" if len(date[0].split()) == 3 else "in", value)
    return joined(phrase, "in", value) if verb in ("born", "died", "located", "based", "headquartered") else None
