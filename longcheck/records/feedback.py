"""What is wrong with a claim in a few plain lines, for a log, a failed test or a model's second draft."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from longcheck.records.report import CheckedClaim

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
# A CI runner obeys a log line that opens with "::", or that holds "##[".
_LOG_COMMANDS = re.compile(r"^:(?=:)|##(?=(?:vso)?\[)")
_LONGEST_LINE = 300
_OPENINGS = {
    "refuted": "Contradicted",
    "unverifiable": "Unconfirmed",
    "failed": "Could not check",
    "supported": "Wrongly cited",
}


def one_line(text: str) -> str:
    """Untrusted text with no line breaks, terminal escapes, direction overrides or commands to a CI runner."""
    return _LOG_COMMANDS.sub(r"\g<0> ", " ".join(_CONTROLS.sub(" ", text).split()))


def shortened(text: str, longest: int = _LONGEST_LINE) -> str:
    line = one_line(text)
    return line if len(line) <= longest else line[:longest].rstrip() + "..."


def feedback_on(problems: Sequence["CheckedClaim"], most: int) -> str:
    lines = [line for claim in problems[:most] for line in _lines(claim)]
    return "\n".join(lines + ([f"... and {len(problems) - most:,} more"] if problems[most:] else []))


def _lines(claim: "CheckedClaim") -> Iterator[str]:
    yield f"{_OPENINGS[claim.verdict]}: {shortened(claim.text)}"
    if claim.error:
        yield f"  {shortened(claim.error.message)}"
    if claim.verdict == "refuted":
        yield from (f'  The source says: "{shortened(each.quote)}"' for each in claim.proof)
    elif claim.verdict == "unverifiable" and claim.evidence:
        yield f'  The nearest passage: "{shortened(claim.evidence[0].quote)}"'
    if claim.correction:
        yield f"  Correction: {shortened(claim.correction)}"
    elif claim.difference:
        yield f"  Correction: {shortened(claim.difference.found)}, not {shortened(claim.difference.claimed)}"
    elif claim.unsupported:
        yield "  Not borne out: " + shortened(", ".join(f'"{claim.text[slice(*span)]}"' for span in claim.unsupported))
    yield from (f"  Its citation {shortened(each.marker)} does not back it." for each in claim.faulty_citations)
