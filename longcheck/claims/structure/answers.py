"""A bare answer, such as "1974" or "Yes", says nothing without its question."""

import re

from longcheck.claims.collector import ClaimCollector
from longcheck.claims.draft import Draft, joined
from longcheck.claims.framing import without_frame
from longcheck.claims.prose import Prose
from longcheck.claims.syntax import Grammar
from longcheck.claims.worthiness import reason_to_skip

_YES_OR_NO = re.compile(
    r"(?P<word>yes|no)(?:,? (?:it|he|she|they|there) (?:is|was|are|were|does|did|do|has"
    r"|have|can|will)(?: not|n't|not)?)?",
    re.IGNORECASE,
)
_BE = r"(?P<be>is|was|are|were)"
_IDENTITY = re.compile(rf"(?:what|who|which)(?: {_BE}|'s) (?P<subject>.+)", re.IGNORECASE)
_CIRCUMSTANCE = re.compile(
    rf"(?:(?P<time>when|(?:in )?(?:what|which) year)|where) (?:{_BE}|(?P<do>did|does|do)) (?P<rest>.+)", re.IGNORECASE
)
_HOW_MANY = re.compile(r"how many (?P<things>.+) (?P<do>does|do|did) (?P<subject>.+) have", re.IGNORECASE)
_MEASURE = re.compile(rf"how (?P<size>tall|high|long|deep|wide) {_BE} (?P<subject>.+)", re.IGNORECASE)
_COMMON_OPENING = re.compile(
    r"(?:The|An?|About|Around|In|On|At|Over|Nearly|Roughly|Approximately) |(?:Two|Three"
    r"|Four|Five|Six|Seven|Eight|Nine|Ten)$"
)
_PAST = dict(
    pair.split(":")
    for pair in "open:opened close:closed end:ended start:started begin:began die:died fall:fell sink:sank"
    " happen:happened occur:occurred retire:retired launch:launched erupt:erupted arrive:arrived live:lived".split()
)
_AGENT = re.compile(r"who (?!(?:is|was|are|were|did|does|do)\b)(?P<rest>.+)", re.IGNORECASE)
_PREPOSITION = re.compile(r"(?:in|on|at|around|about|near|during|between|after|before|from) ", re.IGNORECASE)
_POINTING = re.compile(r"(?i:the answer is|that would be) |[Ii]t(?: is|'s| was) (?=[A-Z\d]\S*$)")
_LONGEST_ANSWER = 12
_LONGEST_QUESTION = 300


def read_answer(collector: ClaimCollector, sentence: Prose, question: str) -> bool:
    """Read a sentence as the bare answer to the question, if it is one and nothing has been claimed before it."""
    if not question or collector.claims:
        return False
    answer = Draft.of(sentence.text).trimmed()
    if not _YES_OR_NO.fullmatch(answer.text):
        answer = without_frame(answer)
        answer = answer[pointing.end() :] if (pointing := _POINTING.match(answer.text)) else answer
        if not _is_bare(answer.text, question, collector.grammar_for(sentence)):
            return False
    collector.state(sentence, _answer_claim(question, answer, collector.grammar), split=False)
    return True


def _is_bare(answer: str, question: str, grammar: Grammar) -> bool:
    length = len(answer.split())
    if length > _LONGEST_ANSWER or reason_to_skip(answer, grammar if length > 2 else Grammar(None)):
        return False
    if re.search("[\u4e00-\u9fff]", answer):
        return len(answer) <= _LONGEST_ANSWER and not re.search("[是有在于为了]", answer[1:])
    parsed = grammar.parse(answer)
    if length < 3 or parsed is None:
        return length <= 3 and not (length > 1 and grammar.is_clause(answer))
    # A sentence that the parser took for a fragment still shows itself by opening with the question's subject.
    return not parsed.is_clause and not (parsed.doc[0].pos_ == "PROPN" and parsed.doc[0].text in question)


def last_question(prompt: str) -> str:
    """The question itself, out of a prompt that may hold instructions and whole documents."""
    sentences = [
        part.strip() for part in re.split(r"(?<=[?？])|(?<=[a-z]{2}[.!])\s+(?=[A-Z])|\n", prompt) if part.strip()
    ]
    asked = next(
        (part for part in reversed(sentences) if part.endswith(("?", "？"))), sentences[-1] if sentences else ""
    )
    return " ".join(asked.replace("’", "'").split()) if len(asked) <= _LONGEST_QUESTION else ""


def _answer_claim(question: str, answer: Draft, grammar: Grammar) -> Draft:
    asked = question.rstrip("?？.。: ")
    if re.search("[\u4e00-\u9fff]", asked):
        return Draft.added(f"{asked}：") + answer
    if agreed := _YES_OR_NO.fullmatch(answer.text):
        statement = _affirmed(asked, agreed["word"].lower() == "yes", grammar)
        reworded = Draft.added(statement) if statement else None
    else:
        reworded = _filled(asked, answer, grammar)
    return reworded or joined(f'The answer to "{asked}" is', _in_running_text(answer))


def _in_running_text(answer: Draft) -> Draft:
    return answer.lowered() if _COMMON_OPENING.match(answer.text) else answer


def _filled(asked: str, answer: Draft, grammar: Grammar) -> Draft | None:
    if re.search(r",| (?:and|or) (?:what|when|where|who|how|why)\b", asked):
        return None
    inner = _in_running_text(answer)
    if found := _HOW_MANY.fullmatch(asked):
        verb = {"does": "has", "do": "have", "did": "had"}[found["do"]]
        return joined(found["subject"], verb, inner, found["things"]) if " " not in answer.text else None
    if found := _MEASURE.fullmatch(asked):
        return joined(found["subject"], found["be"], inner, found["size"]) if re.search(r"\d", answer.text) else None
    if found := _AGENT.fullmatch(asked):
        return joined(answer, found["rest"])
    if found := _IDENTITY.fullmatch(asked):
        parsed = grammar.parse(found["subject"])
        stranded = parsed is None or parsed.doc[-1].pos_ == "ADP" or parsed.root.pos_ in ("VERB", "AUX")
        return None if stranded else joined(found["subject"], found["be"] or "is", inner)
    if found := _CIRCUMSTANCE.fullmatch(asked):
        statement = _uninverted(found["be"] or found["do"], found["rest"], grammar)
        day = found["time"] and len(answer.text.split()) == 3 and answer.text[-4:].isdigit()
        link = "" if _PREPOSITION.match(answer.text) else "on" if day else "in"
        if statement is None and found["be"]:
            statement = f"{found['rest']} {found['be']}"
        return joined(statement, link, inner) if statement else None
    return None


def _affirmed(asked: str, yes: bool, grammar: Grammar) -> str | None:
    helper, _, rest = asked.partition(" ")
    if not re.fullmatch("is|was|are|were|did|does|do|has|have|can|will", helper.lower()) or re.search(r" or |,", rest):
        return None
    return _uninverted(helper.lower() + ("" if yes else " not"), rest, grammar, before_any=True)


def _uninverted(helper: str, rest: str, grammar: Grammar, *, before_any: bool = False) -> str | None:
    """Put the auxiliary back after the subject: "was" and "the dam built" give "the dam was built"."""
    subject, _, verb = rest.rpartition(" ")
    if helper == "did" and verb in _PAST and not re.search(r"\b(?:to|and)\b", subject):
        return f"{subject} {_PAST[verb]}"
    parsed = grammar.parse(f"{helper.split()[0].capitalize()} {rest}")
    if parsed is None or parsed.subject is None:
        return None
    end = parsed.subject.right_edge.i + 1
    if end >= len(parsed.doc) or not (before_any or parsed.doc[end].pos_ in ("VERB", "ADV")):
        return None
    return f"{parsed.cut(1, end).text} {helper} {parsed.cut(end).text}"
