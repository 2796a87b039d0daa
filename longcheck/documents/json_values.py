"""JSON, JSON Lines, or the same as Python prints it, with each value's place in the text. Quotes need the places."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from longcheck.records import Span

_TOKEN = re.compile(
    r"""\s*+("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[A-Za-z_.]++\([^()]*+\)|[-+.\w]++|[\[\]{}(),:])""", re.DOTALL
)
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_CONSTANTS = {"true": "yes", "false": "no", "null": "unknown", "none": "unknown", "nan": "unknown"}
_DEEPEST = 50


@dataclass(frozen=True, slots=True)
class JsonValue:
    span: Span
    """From its key, if it has one."""
    key: str
    text: str = ""
    """A scalar, as it would be said."""
    members: tuple["JsonValue", ...] | None = None


def json_values(text: str) -> list[JsonValue]:
    """The objects or arrays that make up the whole text. None at all if it is anything else."""
    if not re.match(r"""\s*(?:\[\s*)*\{\s*["']""", text):
        return []
    tokens = _tokens(text.rstrip())
    try:
        return [_value(token, tokens, "", token.start(1), 0) for token in tokens if token[1] != ","]
    except (ValueError, SyntaxError, StopIteration):
        return []


def _tokens(text: str) -> Iterator[re.Match[str]]:
    at = 0
    while at < len(text):
        if not (token := _TOKEN.match(text, at)):
            raise ValueError("not a token")
        at = token.end()
        yield token


def _value(first: re.Match[str], tokens: Iterator[re.Match[str]], key: str, start: int, depth: int) -> JsonValue:
    if first[1] not in _CLOSERS:
        if not depth:
            raise ValueError("text follows the data")
        return JsonValue((start, first.end()), key, _scalar(first[1]))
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
    return JsonValue((start, token.end()), key, members=tuple(members))


def _scalar(token: str) -> str:
    if token in ("]", "}", ")", ",", ":"):
        raise ValueError("a value is missing")
    if token[0] not in "\"'":
        return _CONSTANTS.get(token.lower(), token)
    if "\\" not in token:
        return token[1:-1]
    try:
        return str(json.loads(token, strict=False))
    except ValueError:
        return str(ast.literal_eval(token))
