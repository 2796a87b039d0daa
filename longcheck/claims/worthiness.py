"""Which sentences make no checkable claim. A skipped fact would look approved, so a doubtful sentence is checked."""

import re

from longcheck.claims.framing import is_frame
from longcheck.claims.syntax import Grammar

# A sentence is skipped only when it is at most this likely to be a claim.
MOST_DOUBT = 0.15
_QUESTION = re.compile(r"[?？][!?)]*$")
# The classifier reads English alone.
_IN_CHINESE = {
    "pleasantry": re.compile(
        r"(?:你好|您好|好的|当然|当然可以|谢谢)$|希望.{0,20}帮助$|如果?(?:您|你)?还?有.{0,30}(?:告诉我|提问|问我)$"
    ),
    "lead-in": re.compile(
        r"(?:(?:好的|当然)，)?(?:下面|以下|接下来)(?:我?(?:来|将|为[您你]))*(?:(?:简[单要])?介绍|是.*(?:介绍|信息|概[况述]|总结)$)[^，\d]*$"
    ),
    "refusal": re.compile(r"很?抱歉|对不起|我(?:无法|不能|不知道)"),
    "opinion": re.compile(r"我觉得|我喜欢"),
}


def reason_to_skip(text: str, grammar: Grammar) -> str | None:
    """Judge a sentence that has lost its frame and its full stop."""
    if not any(character.isalnum() for character in text):
        return "no statement"
    if is_frame(text) and len(text.split()) > 2:
        return "lead-in"
    if _QUESTION.search(text):
        return "question"
    if reason := next((reason for reason, pattern in _IN_CHINESE.items() if pattern.match(text)), None):
        return reason
    kinds = grammar.kinds_of(text)
    return max(kinds, key=kinds.__getitem__) if kinds["claim"] <= MOST_DOUBT else None
