"""The languages that reports and the paste page speak. English wording is its own key."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from longcheck.files import shipped_folder
from longcheck.text.language import language_of


@dataclass(frozen=True, eq=False)
class Messages:
    language: str = "en"
    table: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, message: str, **values: object) -> str:
        words = self.table.get(message, message)
        return words.format(**values) if values else words

    def counted(self, number: int, noun: str, plural: str = "") -> str:
        if words := self.table.get(f"{{n}} {noun}"):
            return words.format(n=f"{number:,}")
        return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


ENGLISH = Messages()


@cache
def chinese() -> Messages:
    return Messages("zh", json.loads((shipped_folder("templates") / "messages.zh.json").read_bytes()))


def messages_for(text: str) -> Messages:
    return chinese() if language_of(text) == "zh" else ENGLISH
