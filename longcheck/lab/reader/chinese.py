"""Chinese pairs about made-up subjects, each beside its true twin. No training pack has Chinese text."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

from longcheck.lab.reader import chinese_wordings as wordings
from longcheck.lab.reader.examples import ReaderExample, example_of
from longcheck.lab.statements import Statement
from longcheck.records import Passage, Verdict

_Text = tuple[str, str]
"""In Chinese and in English."""
_SHARE_ACROSS_LANGUAGES = 0.1


@dataclass(frozen=True)
class _Said:
    subject: _Text
    fact: wordings.Fact
    value: _Text

    def worded(self, chance: random.Random, *, english: bool = False) -> str:
        frame = self.fact.wordings[-1] if english else chance.choice(self.fact.wordings[:-1])
        return frame.format(s=self.subject[english], v=self.value[english])


def chinese_examples(size: int, seed: int) -> list[ReaderExample]:
    chance = random.Random(seed)
    kinds = cycle([_facts, _statements, _facts, _hearsay, _news, _statements, _facts, _hearsay, _news, _conditions])
    return list(islice((example for kind in kinds for example in kind(chance)), size))


def _facts(chance: random.Random) -> Iterator[ReaderExample]:
    """Another value is refuted. Another subject, or a fact that the source leaves out, is not settled."""
    said, untold, *others = _about_one_subject(chance)
    claim_in_english = chance.random() < _SHARE_ACROSS_LANGUAGES
    source_in_english = not claim_in_english and chance.random() < _SHARE_ACROSS_LANGUAGES
    told = chance.sample([said, *others], len(others) + 1)
    source = [each.worded(chance, english=source_in_english) + ("." if source_in_english else "。") for each in told]
    changed = said
    while changed.value == said.value:
        changed = replace(said, value=_value(said.fact, chance))
    stranger = replace(chance.choice([said, changed]), subject=_renamed(said.subject, chance))
    cases: list[tuple[_Said, Verdict, str | None]] = [
        (said, "supported", ""),
        (changed, "refuted", changed.value[claim_in_english]),
        (untold, "unverifiable", None),
        (stranger, "unverifiable", stranger.subject[claim_in_english]),
    ]
    for claim, verdict, wrong in [*cases[:2], chance.choice(cases[2:])]:
        text = claim.worded(chance, english=claim_in_english)
        yield _example("facts", source, told.index(said), text, verdict, wrong)


def _statements(chance: random.Random) -> Iterator[ReaderExample]:
    subjects, things, frames = chance.choice(wordings.STATEMENTS)
    (subject, stranger), (thing, other) = chance.sample(subjects, 2), chance.sample(things, 2)
    said, denied = ([each.format(s=subject, v=thing) for each in pair] for pair in (frames[:2], frames[2:]))
    holds = chance.random() < 0.4
    source = [chance.choice(wordings.CONFIRMATIONS).format(c=chance.choice(said if holds else denied))]
    source.append(chance.choice(frames).format(s=stranger, v=other) + "。")
    yield _example("statements", source, 0, chance.choice(said), "supported" if holds else "refuted")
    if chance.random() < 0.6:
        yield _example("statements", source, 0, denied[0], "refuted" if holds else "supported")
    else:
        yield _example("statements", source, 0, frames[0].format(s=subject, v=other), "unverifiable")


def _hearsay(chance: random.Random) -> Iterator[ReaderExample]:
    if chance.random() < 0.5:
        said = _about_one_subject(chance)[0]
        clause, claim, unsure = said.worded(chance), said.worded(chance), wordings.RUMOURS + wordings.PLANS
    else:
        subjects, things, frames = chance.choice(wordings.STATEMENTS)
        words = {"s": chance.choice(subjects), "v": chance.choice(things)}
        clause, claim, unsure = chance.choice(frames[:2]).format(**words), frames[0].format(**words), wordings.RUMOURS
    is_myth = chance.random() < 0.7
    source = chance.choice(wordings.MYTHS if is_myth else unsure).format(c=clause)
    yield _example("hearsay", [source], 0, claim, "refuted" if is_myth else "unverifiable")
    yield _example("hearsay", [chance.choice(wordings.CONFIRMATIONS).format(c=clause)], 0, claim, "supported")


def _news(chance: random.Random) -> Iterator[ReaderExample]:
    """A report names its day and its authority, and seldom its year. A year that it leaves out is no conflict."""
    clause = chance.choice(wordings.EVENTS).format(s=_renamed(("某某", "Some"), chance)[0], n=chance.randrange(2, 900))
    year, month, day = f"{chance.randrange(2005, 2025)}年", chance.randint(1, 12), chance.randint(1, 14)
    when, later = f"{month}月{day}日", f"{month}月{day + chance.randint(3, 14)}日"
    has_year = chance.random() < 0.3
    dated = chance.choice(wordings.DATELINES).format(d=year * has_year + when, c=clause)
    source = [dated, *(each.worded(chance) + "。" for each in _about_one_subject(chance)[: chance.randint(0, 3)])]
    cases: list[tuple[str, Verdict, str]] = [
        (chance.choice([clause, f"{when}，{clause}"]), "supported", ""),
        (f"{year}{when}，{clause}", "supported" if has_year else "unverifiable", year),
    ]
    if chance.random() < 0.4:
        cases.append((f"{year * has_year}{later}，{clause}", "refuted", later))
    for claim, verdict, wrong in cases:
        yield _example("news", source, 0, claim, verdict, wrong)


def _conditions(chance: random.Random) -> Iterator[ReaderExample]:
    offer = chance.choice(wordings.OFFERS)
    whole = chance.choice(wordings.CONDITIONS).format(n=chance.randrange(2, 300)) + offer
    yield _example("conditions", [f"{whole}。"], 0, offer, "unverifiable")
    source, claim = chance.choice([(f"按照规定，{whole}。", whole), (f"所有顾客都{offer}。", offer)])
    yield _example("conditions", [source], 0, claim, "supported")


def _about_one_subject(chance: random.Random) -> list[_Said]:
    (kind, english), facts = chance.choice(list(wordings.SUBJECTS.items()))
    subject = _renamed((f"某某{kind}", f"Some {english}"), chance)
    return [_Said(subject, fact, _value(fact, chance)) for fact in chance.sample(facts, chance.randint(3, len(facts)))]


def _renamed(subject: _Text, chance: random.Random) -> _Text:
    name = chance.sample([each for each in wordings.SYLLABLES if each not in subject[0]], 2)
    spelled = "".join(wordings.SYLLABLES[each] for each in name).title()
    return "".join(name) + subject[0][2:], f"{spelled} {subject[1].partition(' ')[2]}"


def _value(fact: wordings.Fact, chance: random.Random) -> _Text:
    number = chance.randrange(11, 990)
    match fact.values:
        case "year":
            return (str(chance.randrange(1950, 2024)),) * 2
        case "count":
            return (str(number),) * 2
        case "percent":
            return (f"{number / 10:g}%",) * 2
        case "large":
            return f"{number / 10:g}万", f"{number * 1000:,}"
    chinese, _, english = chance.choice(fact.values.split()).partition("=")
    return chinese, english.replace("_", " ")


def _example(
    kind: str, source: Sequence[str], deciding: int, claim: str, verdict: Verdict, wrong: str | None = None
) -> ReaderExample:
    start = claim.find(wrong or "")
    spans = () if verdict == "supported" else ((start, start + len(wrong)),) if wrong else None
    excerpt = tuple(Passage(text, "", position=at) for at, text in enumerate(source))
    needed = [at == deciding for at in range(len(source))] if verdict != "unverifiable" else []
    statement = Statement(claim + ("." if claim.isascii() else "。"), (verdict,), spans)
    return example_of(f"chinese_{kind}", statement, excerpt, needed)
