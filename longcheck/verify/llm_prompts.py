"""What the model is shown of a claim's evidence, cut to fit its context."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from pydantic import JsonValue

from longcheck.errors import CheckError
from longcheck.models.chat import Chat, ChatReply, ChatRequest
from longcheck.models.chat.prompts import Prompts
from longcheck.models.chat.protocol import CONTEXT_OVERFLOW, estimate_tokens
from longcheck.models.chat.replies import answer_of, is_refusal, one_line, text_of, unreadable, whole_lines
from longcheck.records import Evidence
from longcheck.text.urls import host_of
from longcheck.verify.reasoner import ReasonerInput

Result = TypeVar("Result")
Shown = dict[str, Any]
"""A passage as a prompt file sees it."""

MAX_PASSAGES = 8
MAX_QUERY_CHARACTERS = 300
ASSESSMENT_TOKENS = 120
QUERY_TOKENS = 24

_FIELDS: dict[str, JsonValue] = {
    "label": {"type": "string", "enum": ["true", "false"]},
    "confidence": {"type": "number"},
    "passages": {"type": "array", "items": {"type": "integer"}},
    "reason": {"type": "string"},
    "query": {"type": ["string", "null"]},
    "correction": {"type": ["string", "null"]},
}
ASSESSMENT_SCHEMA: dict[str, JsonValue] = {
    "type": "object",
    "properties": _FIELDS,
    "required": list(_FIELDS),
    "additionalProperties": False,
}


def show(evidence: Sequence[Evidence], *, extras: int) -> list[Shown]:
    """Number the passages, and add the `extras` contexts and references to which the graph paid most attention."""
    contexts = sorted((item for item in evidence if item.context_attention), key=lambda item: -_context_weight(item))
    references = [reference for item in evidence for reference in item.references if reference.attention]
    references.sort(key=lambda reference: -(reference.attention or 0))
    return [
        {
            "number": number,
            "text": f"{' | '.join(item.headers)}\n{item.text}" if item.headers else item.text,
            "title": one_line(item.title, 120),
            "site": host_of(item.url),  # a local file's path is nobody's business but the user's
            "date": item.date and one_line(item.date, 40),
            "quality": item.quality,
            "context": item.context if item in contexts[:extras] and item.context != item.text else "",
            "references": [one_line(cited.text, 400) for cited in item.references if cited in references[:extras]],
        }
        for number, item in enumerate(evidence, 1)
    ]


def ever_less(passages: Sequence[Shown]) -> Iterator[list[Shown]]:
    """The passages whole; without context and references; ever fewer; and at last the best one, ever shorter."""
    yield list(passages)
    bare = [{**passage, "context": "", "references": []} for passage in passages]
    for count in range(len(bare), 0, -1):
        yield bare[:count]
    words = bare[0]["text"] if bare else ""
    while len(words := words[: len(words) // 2]) >= 80:
        yield [{**bare[0], "text": f"{words}…"}]


def assessment_request(
    prompts: Prompts, reasoner_input: ReasonerInput, passages: Sequence[Shown], *, knowledge: bool
) -> ChatRequest:
    """The prompt for stated confidence. `passages` come from `show`."""
    messages = prompts.render(
        "assess",
        claim=reasoner_input.claim,
        passages=passages,
        queries=reasoner_input.queries,
        knowledge=knowledge,
        final=reasoner_input.final,
    )
    # A correction or a query is about as long as the claim.
    room = ASSESSMENT_TOKENS + 2 * estimate_tokens(reasoner_input.claim)
    return ChatRequest(messages=messages, max_tokens=room, json_schema=ASSESSMENT_SCHEMA)


def passage_request(prompts: Prompts, claim: str, passage: Shown | None) -> ChatRequest:
    """The prompt for token probabilities: one passage, or with None, the model's own knowledge."""
    name = "short_passage" if passage else "short_knowledge"
    return ChatRequest(messages=prompts.render(name, claim=claim, passage=passage), max_tokens=4, probabilities=True)


def query_request(prompts: Prompts, claim: str, queries: Sequence[str], snippets: Sequence[str] = ()) -> ChatRequest:
    messages = prompts.render("query", claim=claim, queries=queries, snippets=snippets)
    return ChatRequest(messages=messages, max_tokens=QUERY_TOKENS)


def correction_request(prompts: Prompts, claim: str, passage: Shown) -> ChatRequest:
    messages = prompts.render("short_correction", claim=claim, passage=passage)
    return ChatRequest(messages=messages, max_tokens=estimate_tokens(claim) + 16)


def read_line(reply: ChatReply) -> str:
    lines = whole_lines(reply)
    if not lines or is_refusal(reply) or not (line := text_of(lines[0].strip("`*"), 1000)):
        raise unreadable(reply, "answer")
    return line


def read_query(reply: ChatReply) -> str:
    """One that was cut off, even inside a character, is still a query."""
    line = read_line(reply.model_copy(update={"cut_off": False}) if answer_of(reply.text) else reply)
    return line.strip('"“”\ufffd')[:MAX_QUERY_CHARACTERS] or line


def ask_within(
    chat: Chat, context_tokens: int, attempts: Iterable[tuple[ChatRequest, Callable[[ChatReply], Result]]]
) -> Result:
    """Ask the first of ever shorter requests that fits, by our estimate and by the model's own count."""
    overflow = CheckError(
        CONTEXT_OVERFLOW, f"the claim leaves no room for evidence in {context_tokens} tokens (--context-tokens)"
    )
    for request, read in attempts:
        if request.prompt_tokens + request.max_tokens <= context_tokens:
            try:
                return chat.ask(request, read)
            except CheckError as error:
                if error.code != CONTEXT_OVERFLOW:
                    raise
                overflow, context_tokens = error, request.prompt_tokens + request.max_tokens - 1
    raise overflow


def _context_weight(item: Evidence) -> float:
    return (item.context_attention or 0) * (item.attention or 1)
