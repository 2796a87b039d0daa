"""Reading lines by their shape: a hard wrap or a break that was meant, prose or code."""

import re
from collections.abc import Sequence
from itertools import pairwise

# Editors and mail programs wrap between these widths.
_WRAP_WIDTHS = range(30, 141)
_CJK = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_FINISHED = re.compile(r"[.!?:。！？：][\"'”’)*_]*(?:\[[^\]]*\])*$")
_UNFINISHED = re.compile(
    r"(?:[,，、]|\b(?:a|an|and|as|at|by|for|from|in|is|its|of|on|or|that|the|to|was|were|with|Dr\.|Mr\.|Mrs\.|St\.))$"
)
_LABEL = re.compile(r"[*_]*[^\W\d][\w /&'’()-]{0,30}[*_]*(?::[*_]*\s|：)")
_BOLD_LABEL = re.compile(r"\*\*[^*]{1,80}(?::\*\*|\*\*:|\*\*$)")
_BOLD_LINE = re.compile(r"\*\*[^*]+\*\*:?")
_OPENER = re.compile(r"(?:The|This|These|There|It|Its|He|She|They|We|In|An?) ")
_BULLET = re.compile(r"[-*+•]\s")
_NUMBERED = re.compile(r"\d{1,2}[.)]\s")
_LIST_MARK = re.compile(
    r"(?:\(?[a-z]\)|\d{1,2}(?:[、）]|\.[A-Z])|[（(]\d{1,2}[)）]|[一二三四五六七八九十]+、|[✅❌✔✓→➡])"
)
_CODE_LINE = re.compile(r"[;{}]$|\w\(.*\):?$|^[\w.\[\]]+ [-+:]?= |^(?:\$ |#|//|import \w|from \S+ import |return\b)")


def hard_wraps(lines: Sequence[str]) -> list[bool]:
    """Say for each break between these lines, none of them blank, whether the text simply runs on."""
    width = max(map(_width, lines), default=0)
    return [_runs_on(line.rstrip(), following.strip(), width) for line, following in pairwise(lines)]


def joint(before: str, after: str) -> str:
    """What stood where a line was wrapped: a space, but nothing in Chinese or after a word's hyphen."""
    unspaced = _CJK.match(before[-1:]) or _CJK.match(after[:1])
    hyphenated = before[-1:] == "-" and before[-2:-1].isalnum() and not after.startswith(("and ", "or ", "to "))
    return "" if unspaced or hyphenated else " "


def looks_like_code(lines: Sequence[str]) -> bool:
    """Whether lines that are indented or preformatted are a program, and not prose set that way."""
    filled = [line.strip()[:200] for line in lines if line.strip()]
    return 2 * sum(bool(_CODE_LINE.search(line)) for line in filled) > len(filled)


def _width(line: str) -> int:
    line = line.rstrip()
    return len(line) if line.isascii() else len(line) + len(_CJK.findall(line[:200]))


def _runs_on(line: str, following: str, width: int) -> bool:
    ending, start = line[-40:], line.lstrip()
    if _BULLET.match(following) or (_NUMBERED.match(following) and _NUMBERED.match(start)):
        return False
    if _UNFINISHED.search(ending):
        return True
    if _LIST_MARK.match(following) or _BOLD_LABEL.match(following):
        return False
    if _LABEL.match(following) and (_LABEL.match(start) or ending.endswith(":")):
        return False
    finished = _FINISHED.search(ending)
    if not finished and following[:1].islower():
        return True
    if _BOLD_LINE.fullmatch(start):
        return False
    if (_NUMBERED if finished else _OPENER).match(following):
        return False
    # A wrapped line is full: the next word would not have fitted. The slack allows for uneven wrapping.
    word = 2 if _CJK.match(following) else len(following[:60].partition(" ")[0])
    return width in _WRAP_WIDTHS and _width(line) + 1 + word > width * 0.9
