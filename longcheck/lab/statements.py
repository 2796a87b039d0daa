"""The statements that a check would read in a labelled answer, each with the errors that were marked in it."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from longcheck.checker import Checker
from longcheck.lab.labelled import TrainingClaim
from longcheck.lab.packs import LabelledAnswer, MarkedError
from longcheck.records import Extraction, Span, Verdict
from longcheck.text.sentences import sentence_spans

Extract = Callable[[LabelledAnswer], Extraction]

_SHARE_WRONG = 0.44
_SHARE_FROM_CLEAN_ANSWERS = 0.4
_SHARE_OF_RIGHT_PARTS = 0.15
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Statement:
    text: str
    verdicts: tuple[Verdict, ...]
    """Those that its label allows."""
    wrong: tuple[Span, ...] | None
    """Its words that are not borne out, or None if nobody marked words."""
    parts: tuple["Statement", ...] = ()
    """The claims that it was split into."""

    @property
    def is_right(self) -> bool:
        return self.verdicts == ("supported",)


def extractor(checker: Checker) -> Extract:
    return lambda answer: checker.extract(answer.response, question=answer.prompt)


def statement_of(claim: TrainingClaim) -> Statement:
    verdict = claim.verdict or ("supported" if claim.label else "refuted")
    return Statement(claim.claim, (verdict,), () if verdict == "supported" else None)


def drawn_statements(
    answers: Sequence[LabelledAnswer], size: int, chance: random.Random, extract: Extract
) -> list[tuple[LabelledAnswer, Statement]]:
    """Errors are rare, so they are drawn to nearly half of `size`, as far as they go."""
    wanted = round(size * _SHARE_WRONG)
    wrong: list[tuple[LabelledAnswer, Statement]] = []
    beside, clean = wrong.copy(), wrong.copy()
    for answer in answers:
        if len(wrong) < wanted if answer.errors else len(clean) < (size - wanted) * _share_clean(beside, wrong):
            for statement in _read_in(answer, chance, extract):
                (clean if not answer.errors else beside if statement.is_right else wrong).append((answer, statement))
    chance.shuffle(beside)
    return wrong[:wanted] + (clean + beside)[: size - wanted]


def _share_clean(beside: Sequence[object], wrong: Sequence[object]) -> float:
    """In a pack of short answers, one with an error has few right sentences beside it."""
    return _SHARE_FROM_CLEAN_ANSWERS if len(beside) >= len(wrong) else 1 - len(beside) / len(wrong) / 2


def _read_in(answer: LabelledAnswer, chance: random.Random, extract: Extract) -> Iterator[Statement]:
    """Each sentence, and as in a check the parts of one that fails."""
    if answer.is_one_claim or (not answer.errors and len(sentence_spans(answer.response)) == 1):
        yield _whole_answer(answer)
        return
    for statement in statements_of(answer, extract(answer)):
        yield statement
        if not statement.is_right:
            yield from statement.parts[:4]
        elif statement.parts and chance.random() < _SHARE_OF_RIGHT_PARTS:
            yield chance.choice(statement.parts)


def _whole_answer(answer: LabelledAnswer) -> Statement:
    return Statement(answer.response, _verdicts(answer.errors), None if answer.errors else ())


def statements_of(answer: LabelledAnswer, extraction: Extraction) -> list[Statement]:
    spans: dict[str, list[Span]] = {}
    parts: dict[str, list[str]] = {}
    for claim in extraction.claims:
        sentence = extraction.sentences.get(claim.text, claim.text)
        spans.setdefault(sentence, []).extend(claim.spans)
        parts.setdefault(sentence, []).extend([claim.text] if sentence != claim.text else [])
    statements = []
    for text, places in spans.items():
        words = [word for start, end in sorted(places) for word in _WORD.finditer(answer.response, start, end)]
        split = tuple(_labelled(part, words, answer.errors) for part in parts.get(text, ()))
        whole = _labelled(text, words, answer.errors)
        statements.append(Statement(text, whole.verdicts, whole.wrong, split))
    return statements


def _labelled(text: str, written: Sequence[re.Match[str]], errors: Sequence[MarkedError]) -> Statement:
    """A claim rewords its sentence a little, so the marks are carried over word by word."""
    words = list(_WORD.finditer(text))
    matcher = SequenceMatcher(None, [word[0].lower() for word in words], [word[0].lower() for word in written], False)
    wrong, touched = [], []
    for first, other, size in matcher.get_matching_blocks():
        for word, original in zip(words[first : first + size], written[other : other + size], strict=True):
            if found := [each for each in errors if each.span[0] < original.end() and original.start() < each.span[1]]:
                wrong.append(word.span())
                touched += found
    return Statement(text, _verdicts(touched), tuple(wrong))


def _verdicts(errors: Sequence[MarkedError]) -> tuple[Verdict, ...]:
    kinds = {error.kind for error in errors}
    if not kinds:
        return ("supported",)
    if "conflict" in kinds:
        return ("refuted",)
    return ("unverifiable", "refuted") if None in kinds else ("unverifiable",)
