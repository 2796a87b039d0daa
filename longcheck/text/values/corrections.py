"""The value that should stand in a claim, where that is certain. None is better than a wrong one."""

from collections.abc import Sequence

from longcheck.text.terms import terms
from longcheck.text.values.comparing import compare_values, in_unit, relation, words_beside
from longcheck.text.values.parsing import Value, values_in

_BOUNDS = ("above", "below")


def correction_for(claim: str, passages: Sequence[str]) -> tuple[Value, Value, int] | None:
    """The one claimed value that the passages rule out, the one value of that quantity, and its passage's place."""
    whole = "\n".join(passages)
    stated = [each.claimed for each in compare_values(claim, whole) if each.outcome in ("agrees", "open")]
    pairs = [
        (likeness, claimed, found, at)
        for claimed in values_in(claim)
        if claimed not in stated
        for at, passage in enumerate(passages)
        for found in values_in(passage)
        if _could_replace(found, claimed, claim) and (likeness := _likeness(claimed, claim, found, passage))
    ]
    best = [pair for pair in pairs if pair[0] == max(pair[0] for pair in pairs)]
    rivals = {found.text for _, claimed, found, _ in pairs if claimed == best[0][1] and not found.header}
    if len({(claimed.text, found.text) for _, claimed, found, _ in best}) != 1 or len(rivals) > 1:
        return None
    return best[0][1:]


def _could_replace(found: Value, claimed: Value, claim: str) -> bool:
    # Opening hours pair many times with many days.
    alike = None if claimed.unit == "time of day" else in_unit(found, claimed.unit)
    if alike is None or relation(claimed, alike) != "differs" or found.direction * claimed.direction < 0:
        return False
    is_in_claim = any(other.text == found.text for other in values_in(claim))
    same_manner = found.manner == claimed.manner or (found.manner not in _BOUNDS and claimed.manner not in _BOUNDS)
    return same_manner and not is_in_claim and (found.stated is None) == (claimed.stated is None)


def _likeness(claimed: Value, claim: str, found: Value, passage: str) -> int:
    """How many words show that both are of one quantity. A cell's are its header's, of which the claim needs most."""
    if found.header:
        shared = len(found.header & set(terms(claim)))
        numbers_match = {term for term in found.header if term[0].isdigit()} <= set(terms(claim))
        return shared if numbers_match and 2 * shared >= len(found.header) else 0
    if claimed.unit in ("", "rank") and claimed.counted and found.counted:
        return len(claimed.counted & found.counted)
    return len(words_beside(claimed, claim) & words_beside(found, passage))
