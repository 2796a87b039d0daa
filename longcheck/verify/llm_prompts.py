"""What the model is shown of a claim's evidence, cut to fit its context."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from pydantic import JsonValue

from longcheck.errors import CheckError
from longcheck.evidence.pool import Pool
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


def object_schema(fields: dict[str, JsonValue]) -> dict[str, JsonValue]:
    """As strict mode wants it: every field required, and no other allowed."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


ASSESSMENT_SCHEMA = object_schema(_FIELDS)


def excerpts_of(pool: Pool) -> list[list[Evidence]]:
    """The best first, each whole and in its source's order. The model sees an excerpt as one passage."""
    quotes: dict[tuple[int | None, int], list[Evidence]] = {}
    for place, each in enumerate(pool.evidence):
        quotes.setdefault((each.excerpt, 0 if each.excerpt else place), []).append(each)
    excerpts = []
    for (number, _), quoted in quotes.items():
        by_text = {(each.url, each.text): each for each in quoted}
        whole = pool.excerpts[number - 1] if number and pool.excerpts else quoted
        excerpts.append([by_text.get((each.url, each.text), each) for each in whole])
    return excerpts


def show(excerpts: Sequence[Sequence[Evidence]], *, extras: int) -> list[Shown]:
    """Number the excerpts, and add the `extras` contexts and references to which the graph paid most attention."""
    leads = [max(excerpt, key=_context_weight) for excerpt in excerpts]
    contexts = sorted((item for item in leads if item.context_attention), key=lambda item: -_context_weight(item))
    references = [reference for item in leads for reference in item.references if reference.attention]
    references.sort(key=lambda reference: -(reference.attention or 0))
    return [
        {
            "number": number,
            "text": (text := _joined(excerpt, item.title)),
            "title": one_line(item.title, 120),
            "site": host_of(item.url),  # a local file's path is nobody's business but the user's
            "date": item.date and one_line(item.date, 40),
            "quality": item.quality,
            "context": item.context if item in contexts[:extras] and item.context not in text else "",
            "references": [one_line(cited.text, 400) for cited in item.references if cited in references[:extras]],
        }
        for number, (excerpt, item) in enumerate(zip(excerpts, leads, strict=True), 1)
    ]


def _joined(excerpt: Sequence[Evidence], title: str) -> str:
    """Where another page takes over, its title is named."""
    titles = [title, *(each.title for each in excerpt)]
    return " ".join(
        (f"{one_line(each.title, 120)}: " if each.title not in ("", above) else "") + each.quote
        for each, above in zip(excerpt, titles, strict=False)
    )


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
