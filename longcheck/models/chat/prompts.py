"""Prompts: Jinja2 files that the user may replace, filled with text that nobody may trust."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from longcheck.errors import InputError
from longcheck.files import shipped_folder
from longcheck.models.chat.protocol import Message
from longcheck.models.chat.replies import one_line

# What could open a tag or a control token; "a < b" and "<5%" are left alone.
_MARKUP = re.compile(r"<(?=\s*/|[A-Za-z|｜<])|\[(?=/?[A-Z_]{4,}\])")
_DISARMED = re.compile(r"‹(?![^‹]*›)|\((?=/?[A-Z_]{4,}\])")


class Prompts:
    def __init__(self, folder: Path | None = None) -> None:
        """Files in `folder` replace the shipped ones of the same name."""
        shipped = shipped_folder("prompts")
        names = sorted(path.name for path in shipped.glob("*.j2"))
        if folder and not any((folder / name).is_file() for name in names):
            raise InputError(f"--prompts: {folder} is not a folder with any of {', '.join(names)}")
        self._files = ImmutableSandboxedEnvironment(
            loader=FileSystemLoader([folder, shipped] if folder else shipped, encoding="utf-8-sig"),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )

    def render(self, name: str, **values: Any) -> tuple[Message, ...]:
        """A file's `{% call message(role) %}` blocks, or else its whole text as the user's message."""
        messages: list[Message] = []

        def message(role: Any, caller: Callable[[], str]) -> str:
            messages.append(Message(role=role, content=caller().strip()))
            return ""

        try:
            text = self._files.get_template(f"{name}.j2").render(_as_data(values), message=message)
        except Exception as error:  # a template is the user's program, and can raise anything
            raise InputError(f"cannot use the prompt {name}.j2: {one_line(str(error), 200)}") from error
        if not messages and not text.strip():
            raise InputError(f"cannot use the prompt {name}.j2: it is empty")
        return tuple(messages) or (Message(role="user", content=text.strip()),)


def as_written(text: str) -> str:
    """Undo `_as_data` in words that a model copied from its prompt, such as List<String>."""
    return _DISARMED.sub(lambda mark: "<" if mark[0] == "‹" else "[", text)


def _as_data(value: Any) -> Any:
    """Put every text on one line, unable to close its fence or to speak as another role."""
    if isinstance(value, str):
        return _MARKUP.sub(lambda mark: "‹" if mark[0] == "<" else "(", one_line(value, len(value) + 1))
    if isinstance(value, dict):
        return {name: _as_data(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_data(item) for item in value]
    return value
