"""The chat-completions format, in the dialects that servers speak."""

import json
import math
import re
from typing import Any

from pydantic import BaseModel, Field, JsonValue, ValidationError

from longcheck.models.chat.protocol import TOP_TOKENS, ChatReply, ChatRequest, estimate_tokens
from longcheck.models.chat.replies import first_word_at

# Each kind of server has its own switch, and either ignores or rejects those of the others.
THINKING_OFF: dict[str, JsonValue] = {
    "chat_template_kwargs": {"enable_thinking": False},
    "enable_thinking": False,
    "reasoning_effort": "none",
    "thinking": {"type": "disabled"},
}
FEW_TOP_TOKENS = 5
"""DashScope and Azure give no more."""
FORMATS = ("json_schema", "json_object")
UNFINISHED = ("length", "content_filter", "insufficient_system_resource", "abort", "error")


def request_fields(request: ChatRequest, rejected: frozenset[str]) -> dict[str, Any]:
    """The body besides the model and messages, without the features that this server has rejected."""
    length = "max_completion_tokens" if "max_tokens" in rejected else "max_tokens"
    fields: dict[str, Any] = {length: request.max_tokens}
    fields |= {name: value for name, value in {"temperature": 0, **THINKING_OFF}.items() if name not in rejected}
    if request.probabilities and "logprobs" not in rejected:
        fields |= {"logprobs": True, "top_logprobs": FEW_TOP_TOKENS if "top_logprobs" in rejected else TOP_TOKENS}
    if request.json_schema and "json_schema" not in rejected:
        schema = {"name": "reply", "strict": True, "schema": request.json_schema}
        fields["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif request.json_schema and "json_object" not in rejected:
        fields["response_format"] = {"type": "json_object"}
    return fields


def features_to_drop(fields: dict[str, Any], complaint: str) -> set[str]:
    """What to leave out of a rejected request: the features that the server names, or else the least standard."""
    return features_named(fields, complaint) or fields.keys() & THINKING_OFF.keys() or _reply_format(fields)


def features_named(fields: dict[str, Any], complaint: str) -> set[str]:
    named = {name for name in ("temperature", "logprobs", *THINKING_OFF) if name in fields and name in complaint}
    if "top_logprobs" in complaint and fields.get("top_logprobs") == TOP_TOKENS:
        named = named - {"logprobs"} | {"top_logprobs"}
    if "max_tokens" in fields and re.search(r"(?:use|unsupported).{0,20}max_(?:completion_)?tokens", complaint, re.I):
        named.add("max_tokens")
    if any(word in complaint for word in ("response_format", *FORMATS)):
        named |= _reply_format(fields)
    return named


def _reply_format(fields: dict[str, Any]) -> set[str]:
    return {fields["response_format"]["type"]} if "response_format" in fields else set()


class _Token(BaseModel):
    token: str
    logprob: float | None = None
    top_logprobs: list["_Token"] | None = None


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(BaseModel):
    message: _Message = _Message()
    """Gemini leaves it out when all its tokens went on thinking."""
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = Field(default=None, ge=0)
    completion_tokens: int | None = Field(default=None, ge=0)
    total_tokens: int | None = Field(default=None, ge=0)
    completion_tokens_details: dict[str, Any] | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def parse_completion(body: bytes, request: ChatRequest) -> ChatReply | None:
    """None if the body is something else."""
    try:
        # Tokens can be halves of characters, which pydantic's own parser refuses.
        completion = _Completion.model_validate(json.loads(body.decode(errors="replace")))
    except (ValidationError, ValueError, RecursionError):
        return None
    choice, usage = completion.choices[0], completion.usage or _Usage()
    if not choice.finish_reason and "message" not in choice.model_fields_set:
        return None
    content = choice.message.content or choice.message.refusal or ""
    text = _encodable(content if isinstance(content, str) else "".join(part.text for part in content))
    counted = usage.total_tokens or (usage.prompt_tokens or 0) + (usage.completion_tokens or 0)
    thinking_tokens = (usage.completion_tokens_details or {}).get("reasoning_tokens")
    if usage.prompt_tokens and not thinking_tokens:  # Gemini's show only in the total
        thinking_tokens = max(0, counted - usage.prompt_tokens - (usage.completion_tokens or 0))
    return ChatReply(
        text=text,
        cut_off=choice.finish_reason in UNFINISHED,
        thought=bool(thinking_tokens or choice.message.reasoning or choice.message.reasoning_content),
        first_tokens=_first_tokens(choice.logprobs.content or []) if choice.logprobs else {},
        tokens=counted or request.prompt_tokens + estimate_tokens(text),
    )


def _first_tokens(tokens: list[_Token]) -> dict[str, float]:
    place = first_word_at([token.token for token in tokens])
    if place is None:
        return {}
    return {
        _encodable(rival.token): math.exp(min(rival.logprob, 0))
        for rival in reversed(tokens[place].top_logprobs or [])
        if rival.logprob is not None and math.isfinite(rival.logprob)
    }


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
