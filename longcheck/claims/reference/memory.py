"""What the text has been talking about, and so what a pronoun or "the company" most likely means."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import dataclass, field, replace
from itertools import islice

from longcheck.claims.reference.gender import PERSONAL, Gender, gender_of
from longcheck.claims.reference.mentions import NOUN_ROLES, Mention, mention_of
from longcheck.claims.syntax import Parsed, child, has_any
from longcheck.claims.vocabulary import words

CLAIMS_KEPT = 12
_NAMES_KEPT = 200
_LEGAL_FORM = re.compile(r" (?:AG|SA|SE|AB|NV|LLC|PLC|plc)$")
_PLACES = ("GPE", "LOC", "FAC")
# The object of these is as likely as their subject to be the next "it".
_INTRODUCING = words(
    "launch release build publish develop introduce open create acquire buy unveil produce write design found invent"
    " discover establish announce pass sign propose construct make adopt"
)
_MEASURES = words(
    "headquarters revenue profit income population area height length depth weight size price cost name history"
    " economy climate currency language purpose mission aim goal founder ceo product share sale origin capacity"
)
_COMPANY = words("company firm business corporation startup manufacturer maker retailer publisher brand")
_SETTLEMENT = words("city town village capital port")
_COUNTRY = words("country nation")
_WORK = words("film movie book novel album song series game play poem painting")
_UNIQUE = words("world east west north south sun moon earth sea ocean time age year day state house way end land right")
_SYNONYMS = (_COMPANY, _SETTLEMENT, _COUNTRY, words("film movie"), words("book novel"), words("song hymn"))
_NAMEABLE = _COMPANY | _SETTLEMENT | _COUNTRY | _WORK | words(
    "organization organisation agency university school college museum library hospital bank airport station tower"
    " bridge castle palace cathedral church temple river lake island mountain canal dam park observatory theatre"
    " theater hotel festival treaty war battle band team club building ship submarine telescope mission spacecraft"
    " language race tunnel lighthouse stadium railway volcano institute foundation prize award drug aquarium"
)  # fmt: skip


@dataclass
class _Sentence:
    subject: Mention | None
    others: list[Mention]
    introduced: Mention | None = None
    founded: bool = False
    unsettled: set[Gender] = field(default_factory=set)
    """The pronouns that cannot be given a name after it."""

    @property
    def mentions(self) -> list[Mention]:
        return [self.subject, *self.others] if self.subject else self.others


class Memory:
    """Each question is answered with None unless one candidate stands out: a wrong name would invent a claim."""

    def __init__(self) -> None:
        self._sentences: deque[_Sentence] = deque(maxlen=CLAIMS_KEPT)
        self._names: dict[str, Mention] = {}

    def note(self, parsed: Parsed | None, *, opener: Mention | None = None, aside: bool = False) -> None:
        """Take in a claim. `opener` is what a pronoun in its subject stood for. An aside leaves the topic as it was."""
        sentence = self._read(parsed, opener) if parsed else _Sentence(None, [])
        if aside and self._sentences:
            self._sentences[-1].others += sentence.mentions
        else:
            self._sentences.append(sentence)

    def note_pronouns(self, parsed: Parsed) -> None:
        """Take in the last claim as written. After "Bush named him" or "His son left", "he" may be either man."""
        last = self._sentences[-1]
        for token in parsed.doc:
            gender, subject = PERSONAL.get(token.lower_), last.subject
            other = token.dep_ == "dobj" or (token.dep_ == "poss" and token.head.dep_ in ("nsubj", "nsubjpass", "attr"))
            if gender and other and parsed.root in (token.head, token.head.head):
                kin = gender_of(token.head.text) if token.dep_ == "poss" else None
                if kin == gender or (
                    subject and subject.kind != "thing" and subject.gender in (None, gender) and not kin
                ):
                    last.unsettled.add(gender)

    def _read(self, parsed: Parsed, opener: Mention | None) -> _Sentence:
        heads = [
            token
            for token in parsed.doc
            if token.dep_ in NOUN_ROLES and (token.dep_ != "appos" or token.pos_ == "PROPN")
        ]
        found = {token.i: self._known(mention) for token in heads if (mention := mention_of(parsed, token))}
        subject = found.pop(parsed.subject.i, None) if parsed.subject else None
        said, made = child(parsed.root, "attr"), child(parsed.root, "dobj")
        equal = found.pop(said.i, None) if said else None
        owner = child(parsed.subject, "poss") if parsed.subject else None
        if opener and owner is None:
            opener.classes |= subject.classes if subject else set()
            subject = opener
        elif equal and equal.named and not (subject and subject.named) and owner is None:
            equal.classes |= subject.classes if subject else set()
            subject = equal  # "The capital is Velmouth"
        elif opener and subject and opener.kind == "person":
            subject = replace(subject, relational=False)  # "it" cannot be the owner of "her first novel"
        elif opener and parsed.subject and has_any([parsed.subject], _MEASURES):
            subject = opener  # "Its revenue rose" is still about the firm
        elif (
            equal
            and subject
            and subject.name.startswith("the ")
            and equal.name.startswith("the ")
            and not subject.named
        ):
            subject = equal if _describes(parsed) else subject  # "The fastest bird is the falcon"
        others = [mention for mention in (opener, *found.values()) if mention and mention is not subject]
        if equal and equal.named and equal is not subject:
            others.append(equal)
        introduced = found.get(made.i) if made and parsed.root.lemma_ in _INTRODUCING else None
        nameless = parsed.subject and PERSONAL.get(parsed.subject.lower_)
        founded = parsed.root.lemma_ in ("found", "establish")
        return _Sentence(subject, others, introduced, founded, {nameless} if nameless else set())

    def note_topic(self, mentions: list[Mention]) -> None:
        """Take in the names of a heading, a label or the question."""
        known = [self._known(mention) for mention in mentions]
        if known:
            self._sentences.append(_Sentence(known[0], []) if len(known) == 1 else _Sentence(None, known))

    def note_stranger(self) -> None:
        """What follows is about something new that has no name, so nothing before it may be taken for it."""
        self._sentences.append(_Sentence(Mention("", "unknown", named=True, definite=False), []))

    def topic(self) -> Mention | None:
        """The name that the last sentence was about."""
        subject = self._sentences[-1].subject if self._sentences else None
        return subject if subject and subject.named and subject.definite else None

    def person(self, gender: Gender, *, besides: str = "") -> Mention | None:
        # A name of unknown kind may be a new person, or a firm that the last one runs.
        met = any(mention.gender == gender for sentence in self._sentences for mention in sentence.mentions)
        last = self._sentences[-1].subject if self._sentences else None
        if met and last and last.kind == "unknown" and last.label != "PERSON" and not last.plural:
            return None
        for distance, sentence in enumerate(reversed(self._sentences)):
            if gender in sentence.unsettled:
                return None
            presumed = sentence.subject if distance == 0 else None
            fitting = {m.name: m for m in sentence.mentions if _may_be(m, gender, presumed) and m.name not in besides}
            if not fitting:
                continue
            first, *rivals = fitting.values()
            surer = [rival for rival in rivals if rival.gender == gender and first.gender is None]
            if first.kind == "unknown" and first.label != "PERSON":
                surer += [rival for rival in rivals if rival.kind == "person" or rival.label == "PERSON"]
            if surer or (rivals and first is not sentence.subject) or not first.definite:
                return None
            if distance > 1 and first.gender is None and not first.named:
                return None
            first.gender, first.kind = gender, "person"
            return first
        return None

    def thing(self, *, passive: bool) -> Mention | None:
        found = self._last_thing(passive)
        if found:
            found.kind = "thing"
        return found

    def _last_thing(self, passive: bool) -> Mention | None:
        if not self._sentences:
            return None
        last = self._sentences[-1]
        subject, introduced = last.subject, last.introduced
        introduced = introduced if introduced and not introduced.plural and introduced.kind != "person" else None
        if subject is None or subject.plural:
            return None
        if subject.kind == "person" or (subject.kind == "unknown" and subject.label == "PERSON" and introduced):
            return introduced if introduced and introduced.definite else None
        if introduced and (passive or not introduced.named):
            return None
        return subject if subject.definite and not subject.relational else None

    def things(self) -> Mention | None:
        subject = self._sentences[-1].subject if self._sentences else None
        return subject if subject and subject.plural and subject.definite and not subject.relational else None

    def called(self, noun: str, *, reach: int) -> Mention | None:
        """What "the <noun>" names, within `reach` claims back."""
        synonyms = next((group for group in _SYNONYMS if noun in group), frozenset([noun]))
        for distance, sentence in enumerate(islice(reversed(self._sentences), reach)):
            fitting = {m.name: m for m in sentence.mentions if _answers_to(m, noun, synonyms)}
            if fitting:
                first = next(iter(fitting.values()))
                return first if len(fitting) == 1 and first.named and first.definite and not first.plural else None
            named = [mention for mention in sentence.mentions if mention.named]
            if distance < 3 and named and noun in _COMPANY | _SETTLEMENT | _COUNTRY | _WORK:
                guess = _company_in(sentence) if noun in _COMPANY else _subject_called(sentence, noun)
                if guess and guess.definite:
                    guess.classes.add(noun)
                    guess.kind = "thing"
                    return guess
                if any(mention.kind != "person" and mention.label not in _PLACES for mention in named):
                    return None
            if sentence.subject and _is_unclassed(sentence.subject) and not sentence.subject.name.startswith("the "):
                return None  # a newer name, which could be of any class
        return None

    def _known(self, mention: Mention) -> Mention:
        """The record of an earlier mention of the same name, or of the full name that this is the surname of."""
        if not mention.named and mention.kind != "person":
            return mention
        known = self._names.get(mention.name)
        if known is None and mention.kind != "thing":
            fuller = [m for name, m in self._names.items() if name.endswith(f" {mention.name}") and m.kind == "person"]
            known = fuller[0] if len(fuller) == 1 and mention.label != "ORG" else None
        if known is None:
            if len(self._names) >= _NAMES_KEPT:
                del self._names[next(iter(self._names))]
            return self._names.setdefault(mention.name, mention)
        known.classes |= mention.classes
        known.kind = mention.kind if known.kind == "unknown" else known.kind
        return known


def _describes(parsed: Parsed) -> bool:
    return any(token.tag_ in ("JJS", "RBS") for token in parsed.doc[: parsed.root.i])


def _may_be(mention: Mention, gender: Gender, presumed: Mention | None) -> bool:
    if mention.plural or mention.kind == "thing" or mention.gender not in (None, gender):
        return False
    return (
        mention.kind == "person" or mention.label == "PERSON" or (mention is presumed and " and " not in mention.name)
    )


def _answers_to(mention: Mention, noun: str, synonyms: frozenset[str]) -> bool:
    """ "The reserve" may be the Saltings Nature Reserve, but "the world" is not the New World."""
    if not mention.classes & synonyms or mention.name.lower() == f"the {noun}":
        return False
    in_name = mention.name.startswith("the ") and mention.name.endswith(f" {noun.capitalize()}")
    return noun in _NAMEABLE or not mention.named or (in_name and noun not in _UNIQUE)


def _is_unclassed(mention: Mention) -> bool:
    return mention.named and mention.kind != "person" and not mention.plural and not mention.classes & _NAMEABLE


def _company_in(sentence: _Sentence) -> Mention | None:
    """The one name in a sentence that could be a company's."""
    subject = sentence.subject
    names = [m for m in sentence.mentions if _is_unclassed(m) and (m is subject or m.label not in (*_PLACES, "NORP"))]
    # "Diluted EPS" and "Q3 revenue" have capitals, but name no company.
    names = [
        m for m in names if not re.search(r"\w [A-Z]{2,}$|\d|-[A-Z]{2}| [a-z]+$", m.name) or _LEGAL_FORM.search(m.name)
    ]
    names = list({mention.name: mention for mention in names}.values())
    if len(names) > 1 and sentence.founded:
        return sentence.introduced if sentence.introduced in names else None
    if len(names) > 1:
        names = [mention for mention in names if mention.label != "PERSON"]
    if len(names) != 1 or (
        names[0] is not subject and not (subject and "person" in (subject.kind, subject.label.lower()))
    ):
        return None
    return names[0]


def _subject_called(sentence: _Sentence, noun: str) -> Mention | None:
    """The subject, if the text has given it no class and nothing speaks against this one."""
    subject = sentence.subject
    if subject is None or not _is_unclassed(subject):
        return None
    places = any(other.label in _PLACES for other in sentence.others)
    if noun in _COUNTRY:
        fits = subject.label == "GPE" and not places
    elif noun in _SETTLEMENT:
        fits = subject.label == "GPE" or (" " not in subject.name and not places)
    else:
        fits = noun in _WORK and sentence.introduced is None and subject.label != "PERSON"
    return subject if fits else None
