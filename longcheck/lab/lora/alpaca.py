"""Alpaca records, with the `system` and `history` fields that other trainers also read."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from longcheck.errors import InputError
from longcheck.models.chat import Message
from longcheck.records import Record

OptionalText = Annotated[str, BeforeValidator(lambda text: "" if text is None else text)]


class AlpacaRecord(Record):
    system: OptionalText = ""
    history: Annotated[tuple[tuple[str, str], ...], BeforeValidator(lambda turns: turns or ())] = ()
    """Earlier turns, as the user's message and the reply."""
    instruction: OptionalText
    input: OptionalText = ""
    output: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    taught_characters: int | None = Field(default=None, gt=0)
    """If given, only this much of the output is learned, and nothing about how it goes on or ends."""

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not (self.instruction + self.input).strip():
            raise ValueError("its instruction and input are both empty")
        return self

    @classmethod
    def answering(cls, messages: Sequence[Message], output: str, taught_characters: int | None = None) -> Self:
        system = messages[0].content if messages[0].role == "system" else ""
        turns = [message.content for message in messages[bool(system) :]]
        if len(turns) % 2 and turns[-1]:
            history = tuple(zip(turns[:-1:2], turns[1::2], strict=True))
            record = cls(
                system=system,
                history=history,
                instruction=turns[-1],
                output=output,
                taught_characters=taught_characters,
            )
            if record.messages == tuple(messages):
                return record
        raise InputError("--prompts: to be trained on, a prompt's turns must alternate, and end with the user's")

    @property
    def messages(self) -> tuple[Message, ...]:
        messages = [Message(role="system", content=self.system)] if self.system else []
        for asked, replied in self.history:
            messages += [Message(role="user", content=asked), Message(role="assistant", content=replied)]
        return (*messages, Message(role="user", content="\n".join(filter(None, (self.instruction, self.input)))))
