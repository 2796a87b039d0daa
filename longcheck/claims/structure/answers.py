"""A short answer, such as "1974" or "Yes", says nothing without its question."""

import re

from longcheck.claims.collector import ClaimCollector
from longcheck.claims.draft import Draft, joined
from longcheck.claims.framing import without_frame
from longcheck.claims.prose import Prose
from longcheck.claims.structure.questions import affirmed, filled, in_running_text, is_polar
from longcheck.claims.syntax import Grammar
from longcheck.claims.worthiness import reason_to_skip

_YES_OR_NO = re.compile(
    r"(?:(?:unfortunately|sadly|sorry|well|answer:|short answer:|the answer is|(?:that|this|it)(?: is|'s)),? )?"
    r"(?:(?P<no>no|nope|false|incorrect|not true|not at all"
    r"|(?:absolutely|certainly|definitely|of course|I'm afraid) not)"
    r"|yes|yep|true|correct|absolutely|certainly|definitely|of course|sure)"
    r"(?:,? (?:it|he|she|they|there|you|we) (?:\w+ly )?"
    r"(?:is|was|are|were|does|did|do|has|have|can|will|won)(?: not|n?'t|not)?"
    r"(?=$|,))?(?:$|[,:;] | ?[–—] ?| - )",
    re.IGNORECASE,
)
_POINTING = re.compile(r"(?i:the answer is|that would be) |[Ii]t(?: is|'s| was) (?=[A-Z\d]\S*$)")
_CHINESE = re.compile("[\u4e00-\u9fff]")
_LONGEST_ANSWER = 12


def read_answer(collector: ClaimCollector, sentence: Prose, question: str) -> bool:
    """Read a sentence as the short answer to the question, if it is one and nothing has been claimed before it."""
    if not question or collector.claims:
        return False
    answer, grammar = Draft.of(sentence.text).trimmed(), collector.grammar
    if is_polar(question) and (word := _YES_OR_NO.match(answer.text)):
        _read_yes_or_no(collector, sentence, question, word)
        return True
    answer = without_frame(answer)
    answer = answer[pointing.end() :] if (pointing := _POINTING.match(answer.text)) else answer
    if not _is_bare(answer.text, question, collector.grammar_for(sentence)):
        return False
    if _CHINESE.search(question):
        statement = Draft.added(f"{question.rstrip('?？.。: ')}：") + answer
    else:
        statement = filled(question, answer, grammar) or _after_question(question, answer)
    collector.state(sentence, statement, split=False)
    return True


def _read_yes_or_no(collector: ClaimCollector, sentence: Prose, question: str, word: re.Match[str]) -> None:
    whole, grammar = Draft.of(sentence.text).trimmed(), collector.grammar
    said, rest = whole[: word.end()].trimmed(), whole[word.end() :]
    reworded = affirmed(question, not word["no"], grammar)
    statement = said.replaced(0, len(said), reworded) if reworded else _after_question(question, said)
    stands_alone = grammar.is_clause(without_frame(rest).text) or grammar.is_command(rest.text)
    if rest and not stands_alone:
        # "Yes, within 21 days" limits the yes.
        collector.state(sentence, joined(statement + ("," if word["no"] else ""), in_running_text(rest)), split=False)
        return
    collector.state(sentence, statement, split=False)
    if rest:
        collector.read(sentence, start=word.end())


def _after_question(question: str, answer: Draft) -> Draft:
    """Where no statement can be made safely, the two stand as they were written."""
    return joined(question.rstrip("?.: ") + "?", answer)


def _is_bare(answer: str, question: str, grammar: Grammar) -> bool:
    length = len(answer.split())
    if length > _LONGEST_ANSWER or reason_to_skip(answer, grammar):
        return False
    if _CHINESE.search(answer):
        return len(answer) <= _LONGEST_ANSWER and not re.search("[是有在于为了]", answer[1:])
    parsed = grammar.parse(answer)
    if length < 3 or parsed is None:
        return length <= 3 and not (length > 1 and grammar.is_clause(answer))
    # A sentence that the parser took for a fragment still shows itself by opening with the question's subject.
    opens_with_subject = parsed.doc[0].pos_ == "PROPN" and parsed.doc[0].text in question
    return not (parsed.is_clause or opens_with_subject or grammar.is_command(answer))
