"""Reading what a model wrote. Whatever is not plain raises CheckError, and is never guessed at."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from typing import Any, TypeVar

import json_repair

from longcheck.errors import CheckError
from longcheck.models.chat.protocol import ChatReply

Meaning = TypeVar("Meaning")

MAX_JSON_STARTS = 50
_LONGEST_OBJECT = 20_000

_LABELS = {
    **dict.fromkeys(["true", "yes", "supported", "correct", "真", "真实", "正确", "支持"], True),
    **dict.fromkeys(["false", "no", "refuted", "incorrect", "假", "虚假", "错误", "反驳"], False),
}
_UNDECIDED = re.compile(r"unknown|unsure|uncertain|unverifiable|not.enough.*|insufficient.*|未知|不确定|无法.*")
_REFUSAL = re.compile(r"\b(?:sorry|I (?:can.?t|cannot|won.t|am unable|.m unable))|抱歉|我无法|我不能", re.I)
_STRING_OR_BRACE = re.compile(r'"(?:\\.|[^"\\])*"?|[{}]')
_SHARE = re.compile(r"(\d{1,3}(?:[.,]\d+)?|\.\d+)\s*(?:([%％])|/\s*(10|100))?")


def answer_of(text: str) -> str:
    """The reply without its thinking. A chat template may have opened the block, and a cut-off leaves it open."""
    return text.rpartition("</think>")[2].partition("<think>")[0].strip()


def first_word_at(tokens: list[str]) -> int | None:
    """Which token begins the answer's first word, behind any thinking or markup."""
    whole = "".join(tokens)
    answer = answer_of(whole)
    if not (word := re.search(r"[^\W_]", answer)):
        return None
    offset = whole.rfind(answer) + word.start()
    return next(place for place, end in enumerate(accumulate(map(len, tokens))) if end > offset)


def one_line(text: str, limit: int) -> str:
    line = " ".join("".join(char if char.isprintable() else " " for char in text[: 4 * limit]).split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def whole_lines(reply: ChatReply) -> list[str]:
    """The answer's lines, without code fences, and without a last one that was cut off."""
    lines = answer_of(reply.text).splitlines()
    if reply.cut_off and not reply.text.endswith("\n"):
        lines = lines[:-1]
    return [line.strip() for line in lines if line.strip() and not line.lstrip().startswith("```")]


def is_refusal(reply: ChatReply) -> bool:
    return bool(_REFUSAL.search(answer_of(reply.text)[:40]))


def unreadable(reply: ChatReply, wanted: str) -> CheckError:
    answer = one_line(answer_of(reply.text), 100)
    if not answer:
        return CheckError("model_reply", f"the model's reply was {'cut off' if reply.cut_off else 'empty'}")
    if is_refusal(reply):
        return CheckError("model_refused", f"the model refused: {answer}")
    return CheckError("model_reply", f"the model's reply holds no clear {wanted}: {answer}")


def read_object(reply: ChatReply, wanted: str, meaning: Callable[[dict[str, Any]], Meaning]) -> Meaning:
    """What the reply's JSON object means. `meaning` raises ValueError for an object that is not the one wanted."""
    answer = answer_of(reply.text)
    meanings = []
    for start in [brace.start() for brace in re.finditer(r'\{\s*"', answer)][:MAX_JSON_STARTS]:
        with suppress(ValueError, RecursionError):
            meanings.append(meaning(_object_at(answer[start:])))
    # Two that differ may be a draft and an answer, or an answer and one copied from a page.
    if not meanings or any(other != meanings[0] for other in meanings):
        raise unreadable(reply, wanted)
    return meanings[0]


def _object_at(text: str) -> dict[str, Any]:
    # Given two objects with the same keys, the library keeps only the second.
    end, depth = _LONGEST_OBJECT, 0
    for token in _STRING_OR_BRACE.finditer(text, 0, end):
        if not (depth := depth + (token[0] == "{") - (token[0] == "}")):
            end = token.end()
            break
    # A number at the very end may have lost digits.
    found = json_repair.loads(text[:end].rstrip("0123456789."))
    first = found[0] if isinstance(found, list) and found else found
    if not isinstance(first, dict):
        raise ValueError("no object")
    return {name.strip().lower(): value for name, value in first.items()}


def label_of(value: object) -> bool | None:
    """True, False, or None for a plain "unknown". Raises ValueError for anything else."""
    word = str(value).strip(" \n.。*\"'`").lower()
    if word in _LABELS:
        return _LABELS[word]
    if _UNDECIDED.fullmatch(word):
        return None
    raise ValueError("no label")


def share_of(value: object) -> float:
    """A confidence written as 0.85, "85%", 85 or "8.5/10". A bare 8 could be on either scale: ValueError."""
    if not (found := _SHARE.fullmatch(str(value).strip())):
        raise ValueError("no number")
    number = float(found[1].replace(",", "."))
    share = number / (float(found[3]) if found[3] else 100 if found[2] or number > 10 else 1)
    if share > 1:
        raise ValueError("no confidence")
    return share


def text_of(value: object, limit: int) -> str | None:
    """An optional text field as one printable line."""
    line = one_line(value, limit) if isinstance(value, str) else ""
    return None if line.lower() in ("", "null", "none", "n/a") else line
