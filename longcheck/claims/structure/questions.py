"""A question, turned into the statement that an answer makes of it."""

import re

from longcheck.claims.draft import Draft, joined
from longcheck.claims.syntax import AUXILIARIES, Grammar, child

_BE = r"(?P<be>is|was|are|were)"
_HELPER = r"(?P<helper>am|is|was|are|were|did|does|do|has|have|had|can|could|will|would|should|may|must)"
_IDENTITY = re.compile(rf"(?:what|who|which)(?: {_BE}|'s) (?P<subject>.+)", re.IGNORECASE)
_CIRCUMSTANCE = re.compile(
    rf"(?:(?P<time>when|(?:in )?(?:what|which) year)|where) {_HELPER} (?P<rest>.+)", re.IGNORECASE
)
_HOW_MANY = re.compile(r"how many (?P<things>.+) (?P<do>does|do|did) (?P<subject>.+) have", re.IGNORECASE)
_MEASURE = re.compile(rf"how (?P<size>tall|high|long|deep|wide|old) {_BE} (?P<subject>.+)", re.IGNORECASE)
_ABOUT_THE_OBJECT = re.compile(
    rf"(?:what|which|whom?|how (?:much|long))(?: \w+){{0,2}}? {_HELPER} (?P<rest>.+)", re.IGNORECASE
)
_ABOUT_THE_SUBJECT = re.compile(
    r"(?:who|what|(?:which|what) \w+) (?P<rest>(?:\w+(?:s|ed)|won|wrote|made|built) .+)", re.IGNORECASE
)
_POLAR = re.compile(rf"(?:[^,]{{0,60}}, )?{_HELPER} (?P<rest>[^,]+)", re.IGNORECASE)
_TRUE_OR_FALSE = re.compile(r"(?:true or false|is it (?:true|correct) that)\W+(?P<statement>.+)", re.IGNORECASE)
_REQUEST = re.compile(
    r"\w+ you (?:please )?(?:tell|explain|help|give|describe|summari[sz]e|write|list|provide|show|know)\b", re.I
)
_PRONOUN = re.compile(r"(?:you|we|he|she|it|they|there)\b", re.IGNORECASE)
_PREPOSITION = re.compile(r"(?:in|on|at|around|about|near|during|between|after|before|from|within) ", re.IGNORECASE)
_COMMON_OPENING = re.compile(
    r"(?:The|An?|About|Around|In|On|At|Over|Nearly|Roughly|Approximately|Within|Up|Only) "
    r"|(?:Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten)\b"
)
_PAST = dict(
    pair.split(":")
    for pair in "open:opened close:closed end:ended start:started begin:began die:died fall:fell sink:sank"
    " happen:happened occur:occurred retire:retired launch:launched erupt:erupted arrive:arrived live:lived".split()
)
_OTHER_SPEAKER = {"i": "you", "me": "you", "my": "your", "am": "are", "you": "we", "your": "our"}
_LONGEST_QUESTION = 300


def turns_of(prompt: str) -> list[str]:
    """Of a conversation that is written out as "User: ..." and "Assistant: ...". Any other prompt is one turn."""
    before, *turns = re.split(r"(?m)^(?:User|Assistant): ", prompt)
    return turns if turns and not before else [prompt]


def last_question(prompt: str) -> str:
    """The question itself, out of a prompt that may hold instructions and whole documents."""
    prompt = turns_of(prompt)[-1]
    prompt = re.sub(r"(?i)\b(true or false)\?\s+(?=\w)", r"\1: ", prompt)
    sentences = [
        part.strip() for part in re.split(r"(?<=[?？])|(?<=[a-z]{2}[.!])\s+(?=[A-Z])|\n", prompt) if part.strip()
    ]
    if len(sentences) > 1 and re.fullmatch(r"(?i)true or false\W*", sentences[-1]):
        sentences.append(f"True or false: {sentences[-2].rstrip('.')}?")
    asked = next(
        (part for part in reversed(sentences) if part.endswith(("?", "？"))), sentences[-1] if sentences else ""
    )
    return " ".join(asked.replace("’", "'").split()) if len(asked) <= _LONGEST_QUESTION else ""


def is_polar(question: str) -> bool:
    """Whether yes or no answers it. "Can you tell me ..." only asks for something."""
    asked = _as_answered(question)
    polar = _POLAR.fullmatch(asked) and " or " not in asked and not _REQUEST.search(question)
    return bool(polar or _TRUE_OR_FALSE.match(question))


def affirmed(question: str, yes: bool, grammar: Grammar) -> str | None:
    """What yes or no says to a polar question."""
    if found := _TRUE_OR_FALSE.match(question.rstrip("?.")):
        return found["statement"] if yes else _negated(found["statement"], grammar)
    found = _POLAR.fullmatch(_as_answered(question))
    return _uninverted(found["helper"].lower(), found["rest"], grammar, yes=yes) if found else None


def filled(question: str, answer: Draft, grammar: Grammar) -> Draft | None:
    """The statement with the answer in the place that the question asks about."""
    asked, inner = _as_answered(question), in_running_text(answer)
    if re.search(r",| (?:and|or) (?:what|when|where|who|how|why)\b", asked):
        return None
    if found := _HOW_MANY.fullmatch(asked):
        verb = {"does": "has", "do": "have", "did": "had"}[found["do"]]
        return joined(found["subject"], verb, inner, found["things"] if " " not in answer.text else "")
    if found := _MEASURE.fullmatch(asked):
        return joined(found["subject"], found["be"], inner, "" if found["size"] in answer.text else found["size"])
    if found := _IDENTITY.fullmatch(asked):
        parsed = grammar.parse(found["subject"])
        if parsed is not None and parsed.doc[-1].pos_ != "ADP" and parsed.root.pos_ not in ("VERB", "AUX"):
            return joined(found["subject"], found["be"] or "is", inner)
    if found := _CIRCUMSTANCE.fullmatch(asked):
        day = found["time"] and len(answer.text.split()) == 3 and answer.text[-4:].isdigit()
        link = "" if _PREPOSITION.match(answer.text) else "on" if day else "in"
        statement = _uninverted(found["helper"].lower(), found["rest"], grammar)
        if statement is None and re.fullmatch(_BE, found["helper"]):
            statement = f"{found['rest']} {found['helper']}"
        return joined(statement, link, inner) if statement else None
    if found := _ABOUT_THE_OBJECT.fullmatch(asked):
        statement = _uninverted(found["helper"].lower(), found["rest"], grammar)
        return joined(statement, inner) if statement else None
    return joined(answer, found["rest"]) if (found := _ABOUT_THE_SUBJECT.fullmatch(asked)) else None


def in_running_text(answer: Draft) -> Draft:
    return answer.lowered() if _COMMON_OPENING.match(answer.text) else answer


def _as_answered(question: str) -> str:
    """In the words of the one who answers: "Can I" becomes "Can you"."""
    asked = question.rstrip("?？.。: ")
    return re.sub(
        r"(?<![A-Z]\w\w )\bI\b|^Am\b|\b(?:i|me|my|am|you|your)\b|(?<=^Can )I\b",
        lambda word: _OTHER_SPEAKER[word[0].lower()],
        asked,
    )


def _uninverted(helper: str, rest: str, grammar: Grammar, *, yes: bool = True) -> str | None:
    """Put the auxiliary back after the subject: "was" and "the dam built" give "the dam was built"."""
    subject, _, verb = rest.rpartition(" ")
    if yes and helper == "did" and verb in _PAST and not re.search(r"\b(?:to|and)\b", subject):
        return f"{subject} {_PAST[verb]}"
    words = rest.split()
    said = ("" if helper == "do" else helper) if yes else "cannot" if helper == "can" else f"{helper} not"
    # The parser has met few questions, so each place is tried as a statement.
    for place in [1] if _PRONOUN.match(rest) else range(1, len(words)):
        parsed = grammar.parse(" ".join([*words[:place], helper, *words[place:]]))
        subject_end = parsed.subject.right_edge if parsed and parsed.subject and parsed.is_clause else None
        is_placed = parsed and subject_end and parsed.cut(0, subject_end.i + 1).text == " ".join(words[:place])
        if _PRONOUN.match(rest) or (parsed and is_placed and _fits(helper, place, words, grammar)):
            return " ".join(filter(None, [*words[:place], said, *words[place:]]))
    return None


def _fits(helper: str, place: int, words: list[str], grammar: Grammar) -> bool:
    """Whether the subject really ends there: in "the dam wall is old" it does not end after "dam"."""
    trial = grammar.parse(" ".join(["It", helper, *words[place:]]))
    alone = grammar.parse(" ".join(words[:place]))
    if trial is None or alone is None or alone.doc[-1].pos_ in ("DET", "ADP", "ADJ", "CCONJ", "PART"):
        return False
    following = trial.doc[2]
    if re.fullmatch(_BE, helper):
        return following.pos_ not in ("NOUN", "PROPN") or place == len(words) - 1
    asked = grammar.parse(" ".join([helper.capitalize(), *words]))
    is_noun = asked is not None and asked.doc[min(place + 1, len(asked.doc) - 1)].pos_ in ("NOUN", "PROPN")
    later_verb = asked is not None and any(token.pos_ in ("VERB", "AUX") for token in asked.doc[place + 2 :])
    return following.pos_ in ("VERB", "AUX", "ADV") and not (is_noun and later_verb)


def _negated(statement: str, grammar: Grammar) -> str:
    parsed = grammar.parse(statement)
    if parsed and parsed.is_clause and not child(parsed.root, "neg", "conj"):
        helper = child(parsed.root, *AUXILIARIES) or parsed.root
        if helper.pos_ == "AUX" and parsed.subject and parsed.subject.left_edge.lower_ not in ("all", "some", "no"):
            return f"{parsed.cut(0, helper.i + 1).text} not {parsed.cut(helper.i + 1).text}"
    return f"it is not true that {parsed.inner(0).text if parsed else statement}"
