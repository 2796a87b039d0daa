"""JSON, JSON Lines, or the same as Python prints it, with each value's place in the text. Quotes need the places."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from longcheck.documents.decoding import well_formed
from longcheck.records import Span

_TOKEN = re.compile(
    r"""\s*+("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[A-Za-z_.]++\([^()]*+\)|[-+.\w]++|[\[\]{}(),:])""", re.DOTALL
)
_OPENING = re.compile(r"""\s*(?:\[\s*)*\{\s*["']""")
_WORD_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_LONGEST_KEY = 120
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
CONSTANTS = {"true": "yes", "false": "no", "null": "unknown", "none": "unknown", "nan": "unknown"}
_DEEPEST = 50


@dataclass(frozen=True, slots=True)
class JsonValue:
    span: Span
    """From its key, if it has one."""
    key: str
    start: int = 0
    """Where the value itself begins."""
    text: str = ""
    """A scalar, as it would be said."""
    members: tuple["JsonValue", ...] | None = None


def json_value(text: str, start: int = 0, end: int | None = None) -> JsonValue | None:
    """The object or array that makes up all of that stretch. Several count as an array."""
    text = text[:end].rstrip()
    if not _OPENING.match(text, start):
        return None
    tokens = _tokens(text, start)
    try:
        values = [_value(token, tokens, "", token.start(1), 0) for token in tokens if token[1] != ","]
    except (ValueError, SyntaxError, StopIteration):
        return None
    return values[0] if len(values) == 1 else JsonValue((start, len(text)), "", members=tuple(values))


def key_words(key: str) -> str:
    return _WORD_BREAK.sub(" ", well_formed(key)).strip()[:_LONGEST_KEY]


def _tokens(text: str, at: int) -> Iterator[re.Match[str]]:
    while at < len(text):
        if not (token := _TOKEN.match(text, at)):
            raise ValueError("not a token")
        at = token.end()
        yield token


def _value(first: re.Match[str], tokens: Iterator[re.Match[str]], key: str, start: int, depth: int) -> JsonValue:
    if first[1] not in _CLOSERS:
        if not depth:
            raise ValueError("text follows the data")
        return JsonValue((start, first.end()), key, first.start(1), _scalar(first[1]))
    if depth > _DEEPEST:
        raise ValueError("nested too deeply")
    members = []
    while (token := next(tokens))[1] != _CLOSERS[first[1]]:
        if token[1] == ",":
            continue
        name, opening = "", token.start(1)
        if first[1] == "{":
            if next(tokens)[1] != ":":
                raise ValueError("a key without a value")
            name, token = _scalar(token[1]), next(tokens)
        members.append(_value(token, tokens, name, opening, depth + 1))
    return JsonValue((start, token.end()), key, first.start(1), members=tuple(members))


def _scalar(token: str) -> str:
    if token in ("]", "}", ")", ",", ":"):
        raise ValueError("a value is missing")
    if token[0] not in "\"'":
        return CONSTANTS.get(token.lower(), token)
    if "\\" not in token:
        return token[1:-1]
    try:
        return str(json.loads(token, strict=False))
    except ValueError:
        return str(ast.literal_eval(token))
