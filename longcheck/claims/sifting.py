"""Parting the remarks in a sentence from the statement in it: "I can't be sure, but it opened in 1990"."""

import re
from itertools import islice

from longcheck.claims.draft import Draft
from longcheck.claims.framing import without_frame
from longcheck.claims.syntax import Grammar
from longcheck.claims.worthiness import reason_to_skip

_TURNS = r",? (?:but|however,?|although|though|because) |, (?:as|since) |; |: | ?[—–] ?| - |，但是?"
_TURN = re.compile(_TURNS)
# After "In my opinion," the rest is the opinion; after "Thanks for asking," it is not the thanks.
_TURN_FROM_TALK = re.compile(rf"{_TURNS}|, (?:and )?(?=(?:the|it|he|she|they|[A-Z]\w+) )|，")
_MOST_TURNS = 4


def sifted(draft: Draft, grammar: Grammar) -> tuple[Draft | None, list[tuple[Draft, str]]]:
    """The statement to check, if there is one, and each stretch that is skipped with its reason."""
    statement = without_frame(draft.trimmed())
    reason = reason_to_skip(statement.text, grammar)
    if reason is None:
        return statement, []
    joints = _TURN if reason in ("opinion", "advice") else _TURN_FROM_TALK
    for turn in islice(joints.finditer(statement.text), _MOST_TURNS):
        before, after = statement[: turn.start()], statement[turn.end() :]
        if not before or not after:
            continue
        if reason == "question" and _states(before.text, grammar):
            return before, [(after, reason)]
        if reason != "question" and _states(without_frame(after).text, grammar):
            return without_frame(after), [(before, reason)]
    return None, [(draft, reason)]


def _states(text: str, grammar: Grammar) -> bool:
    if reason_to_skip(text, grammar):
        return False
    parsed = grammar.parse(text)
    if parsed is None:
        return grammar.is_clause(text) or (not text.isascii() and len(text) > 5)
    opens_plainly = parsed.doc[0].pos_ not in ("AUX", "SCONJ") and not parsed.doc[0].tag_.startswith("W")
    has_subject_first = parsed.subject is not None and parsed.subject.i < parsed.root.i
    return grammar.is_command(text) or (parsed.is_clause and opens_plainly and has_subject_first)
