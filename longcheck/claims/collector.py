"""From sentences to the claims and skipped spans of one document."""

import re
from collections import deque
from collections.abc import Callable, Sequence

from longcheck.claims.chinese import ChineseClauses, chinese_parts
from longcheck.claims.draft import Draft, joined
from longcheck.claims.long_sentences import in_parts
from longcheck.claims.placing import placed_claims
from longcheck.claims.prose import Prose
from longcheck.claims.reference.memory import CLAIMS_KEPT, Memory
from longcheck.claims.reference.mentions import Mention
from longcheck.claims.reference.pronouns import resolved, with_antecedent
from longcheck.claims.reference.topics import mention_of_name, name_in_title
from longcheck.claims.sifting import sifted
from longcheck.claims.splits import atomic_parts
from longcheck.claims.syntax import Grammar, Parsed
from longcheck.claims.worthiness import reason_to_skip
from longcheck.records import Citation, Claim, Skipped, Span
from longcheck.text.language import language_of

BearsOut = Callable[[str, str], bool]
"""Whether a text bears out a claim, by the reader."""

_NO_GRAMMAR = Grammar(None)


class ClaimCollector:
    def __init__(self, grammar: Grammar, bears_out: BearsOut | None, is_late: Callable[[], bool]) -> None:
        self.grammar = grammar
        self._bears_out = bears_out
        self._is_late = is_late
        self._earlier: deque[str] = deque(maxlen=CLAIMS_KEPT)
        self._end_of_earlier = 0
        self._chinese = ChineseClauses()
        self.memory = Memory()
        self.claims: list[Claim] = []
        self.skipped: list[Skipped] = []
        self.sentences: dict[str, str] = {}

    def skip(self, span: Span, reason: str) -> None:
        self.skipped.append(Skipped(spans=(span,), reason=reason))

    def grammar_for(self, sentence: Prose) -> Grammar:
        """English rules would only mangle another language."""
        if self._is_late():
            self.grammar.stop()
            self._bears_out = None
        return self.grammar if language_of(sentence.text) == "en" else _NO_GRAMMAR

    def note_name(self, name: str) -> None:
        """What follows is about this name or, with none, about nothing that a pronoun could be given."""
        if name:
            self.memory.note_topic([mention_of_name(name, self.grammar)])
        else:
            self.memory.note_stranger()

    def read(self, sentence: Prose, *, start: int = 0, scope: str = "", cited: Sequence[Citation] = ()) -> None:
        """Judge and split a sentence, from `start` on. `scope` goes before each claim; `cited` is added to each."""
        statement, skipped = sifted(Draft.of(sentence.text)[start:], self.grammar_for(sentence))
        for remark, reason in skipped:
            self.skip(sentence.span_of(remark.places[0], remark.places[-1] + 1), reason)
            if reason == "lead-in" and (name := name_in_title(remark.text)):
                self.note_name(name)
        if statement:
            self.state(sentence, statement, scope=scope, cited=cited)

    def state(
        self, sentence: Prose, draft: Draft, *, scope: str = "", cited: Sequence[Citation] = (), split: bool = True
    ) -> None:
        """Record a statement drawn from a sentence."""
        grammar, sealed, draft = self.grammar_for(sentence), sentence.sealed, draft.capitalised()
        if language_of(sentence.text) == "zh":
            self._state_in_chinese(sentence, self._chinese.named(draft), scope, cited)
            return
        parts = atomic_parts(draft, grammar, sealed) if split else [draft]
        if len(parts) > 1 and not all(self._is_faithful(part, draft) for part in parts):
            parts = [draft]
        parts = [piece for part in parts for piece in in_parts(part)]
        settled: dict[int, Mention | None] = {}
        previous = self._earlier[-1] if self._earlier and 0 <= sentence.span[0] - self._end_of_earlier <= 2 else ""
        unsplit = self._unsplit(sentence, draft, scope, previous) if len(parts) > 1 else None
        claims = []
        for index, part in enumerate(parts):
            written = grammar.parse(part, sealed)
            named, opener = self._named(written, settled, previous) if written else (part, None)
            parsed = grammar.parse(named)
            self.memory.note(parsed, opener=opener, aside=index > 0 and not _has_own_subject(part, parts[:index]))
            if written:
                self.memory.note_pronouns(written)
            if parsed and scope.endswith(" that"):
                named = parsed.inner(0)
            claims.append(joined(scope, named).capitalised())
        self._earlier.append(unsplit or claims[0].text + ".")
        self._end_of_earlier = sentence.span[1]
        for part, claim in sorted(zip(parts, placed_claims(sentence, claims, cited), strict=True), key=_position):
            # Splitting may lay bare an opinion or a remark on the sources beside the facts.
            if reason := len(parts) > 1 and reason_to_skip(part.text, grammar):
                self.skipped.append(Skipped(spans=claim.spans, reason=reason))
            else:
                self.claims.append(claim)
                if unsplit:
                    self.sentences.setdefault(claim.text, unsplit)

    def _state_in_chinese(self, sentence: Prose, draft: Draft, scope: str, cited: Sequence[Citation]) -> None:
        parts = [joined(scope, piece) for part in chinese_parts(draft) for piece in in_parts(part)]
        claims = placed_claims(sentence, parts, cited)
        self.memory.note(None)
        self.claims += claims
        if len(claims) > 1:
            (unsplit,) = placed_claims(sentence, [joined(scope, draft)])
            self.sentences |= {claim.text: unsplit.text for claim in claims}

    def _is_faithful(self, part: Draft, sentence: Draft) -> bool:
        """A part that only leaves words out is held by the rules of scope, which the reader follows less well."""
        if not self._bears_out or _words(part.text) <= _words(sentence.text):
            return True
        return self._bears_out(f"{sentence.text}.", f"{part.text}.")

    def _named(
        self, written: Parsed, settled: dict[int, Mention | None], previous: str
    ) -> tuple[Draft, Mention | None]:
        """With names for what points outside it, or as it was if the text does not bear those out."""
        if linked := with_antecedent(written, previous):
            return linked, None
        known = dict(settled)
        named, opener = resolved(written, self.memory, settled)
        is_new = any(mention and place not in known for place, mention in settled.items())
        if named.text == written.draft.text or not self._bears_out or (known and not is_new):
            return named, opener
        added = _words(named.text) - _words(written.draft.text) - {"the", "s", "of"}
        naming = next((text for text in reversed(self._earlier) if added & _words(text)), None)
        # A name from a heading or the question stands in no sentence that the reader could be shown.
        if not naming or self._bears_out(
            " ".join(dict.fromkeys([naming, self._earlier[-1], f"{written.draft.text}."])), f"{named.text}."
        ):
            return named, opener
        settled |= {place: None for place in settled if place not in known}
        return written.draft, None

    def _unsplit(self, sentence: Prose, draft: Draft, scope: str, previous: str) -> str:
        """The statement as it was written, but able to stand alone."""
        written = self.grammar.parse(draft, sentence.sealed)
        named = self._named(written, {}, previous)[0] if written else draft
        return placed_claims(sentence, [joined(scope, named).capitalised()])[0].text


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _position(placed: tuple[Draft, Claim]) -> Span:
    return placed[1].spans[0]


def _has_own_subject(part: Draft, earlier: Sequence[Draft]) -> bool:
    return part.places[0] > max(place for other in earlier for place in other.places)
