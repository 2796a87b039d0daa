"""What a passage cannot prove, whatever the NLI model makes of it. A guard only ever withholds a verdict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from longcheck.evidence import cues
from longcheck.records import Passage
from longcheck.text.negation import NEGATION
from longcheck.text.terms import terms
from longcheck.text.values import ValueComparison
from longcheck.text.values.parsing import year_of

_YEARS_UNTIL_STALE = 3


@dataclass(frozen=True, slots=True)
class AllowedStances:
    may_support: bool = True
    may_refute: bool = True


def is_instruction(text: str) -> bool:
    """Words addressed to a checker are no evidence."""
    return bool(cues.INSTRUCTION.search(text))


def is_plain_statement(text: str) -> bool:
    """Whether a sentence can be read beside a passage without guards of its own."""
    return not (is_instruction(text) or cues.HEARSAY.search(text) or cues.NAMESAKE.search(text))


def allowed_stances(claim: str, passage: Passage, comparisons: Sequence[ValueComparison]) -> AllowedStances:
    outcomes = {each.outcome for each in comparisons}
    is_about_a_belief = bool(cues.BELIEF.search(claim))
    # A sentence that calls something a myth can only speak against it.
    tells_a_myth = bool(cues.HEARSAY.search(passage.text)) and not is_about_a_belief
    denies = bool(NEGATION.search(claim))
    beside_the_point = (
        _is_only_planned(claim, passage.text)
        or _is_about_another_group(claim, passage.text)
        or _is_about_a_namesake(claim, passage)
        or _is_too_old(claim, passage, comparisons)
        or (_is_denied(passage) and not is_about_a_belief)
    )
    # "About 4,000" neither shows nor rules out 4,037. A bare year may still rule out a full date in other ways.
    too_vague = any(each.outcome == "open" and each.claimed.unit != "date" for each in comparisons)
    cannot_support = bool(outcomes & {"open", "differs"}) or (tells_a_myth and not denies)
    cannot_refute = (
        (too_vague and "differs" not in outcomes)
        or (tells_a_myth and denies)
        or _is_about_another_time(claim, comparisons)
    )
    return AllowedStances(not (beside_the_point or cannot_support), not (beside_the_point or cannot_refute))


def _is_denied(passage: Passage) -> bool:
    return bool(cues.HEARSAY_HEADING.fullmatch(passage.heading) or cues.DENIAL.search(passage.after))


def _is_only_planned(claim: str, text: str) -> bool:
    """The claim tells as done what the passage has only as an intention."""
    if cues.LOOKS_AHEAD.search(claim):
        return False
    done = set(terms(" ".join(word for word in claim.split() if word.rstrip(".,").endswith("ed"))))
    wanted = done - set(terms(cues.PLANNED.sub("", text)))
    return any(
        cues.PAST_OF.get(match[1].lower(), "") in claim.split() or wanted & set(terms(match[1]))
        for match in cues.PLANNED.finditer(text)
    )


def _is_about_another_group(claim: str, text: str) -> bool:
    for groups in cues.GROUPS:
        claimed, found = (
            {group for group in groups if re.search(rf"\b(?:for|in|among) (?:\w+ )?(?:{group})\b", each, re.IGNORECASE)}
            for each in (claim, text)
        )
        if claimed and found and not any(re.search(rf"\b(?:{group})\b", text, re.IGNORECASE) for group in claimed):
            return True
    return False


def _is_about_a_namesake(claim: str, passage: Passage) -> bool:
    """The page tells two bearers of a name apart, and the claim describes the other one."""
    for sentence in (passage.text, passage.before, passage.after):
        if warning := cues.NAMESAKE.search(sentence):
            warned = sentence[warning.start() :]
            if sentence[: warning.start()].endswith((", not to be ", "(not to be ")):
                warned = re.split(r"\)|, (?:is|was|are|were|has|had)\b", warned)[0]  # an aside
            other = set(terms(warned)) & set(terms(claim))
            told = set(terms(f"{passage.title} {passage.text.replace(warned, '')}"))
            if other - told and other & told:
                return True
    return False


def _is_about_another_time(claim: str, comparisons: Sequence[ValueComparison]) -> bool:
    """One year's figure says nothing against another year's, unless the thing happened only once."""
    differing = {each.claimed.unit for each in comparisons if each.outcome == "differs"}
    return "date" in differing and bool(differing - {"date", "day of the year"}) and not cues.HAPPENS_ONCE.search(claim)


def _is_too_old(claim: str, passage: Passage, comparisons: Sequence[ValueComparison]) -> bool:
    if not (written := re.match(r"\d{4}", passage.date or "")):
        return False
    years = [
        year_of(each.claimed.low)
        for each in comparisons
        if each.claimed.unit == "date" and each.claimed.manner == "plain" and each.outcome == "missing"
    ]
    if any(int(written[0]) < year for year in years):
        return True
    return not years and bool(cues.PRESENT.search(claim)) and date.today().year - int(written[0]) > _YEARS_UNTIL_STALE
