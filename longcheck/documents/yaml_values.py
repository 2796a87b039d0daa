"""YAML as the values that JSON has, each with its place in the text."""

import re

import yaml

from longcheck.documents.json_values import CONSTANTS, JsonValue
from longcheck.documents.limits import MAX_DOCUMENT_CHARACTERS, check_limit
from longcheck.errors import InputError

_LINE = re.compile(r"\s*(?:#.*|---|(?:- +)?[\w.-]+:(?: .*)?|- .*)?")
_NESTING = re.compile(r"^(?: +|- +)[\w.-]+: .*\n +[\w.-]+:", re.MULTILINE)
_VALUES_PER_CHARACTER = 2


def looks_like_yaml(text: str) -> bool:
    """Only where fields are nested, so that read line by line they would lose what they belong to."""
    return all(map(_LINE.fullmatch, text[:5000].splitlines()[:-1])) and bool(_NESTING.search(text[:5000]))


def yaml_value(text: str) -> JsonValue:
    """Several documents count as an array. Nothing is constructed, so no tag runs code."""
    check_limit(len(text), MAX_DOCUMENT_CHARACTERS, "characters")
    allowed = iter(range(_VALUES_PER_CHARACTER * len(text) + 1))

    def value_of(node: yaml.Node, key: yaml.Node | None = None) -> JsonValue:
        if next(allowed, None) is None:
            raise InputError("its aliases expand to many times its size")
        name = key.value if isinstance(key, yaml.ScalarNode) else ""
        # An alias has the place of its anchor, which lies before its key.
        start = min((key or node).start_mark.index, node.start_mark.index)
        if isinstance(node, yaml.ScalarNode):
            scalar = node.value if node.style else CONSTANTS.get(node.value.lower(), node.value)
            return JsonValue((start, node.end_mark.index), name, text=str(scalar))
        pairs = node.value if isinstance(node, yaml.MappingNode) else [(None, each) for each in node.value]
        members = tuple(value_of(member, its_key) for its_key, member in pairs)
        # A block runs on to the next token, over any comments.
        end = max((each.span[1] for each in members), default=0) if not getattr(node, "flow_style", True) else 0
        return JsonValue((start, end or node.end_mark.index), name, members=members)

    try:
        values = tuple(map(value_of, yaml.compose_all(text, yaml.SafeLoader)))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError("it is not valid YAML" + (f", on line {mark.line + 1}" if mark else "")) from error
    except RecursionError as error:
        raise InputError("it is nested too deep") from error
    is_one = len(values) == 1 and values[0].members is not None
    return values[0] if is_one else JsonValue((0, len(text)), "", members=values)
