"""What is asked of a chat model, and what comes back."""

from typing import Literal, Protocol

from pydantic import Field, JsonValue

from longcheck.records import Record

TOP_TOKENS = 20
"""How many candidates for a reply's first word are read; OpenAI and vLLM give no more."""

CONTEXT_OVERFLOW = "model_context"
"""The failure code of a prompt that is too long for the model."""


class Message(Record):
    role: Literal["system", "user", "assistant"]
    content: str


class ChatRequest(Record):
    messages: tuple[Message, ...]
    max_tokens: int
    json_schema: dict[str, JsonValue] | None = None
    """The shape wanted. Only some servers enforce it."""
    probabilities: bool = False
    """Whether the reply's `first_tokens` are wanted."""

    @property
    def prompt_tokens(self) -> int:
        return sum(estimate_tokens(message.content) + 8 for message in self.messages)


class ChatReply(Record):
    text: str
    cut_off: bool = False
    thought: bool = Field(default=False, exclude=True)
    """Whether the server says that tokens went on thinking that is not in `text`."""
    first_tokens: dict[str, float] = Field(default_factory=dict)
    """The likeliest tokens, with their probabilities, at the place where the answer's first word begins."""
    tokens: int = 0
    """Read and written."""


class ChatModel(Protocol):
    @property
    def identity(self) -> str:
        """Differs between any two models that might reply differently. Holds no secret."""

    def complete(self, request: ChatRequest) -> ChatReply:
        """Raises CheckError when this reply cannot be had, and InputError when no reply ever will be."""


def estimate_tokens(text: str) -> int:
    """On the high side, as a server's tokenizer is unknown and some servers drop what does not fit without a word."""
    plain = len(text.encode("ascii", errors="ignore"))
    return -(-plain // 3) + 2 * (len(text) - plain)
