"""The LLM decomposer. Where the model is silent, fails or strays from the text, the sentence is checked whole."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from longcheck.claims.llm_sections import Section, Sentence, sections_of
from longcheck.claims.llm_tying import is_from, keep_the_point, passed_over, prefixes_of, swap_a_word, tied_claims
from longcheck.claims.merging import merge_repeats
from longcheck.claims.rules import RuleDecomposer
from longcheck.errors import CheckError
from longcheck.models.chat import Chat, ChatReply, ChatRequest
from longcheck.models.chat.prompts import Prompts, as_written
from longcheck.models.chat.protocol import CONTEXT_OVERFLOW, estimate_tokens
from longcheck.models.chat.replies import one_line, unreadable, whole_lines
from longcheck.records import Claim, Document, Extraction, Skipped, Span
from longcheck.settings import Settings
from longcheck.text.numbers import numbers_in

Part = TypeVar("Part", Claim, Skipped)

PASSED_OVER = "passed over by the model"
SKIP_REASONS = ("opinion", "question", "advice", "filler")
MOST_SECTION_TOKENS = 400
QUESTION_CHARACTERS = 400

_LINE = re.compile(r"(?:[-*] )?(?:\[(\d{1,3})\][.:]?|(\d{1,2})[.:)](?= ))?\s*(.*)")
_REMARK = re.compile(r"#+ |Note:|(?![-*\[\d]).*[:：]$")
_SKIP = re.compile(r"\W*SKIP\b\W*(\w*)")


@dataclass
class _Reading:
    """What the model made of one sentence."""

    claims: list[str] = field(default_factory=list)
    skipped_as: str | None = None


class LlmDecomposer:
    def __init__(self, chat: Chat, settings: Settings) -> None:
        self._chat = chat
        self._prompts = Prompts(settings.prompts)
        self._context_tokens = settings.context_tokens

    def extract(self, document: Document, question: str = "", is_late: Callable[[], bool] = bool) -> Extraction:
        asked = " ".join(question.split())[-QUESTION_CHARACTERS:]
        sections = list(sections_of(document.blocks, min(MOST_SECTION_TOKENS, self._context_tokens // 10)))
        outcomes = self._chat.each(partial(self._split, question=asked, is_late=is_late), sections)
        claims: list[Claim] = []
        skipped: list[Skipped] = []
        settled: list[Span] = []
        unsplit: defaultdict[str, list[Span]] = defaultdict(list)
        for section, outcome in zip(sections, outcomes, strict=True):
            source = " ".join([asked, *section.headings, section.before, *(each.shown for each in section.sentences)])
            for place, sentence in enumerate(section.sentences):
                prose = sentence.prose
                if isinstance(outcome, CheckError):
                    unsplit[outcome.message].append(prose.span)
                elif fault := _fault(outcome[place], sentence, source):
                    unsplit[fault].append(prose.span)
                elif found := outcome[place].claims:
                    settled.append(prose.span)
                    claims += tied_claims(prose, found)
                    skipped += [Skipped(spans=(span,), reason=PASSED_OVER) for span in passed_over(prose, found)]
                else:
                    settled.append(prose.span)
                    skipped.append(Skipped(spans=(prose.span,), reason=outcome[place].skipped_as or PASSED_OVER))
        # The rules without a parser keep sentences whole, and know headings, code and source lists.
        plain = RuleDecomposer(None).extract(document, question)
        whole = _outside(plain.claims, settled)
        return Extraction(
            text=document.text,
            claims=merge_repeats(sorted([*claims, *whole], key=lambda claim: claim.spans[0])),
            skipped=tuple(sorted([*skipped, *_outside(plain.skipped, settled)], key=lambda part: part.spans[0])),
            warnings=_warnings(unsplit, whole),
        )

    def _split(self, section: Section, question: str, is_late: Callable[[], bool]) -> list[_Reading]:
        if is_late():
            raise CheckError("time_limit", "the time limit was reached")
        shown = [sentence.shown for sentence in section.sentences]
        # The earlier text gives way first.
        for before in (section.before, ""):
            messages = self._prompts.render(
                "decompose", sentences=shown, question=question, headings=section.headings, before=before
            )
            request = ChatRequest(messages=messages, max_tokens=sum(20 + 3 * estimate_tokens(text) for text in shown))
            if request.prompt_tokens + request.max_tokens <= self._context_tokens:
                return self._chat.ask(request, partial(_read, sentences=section.sentences))
        raise CheckError(CONTEXT_OVERFLOW, f"too long for {self._context_tokens} tokens (--context-tokens)")


def _read(reply: ChatReply, sentences: Sequence[Sentence]) -> list[_Reading]:
    readings = [_Reading() for _ in sentences]
    stems = [prefixes_of(sentence.prose.text) for sentence in sentences]
    last = None
    for line in filter(None, map(_LINE.fullmatch, _plain_lines(reply, sentences))):
        numbered, text = int(line[1] or line[2] or 0) - 1, one_line(line[3], 2000)
        if skip := _SKIP.match(text):
            if 0 <= numbered < len(readings):
                readings[numbered].skipped_as = skip[1].lower() if skip[1].lower() in SKIP_REASONS else "no statement"
        elif (place := _sentence_of(text, numbered, stems)) is not None:
            readings[place].claims.append(text)
            last = place
    for reading, own in zip(readings, stems, strict=True):
        if reading.skipped_as:  # small models skip a sentence and echo it too
            reading.claims = [claim for claim in reading.claims if prefixes_of(claim) != own]
    if reply.cut_off and last is not None:
        readings[last] = _Reading()  # more of its claims may have been to come
    if not any(reading.claims or reading.skipped_as for reading in readings):
        raise unreadable(reply, "list of claims")
    return readings


def _plain_lines(reply: ChatReply, sentences: Sequence[Sentence]) -> list[str]:
    """The reply's lines without the model's own bold type, and without its remarks on the list."""
    lines = [as_written(line) for line in whole_lines(reply)]
    if not any("**" in sentence.shown for sentence in sentences):
        lines = [line.replace("**", "") for line in lines]
    return [line for line in lines if not _REMARK.match(line)]


def _sentence_of(claim: str, numbered: int, sentences: Sequence[set[str]]) -> int | None:
    """The sentence that the model names, unless the claim's words plainly come from another."""
    own = prefixes_of(claim)
    shared = [len(own & stems) for stems in sentences]
    best = max(range(len(sentences)), key=lambda place: (shared[place], -len(sentences[place])))
    if 0 <= numbered < len(sentences) and shared[numbered]:
        return best if own <= sentences[best] and 2 * shared[numbered] <= len(own) else numbered
    return best if 2 * shared[best] > len(own) else None


def _fault(reading: _Reading, sentence: Sentence, source: str) -> str | None:
    text = sentence.prose.text
    if not reading.claims:
        return None if reading.skipped_as and not numbers_in(text) else "the model passed over them"
    if (
        all(is_from(claim, source) for claim in reading.claims)
        and keep_the_point(reading.claims, text, sentence.label)
        and not swap_a_word(reading.claims, text, source)
    ):
        return None
    return "the model's claims did not say what they say"


def _outside(parts: Sequence[Part], settled: Sequence[Span]) -> list[Part]:
    """The parts, each with those of its spans that overlap none of the settled ones, which are in order."""
    kept = [(part, tuple(span for span in part.spans if not _overlaps(span, settled))) for part in parts]
    return [part.model_copy(update={"spans": spans}) for part, spans in kept if spans]


def _overlaps(span: Span, ordered: Sequence[Span]) -> bool:
    following = bisect_right(ordered, span[0], key=lambda other: other[1])
    return following < len(ordered) and ordered[following][0] < span[1]


def _warnings(unsplit: dict[str, list[Span]], whole: Sequence[Claim]) -> tuple[str, ...]:
    checked = sorted(span for claim in whole for span in claim.spans)
    counts = {cause: sum(_overlaps(span, checked) for span in spans) for cause, spans in unsplit.items()}
    return tuple(f"Sentences checked whole, not split ({count}): {cause}" for cause, count in counts.items() if count)
