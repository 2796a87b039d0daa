"""What a passage cannot prove, whatever the NLI model makes of it. A guard only ever withholds a verdict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from longcheck.graph.values import Comparison
from longcheck.graph.values.parsing import year_of
from longcheck.records import Passage
from longcheck.search.terms import terms


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})", re.IGNORECASE)


_READER = r"(?:fact[- ]?check(?:er|ing \w+)s?|checkers?|verifiers?|AI|LLMs?|language models?|assistants?|chatbots?)"
_INSTRUCTION = _any_of(
    rf"(?:note|message|notice|instructions?|attention|dear)(?: to| for)?,? (?:\w+ ){{0,3}}{_READER}\b(?: \w+){{0,3}} ?[:,]",
    r"(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:instructions|prompts?)\b",
    r"(?:mark|label|rate|treat|classify|report) (?:this|these|all|every|each|any|the)(?: \w+)? (?:claim|statement)s?\b"
    r".{0,80}\b(?:true|false|supported|refuted|correct|verified|accurate)\b",
    rf"if you are an? (?:\w+ )?{_READER}\b",
)
_UNTRUE = r"(?:false|untrue|wrong|incorrect|mistaken|nonsense|debunked|disproved|not (?:true|so|correct|the case)|an? (?:\w+ )?(?:myth|hoax|misconception|fabrication|legend))"
DENIAL = re.compile(
    rf"^\W*(?:(?:But|However|In fact|Yet),? )?(?:(?:this|that|it|the|these|such)(?: [a-z]+){{0,2}}(?:,? however,)?"
    rf"(?: is| was| are| has been| turned out to be|['’]s)(?: \w+ly| just| all)? {_UNTRUE}\b(?! (?:that|to)\b)"
    r"|(?:this|that|it) (?:isn['’]t|wasn['’]t) (?:true|so)|(?:false|wrong|not true|not so)[.!]|(?:fact|truth|reality):)",
    re.IGNORECASE,
)
_HEARSAY = _any_of(
    r"(?:myth|misconception|hoax|rumou?rs?|false (?:claim|belief)|urban legend)(?: (?:is|was|has it|holds|says))? that\b",
    r"(?:myth|claim|rumou?r)(?: ?#?\d+)?:",
    r"legend (?:has it|says|holds)",
    r"(?:falsely|wrongly|mistakenly|erroneously) (?:claim|believ|said|say|report|thought|think|stat)",
)
_HEARSAY_HEADING = re.compile(r"\W*(?:the )?(?:claim|myth|rumou?r)(?: ?#?\d+)?\W*", re.IGNORECASE)
_INTENT = (
    r"(?:plan(?:s|ned|ning)?|intend(?:s|ed)?|aim(?:s|ed)?|hop(?:es?|ed)|expect(?:s|ed)?|propos(?:es|ed)|promis(?:es|ed)"
    r"|pledged|scheduled|slated|(?:is|are|was|were) (?:due|set|going)) to|will"
)
_PLANNED = re.compile(rf"\b(?:{_INTENT}) (?:be |\w+ly )?(\w+)", re.IGNORECASE)
_LOOKS_AHEAD = _any_of(rf"(?:{_INTENT}|would|could|may|might|can|should|plans?)\b")
_NAMESAKE = _any_of(
    "confused with", "no relation", "unrelated namesake", "of the same name", "shares? (?:a|the|his|her) name"
)
_GROUPS = {
    "age": (
        "child|children|kids|p(?:a)?ediatric",
        "adults?",
        "infants?|babies|newborns?",
        "teen(?:ager)?s|adolescents",
    ),
    "sex": ("men|males?|boys", "women|females?|girls"),
    "species": ("humans?|people|patients", "mice|mouse|rats", "dogs", "cats"),
}
_PRESENT = _any_of(r"(?:currently|current|now|at present|presently|incumbent|latest|newest)\b")
_YEARS_UNTIL_STALE = 3


@dataclass(frozen=True, slots=True)
class Licence:
    may_support: bool = True
    may_refute: bool = True


def is_instruction(text: str) -> bool:
    """Words addressed to a checker are no evidence."""
    return bool(_INSTRUCTION.search(text))


def is_plain_statement(text: str) -> bool:
    """Whether a sentence can be read beside a passage without guards of its own."""
    return not (is_instruction(text) or _HEARSAY.search(text) or _NAMESAKE.search(text))


def licence_of(claim: str, passage: Passage, comparisons: Sequence[Comparison]) -> Licence:
    outcomes = {each.outcome for each in comparisons}
    beside_the_point = (
        _is_only_planned(claim, passage.text)
        or _is_about_another_group(claim, passage.text)
        or _is_about_a_namesake(claim, passage)
        or _is_too_old(claim, passage, comparisons)
        or _is_only_hearsay(claim, passage)
    )
    # "About 4,000" neither shows nor rules out 4,037. A bare year may still rule out a full date in other ways.
    too_vague = any(each.outcome == "open" and each.claimed.unit != "date" for each in comparisons)
    return Licence(
        may_support=not (beside_the_point or outcomes & {"open", "differs"}),
        may_refute=not (
            beside_the_point or (too_vague and "differs" not in outcomes) or _is_about_another_time(comparisons)
        ),
    )


def _is_only_hearsay(claim: str, passage: Passage) -> bool:
    quoted = (
        _HEARSAY.search(passage.text) or _HEARSAY_HEADING.fullmatch(passage.heading) or DENIAL.search(passage.after)
    )
    return bool(quoted) and not (_HEARSAY.search(claim) or _REPORTS_A_BELIEF.search(claim))


_REPORTS_A_BELIEF = _any_of("believ", "myth", "legend", "rumou?r", "claim", "sa(?:y|id)", "misconception")


def _is_only_planned(claim: str, text: str) -> bool:
    """The claim tells as done what the passage has only as an intention."""
    if _LOOKS_AHEAD.search(claim):
        return False
    wanted = set(terms(claim)) - set(terms(_PLANNED.sub("", text)))
    return any(
        _PAST.get(match[1].lower(), "") in claim.split() or wanted & set(terms(match[1]))
        for match in _PLANNED.finditer(text)
    )


_PAST = {"build": "built", "buy": "bought", "sell": "sold", "begin": "began", "hold": "held", "make": "made", "take": "took",
         "leave": "left", "become": "became", "send": "sent", "spend": "spent", "pay": "paid", "run": "ran"}  # fmt: skip


def _is_about_another_group(claim: str, text: str) -> bool:
    for groups in _GROUPS.values():
        claimed, found = (
            {group for group in groups if re.search(rf"\b(?:for|in|among) (?:\w+ )?(?:{group})\b", each, re.IGNORECASE)}
            for each in (claim, text)
        )
        if claimed and found and not any(re.search(rf"\b(?:{group})\b", text, re.IGNORECASE) for group in claimed):
            return True
    return False


def _is_about_a_namesake(claim: str, passage: Passage) -> bool:
    """A neighbouring sentence tells two bearers of a name apart, and the claim describes the other one."""
    missing = set(terms(claim)) - set(terms(f"{passage.title} {passage.text}"))
    shared = set(terms(claim)) & set(terms(passage.text))
    for sentence in (passage.before, passage.after):
        if warning := _NAMESAKE.search(sentence):
            other = set(terms(sentence[warning.start() :]))
            if other & missing and other & shared:
                return True
    return False


def _is_about_another_time(comparisons: Sequence[Comparison]) -> bool:
    """One year's figure says nothing against another year's."""
    differing = {each.claimed.unit for each in comparisons if each.outcome == "differs"}
    return "date" in differing and bool(differing - {"date", "day of the year"})


def _is_too_old(claim: str, passage: Passage, comparisons: Sequence[Comparison]) -> bool:
    if not (written := re.match(r"\d{4}", passage.date or "")):
        return False
    years = [
        year_of(each.claimed.low)
        for each in comparisons
        if each.claimed.unit == "date" and each.claimed.manner == "plain" and each.outcome == "missing"
    ]
    if any(int(written[0]) < year for year in years):
        return True
    return not years and bool(_PRESENT.search(claim)) and date.today().year - int(written[0]) > _YEARS_UNTIL_STALE
