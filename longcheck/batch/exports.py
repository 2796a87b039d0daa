"""Conversations and contexts as OpenAI's API, Ragas, DeepEval and LangChain write them."""

import json
import re
from typing import Any

from longcheck.text.urls import is_web_url

_ROLES = {"human": "user", "ai": "assistant", "function": "tool"}
_EARLIER_TURNS = 6
# With a space or a rule beside it, a bar belongs to a table or to the text.
_JOINT = re.compile(r"(?<![\s|\\])\|(?![\s|])")
_TABLE_RULE = re.compile(r"\| ?:?-{2,}")
_WITH_A_SOURCE = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)


def conversation_fields(messages: Any) -> dict[str, Any]:
    """The last assistant turn is the response, and the tool results before it are the contexts."""
    if not isinstance(messages, list) or not all(isinstance(message, dict) for message in messages):
        raise ValueError("the messages must be a list of objects, each with a role and content")
    roles = [_ROLES.get(role := str(each.get("role") or each.get("type")).lower(), role) for each in messages]
    if "assistant" not in roles:
        raise ValueError("the messages have no assistant turn")
    last = len(roles) - 1 - roles[::-1].index("assistant")
    texts = [_text(message.get("content")) for message in messages]
    if not texts[last] and messages[last].get("tool_calls"):
        raise ValueError("the last assistant turn only calls a tool, so there is no answer to check")
    before = list(zip(roles[:last], texts, strict=False))
    turns = [(role, text) for role, text in before if role in ("user", "assistant") and text][-_EARLIER_TURNS:]
    contexts = [text for role, text in before if role == "tool" and text]
    contexts += [each for message in messages[: last + 1] for each in _retrieved(message)]
    transcript = "\n".join(f"{role.capitalize()}: {text}" for role, text in turns)
    fields = {"response": texts[last] or _text(messages[last].get("refusal"))}
    fields["prompt"] = turns[0][1] if len(turns) == 1 else transcript
    return fields | ({"contexts": contexts} if contexts or "tool" in roles else {})


def joined_contexts(cell: str) -> list[str]:
    """DeepEval joins a list with bars, and escapes none."""
    return [cell] if _TABLE_RULE.search(cell) else _JOINT.split(cell)


def context_of(item: Any) -> Any:
    """A string, or the fields of a page."""
    if isinstance(item, str) and (found := _WITH_A_SOURCE.fullmatch(item)):
        return _page(found[2], {"source": found[1]})
    if not isinstance(item, dict):
        return item
    fields = item["kwargs"] if "lc" in item and isinstance(item.get("kwargs"), dict) else item
    if isinstance(fields.get("page_content"), str):
        return _page(fields["page_content"], fields["metadata"] if isinstance(fields.get("metadata"), dict) else {})
    return item if isinstance(item.get("text"), str) else json.dumps(item, ensure_ascii=False, default=str)


def _page(text: str, metadata: dict[str, Any]) -> dict[str, str]:
    """A file's name stays a title: the text is no longer in that file's format."""
    source, title = str(metadata.get("url") or metadata.get("source") or ""), str(metadata.get("title") or "")
    if is_web_url(source):
        return {"text": text, "url": source, "title": title}
    return {"text": text, "title": title or re.split(r"[/\\]", source)[-1]}


def _retrieved(turn: dict[str, Any]) -> list[Any]:
    return found if isinstance(found := turn.get("retrieval_context"), list) else []


def _text(content: Any) -> str:
    if isinstance(content, list) and all(isinstance(part, dict) and "type" in part for part in content):
        return "\n\n".join(text for part in content if isinstance(text := part.get("text", part.get("refusal")), str))
    return content if isinstance(content, str) else "" if content is None else json.dumps(content, ensure_ascii=False)
