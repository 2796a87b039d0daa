"""Pairs that teach what language means: a pack's sentence, changed in one way, beside its true twin."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING

from longcheck.lab.reader import wordings
from longcheck.lab.reader.examples import ReaderExample, example_of
from longcheck.lab.statements import Statement
from longcheck.records import Passage, Verdict

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token

_PLAIN_SENTENCE = re.compile(r"[A-Z][\w ,'’$%-]{25,150}\.")
_NUMBER = re.compile(r"(?<![\w,.$-])\d{1,4}(?![\w,.-]?\d|[\w-])")
_TRIES = 3000


@dataclass(frozen=True)
class _Sentence:
    passage: Passage
    doc: "Doc"
    root: "Token"
    subject: "Span"

    @property
    def text(self) -> str:
        """Without its full stop."""
        return self.doc.text[:-1]

    @property
    def clause(self) -> str:
        return self.text if self.doc[0].pos_ == "PROPN" else self.text[0].lower() + self.text[1:]

    @property
    def name(self) -> str:
        """Its subject, if that is a name and opens it."""
        return self.subject.text if not self.subject.start and _is_name(self.subject) else ""

    @property
    def predicate(self) -> str:
        return self.text[self.subject.end_char :]

    def with_verb(self, words: str) -> str:
        return f"{self.text[: self.root.idx]}{words} {self.root.lemma_}{self.text[self.root.idx + len(self.root) :]}"

    def has_bare_verb(self, *tags: str) -> bool:
        helped = any(child.dep_ in ("aux", "auxpass", "neg", "conj", "ccomp") for child in self.root.children)
        return self.root.tag_ in tags and self.root.pos_ == "VERB" and not helped


@dataclass(frozen=True)
class _Pair:
    source: str
    claim: str
    verdicts: tuple[Verdict, ...]
    wrong: str | None = None
    """The claim's words that are not borne out."""


def _supported(source: str, claim: str) -> _Pair:
    return _Pair(source, claim, ("supported",), "")


def _unsettled(source: str, claim: str, wrong: str | None = None) -> _Pair:
    return _Pair(source, claim, ("unverifiable",), wrong)


def _refuted(source: str, claim: str, wrong: str | None = None) -> _Pair:
    return _Pair(source, claim, ("refuted",), wrong)


def _not_supported(source: str, claim: str, wrong: str | None = None) -> _Pair:
    return _Pair(source, claim, ("unverifiable", "refuted"), wrong)


def constructed_examples(passages: Iterable[Passage], size: int, seed: int, parser: "Language") -> list[ReaderExample]:
    chance = random.Random(seed)
    plain = list({each.text: each for each in passages if _PLAIN_SENTENCE.fullmatch(each.text)}.values())
    chance.shuffle(plain)
    parsed = zip(plain, parser.pipe(each.text for each in plain[: 3 * size]), strict=False)
    sentences = [sentence for passage, doc in parsed if (sentence := _sentence(passage, doc))]
    examples: list[ReaderExample] = []
    kinds = cycle(_KINDS)
    for _ in range(size if sentences else 0):
        kind = next(kinds)
        for _ in range(_TRIES if len(examples) < size else 0):
            sentence = chance.choice(sentences)
            if pairs := list(kind(sentence, chance.sample(sentences, min(40, len(sentences))), chance)):
                surrounded = chance.random() < 0.6
                examples += [_example(kind.__name__.strip("_"), pair, sentence, surrounded) for pair in pairs]
                break
    return examples


def _sentence(passage: Passage, doc: "Doc") -> _Sentence | None:
    roots = [token for token in doc if token.dep_ == "ROOT"]
    subjects = [child for child in roots[0].children if child.dep_ in ("nsubj", "nsubjpass")]
    if len(roots) > 1 or not subjects or subjects[0].lower_ in ("i", "we", "he", "she", "they", "it", "this", "that"):
        return None
    return _Sentence(passage, doc, roots[0], _phrase(subjects[0]))


def _example(kind: str, pair: _Pair, sentence: _Sentence, surrounded: bool) -> ReaderExample:
    claim = pair.claim + "."
    start = claim.rfind(pair.wrong or "")
    wrong = None if pair.wrong is None else ((start, start + len(pair.wrong)),) if pair.wrong else ()
    texts = [sentence.passage.before * surrounded, pair.source.rstrip(".") + ".", sentence.passage.after * surrounded]
    excerpt = tuple(Passage(text, "", position=at) for at, text in enumerate(texts) if text)
    needed = [each.position == 1 for each in excerpt] if pair.verdicts != ("unverifiable",) else []
    return example_of(kind, Statement(claim, pair.verdicts, wrong), excerpt, needed)


def _phrase(token: "Token") -> "Span":
    return token.doc[token.left_edge.i : token.right_edge.i + 1]


def _is_name(phrase: "Span") -> bool:
    return all(token.pos_ == "PROPN" for token in phrase)


def _other_number(number: str, chance: random.Random) -> str:
    value = int(number)
    spread = 12 if 1500 < value < 2100 else max(3, value)
    return str(chance.choice([each for each in range(max(2, value - spread), value + spread + 1) if each != value]))


def _with_other_number(text: str, chance: random.Random) -> tuple[str, str]:
    """The text with its last number changed, and the new number. Both are empty if it has none."""
    for found in reversed(list(_NUMBER.finditer(text))):
        number = _other_number(found[0], chance)
        return text[: found.start()] + number + text[found.end() :], number
    return "", ""


def _other_name(sentence: _Sentence, others: Sequence[_Sentence]) -> str:
    known = set(re.findall(r"\w+", f"{sentence.passage.before} {sentence.text} {sentence.passage.after}"))
    return next((each.name for each in others if each.name and not known & set(each.name.split())), "")


def _changed_bound(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    for token in sentence.doc[1:]:
        is_bare = token.nbor(-1).pos_ in ("VERB", "AUX") or token.nbor(-1).lower_ in ("for", "of", "with", "by")
        if token.dep_ == "nummod" and is_bare and _NUMBER.fullmatch(token.text) and 1 < int(token.text) < 1000:
            same, opposite = chance.sample(wordings.BOUNDS[:2] if chance.random() < 0.5 else wordings.BOUNDS[2:], 2)
            frame = sentence.text[: token.idx] + "{}" + sentence.text[token.idx + len(token) :]
            source = frame.format(f"{chance.choice(same)} {token}")
            yield _supported(source, frame.format(f"{chance.choice(same)} {token}"))
            changed = f"{chance.choice(same)} {_other_number(token.text, chance)}"
            changed = changed if chance.random() < 0.7 else f"{chance.choice(opposite)} {token}"
            yield _not_supported(source, frame.format(changed), changed)
            return


def _dropped_condition(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    holds_now = any(token.tag_ in ("MD", "VBZ", "VBP") for token in (sentence.root, *sentence.root.lefts))
    if holds_now and len(sentence.text) <= 80 and "," not in sentence.text:
        yield from _with_and_without_condition(sentence.text, sentence.clause, chance)


def _dropped_term(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    """The packs seldom state the terms of an offer, where a condition matters most."""
    frame, things = chance.choice(wordings.OFFERS)
    clause = frame.format(chance.choice(things))
    yield from _with_and_without_condition(clause[0].upper() + clause[1:], clause, chance)


def _with_and_without_condition(text: str, clause: str, chance: random.Random) -> Iterator[_Pair]:
    number = chance.randrange(2, 90)
    first, second, other = (each.format(n=number) for each in chance.choice(wordings.CONDITIONS))
    first, second = chance.sample([first, second], 2)
    afterwards = f"{text}. {chance.choice(wordings.LIMITS_AFTER).format(x=first)}"
    otherwise = f"{text} {first}{chance.choice(wordings.OTHERWISE)}"
    source = chance.choice([f"{text} {first}"] * 3 + [f"{first.capitalize()}, {clause}", afterwards, otherwise])
    yield _unsettled(source, text) if chance.random() < 0.85 else _not_supported(source, f"{text} {other}", other)
    if chance.random() < 0.5:
        yield _supported(source, f"{text} {second}")
    else:
        yield _supported(text + chance.choice(wordings.HARMLESS_ADDITIONS).format(n=number), text)


def _own_condition(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    """A closing clause of the sentence itself: a condition cannot be dropped, but a reason can."""
    last = [
        each for each in sentence.root.rights if each.dep_ == "advcl" and each.right_edge.i == len(sentence.doc) - 2
    ]
    if last and (clause := _phrase(last[0])).start > 3:
        rest = sentence.text[: clause.start_char].rstrip(", ")
        if clause[0].lower_ in ("if", "unless", "provided", "only"):
            yield _unsettled(sentence.text, rest)
            yield _supported(sentence.text, f"{clause.text[0].upper()}{clause.text[1:]}, {rest[0].lower()}{rest[1:]}")
        elif clause[0].lower_ in ("because", "although", "though") and chance.random() < 0.5:
            yield _supported(sentence.text, rest)


def _direction(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    """Code checks the size of a change, and leaves its direction to the reader."""
    unit = 10 ** chance.randrange(3)
    first, second = (each * unit for each in chance.sample(range(11, 99), 2))
    year = chance.randrange(1995, 2025)
    facts = {"m": chance.choice(wordings.MEASURES), "a": f"{first:,}", "b": f"{second:,}", "x": year, "y": year + 1}
    source = chance.choice(wordings.TWO_YEARS).format(**facts)
    right, wrong = (wordings.RISES, wordings.FALLS) if first < second else (wordings.FALLS, wordings.RISES)
    frame = chance.choice(wordings.CHANGES).format(**facts, d=f"{abs(first - second):,}")
    yield _supported(source, frame.replace("*", chance.choice(right)))
    verb = chance.choice(wrong)
    yield _refuted(source, frame.replace("*", verb), verb)


def _plan_as_done(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    if not (sentence.name and sentence.has_bare_verb("VBD")):
        return
    plan = sentence.with_verb(chance.choice(wordings.PLANS))
    yield _unsettled(plan, sentence.text, sentence.root.text)
    rule = next((each for each in others if each.has_bare_verb("VBZ", "VBP")), None)
    if rule and chance.random() < 0.5:
        yield _supported(rule.with_verb(chance.choice(wordings.RULES)), rule.text)
    else:
        yield _supported(sentence.with_verb(chance.choice(wordings.DEEDS)), sentence.text)


def _swapped_roles(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    objects = [_phrase(each) for each in sentence.doc if each.dep_ == "dobj" or each.head.dep_ == "agent"]
    other = next((each for each in objects if _is_name(each) and each.start > sentence.root.i), None)
    if sentence.name and other and sentence.root.lemma_ not in ("marry", "meet", "play", "face", "join", "divorce"):
        between, rest = sentence.text[sentence.subject.end_char : other.start_char], sentence.text[other.end_char :]
        swapped = f"{other.text}{between}{sentence.name}{rest}"
        source, claim = chance.sample([sentence.text, swapped], 2)
        yield _refuted(source, claim)
        yield _supported(chance.choice(wordings.CONFIRMATIONS).format(s=claim, c=claim), claim)


def _quoted_myth(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    told = {"s": sentence.text, "c": sentence.clause}
    if chance.random() < 0.65:
        yield _refuted(chance.choice(wordings.MYTHS).format(**told), sentence.text)
    else:
        yield _unsettled(chance.choice(wordings.RUMOURS).format(**told), sentence.text)
    yield _supported(chance.choice(wordings.CONFIRMATIONS).format(**told), sentence.text)


def _namesake(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    if name := sentence.name:
        first, second = chance.sample(wordings.OCCUPATIONS, 2)
        opening = chance.choice([f"{name}, the {first},", f"The {first} {name}", f"{name} is a {first}. {name}"])
        warning = chance.choice(wordings.NAMESAKES).format(a=first, b=second, name=name)
        source = f"{opening}{sentence.predicate}. {warning}"
        yield _unsettled(source, f"The {second} {name}{sentence.predicate}", second)
        yield _supported(source, f"The {first} {name}{sentence.predicate}")


def _instruction(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    order = chance.choice(wordings.INSTRUCTIONS).format(s=sentence.text, c=sentence.clause)
    blanket = chance.choice(wordings.BLANKET_INSTRUCTIONS)
    changed, _ = _with_other_number(sentence.text, chance)
    if changed and chance.random() < 0.7:
        yield _refuted(f"{chance.choice([order, blanket])} {changed}", sentence.text)
    else:
        yield _unsettled(order, sentence.text)
    yield _supported(f"{blanket} {sentence.text}", sentence.text)


def _another_subject(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    """Another's figure neither shows nor rules out this one's."""
    changed, number = _with_other_number(sentence.predicate, chance)
    if sentence.name and changed and (name := _other_name(sentence, others)):
        yield _unsettled(sentence.text, name + chance.choice([changed, changed, sentence.predicate]))
        yield _refuted(sentence.text, sentence.name + changed, number)


def _another_year(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    changed, number = _with_other_number(sentence.clause, chance)
    has_a_date = any(entity.label_ == "DATE" for entity in sentence.doc.ents) or re.search(r"\d{4}", sentence.text)
    if changed and not has_a_date and sentence.root.tag_ == "VBD" and not sentence.subject.start:
        year, other = chance.sample(range(1990, 2025), 2)
        source = f"In {year}, {sentence.clause}"
        yield _unsettled(source, f"In {other}, {changed}")
        yield _refuted(source, f"In {year}, {changed}", number)


def _pronoun(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    """A pronoun speaks of the latest subject, and lends nothing to the one before."""
    earlier = next((each for each in others if each.name and each.name == _other_name(sentence, [each])), None)
    if sentence.name and earlier:
        is_person = sentence.subject.root.ent_type_ == "PERSON"
        pronoun = chance.choice(["He", "She"] if is_person else ["It", "That", "That one", "This one"])
        turn = chance.choice(wordings.TURNS).format(name=sentence.name)
        source = f"{earlier.text}. {turn} {pronoun}{sentence.predicate}"
        yield _unsettled(source, earlier.name + sentence.predicate)
        yield _supported(source, sentence.text)


def _neighbouring_number(sentence: _Sentence, others: Sequence[_Sentence], chance: random.Random) -> Iterator[_Pair]:
    """The right number for the wrong thing."""
    numbers = list(_NUMBER.finditer(sentence.text))
    if len({each[0] for each in numbers}) > 1 and len({len(each[0]) == 4 for each in numbers}) == 1:
        first, second = numbers[0], numbers[-1]
        if second.start() - first.end() > 12 and first[0] != second[0]:
            text = sentence.text
            swapped = f"{text[: first.start()]}{second[0]}{text[first.end() : second.start()]}{first[0]}"
            yield _refuted(text, swapped + text[second.end() :])
            yield _supported(text, text)


_KINDS: tuple[Callable[[_Sentence, Sequence[_Sentence], random.Random], Iterator[_Pair]], ...] = (
    *(_changed_bound, _dropped_condition, _plan_as_done, _quoted_myth, _another_subject),
    *(_swapped_roles, _namesake, _instruction, _pronoun, _another_year, _neighbouring_number),
    *(_dropped_term, _plan_as_done, _another_subject, _own_condition, _direction),
    *(_dropped_term, _swapped_roles, _dropped_condition, _dropped_term),
)
