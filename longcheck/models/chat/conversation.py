"""Asking a model questions whose replies must be understood: the reply cache, a second try, and many at once."""

import hashlib
import re
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError

from longcheck.cache import Cache
from longcheck.errors import CheckError
from longcheck.models.chat.budget import Budgeted
from longcheck.models.chat.protocol import CONTEXT_OVERFLOW, ChatModel, ChatReply, ChatRequest, Message
from longcheck.models.chat.replies import answer_of
from longcheck.models.chat.threads import in_threads
from longcheck.records import Usage

Item = TypeVar("Item")
Result = TypeVar("Result")

CACHE_FORMAT = 1
THINKING_TOKENS = (4096, 2048, 1024, 512)
REMINDER = "Reply in exactly the form asked for, and with nothing else."


class Chat:
    """A model as the stages use it. Thread-safe."""

    def __init__(
        self,
        model: ChatModel,
        cache: Cache,
        *,
        remote: bool = False,
        concurrency: int = 1,
        max_tokens_total: int | None = None,
    ) -> None:
        self.remote = remote
        """Whether prompts leave this machine."""
        self.replayed = Usage()
        """What the replies that came from the cache cost when they were made."""
        self._model = Budgeted(model, max_tokens_total)
        self._cache = cache
        self._concurrency = concurrency
        self._counting = threading.Lock()

    @property
    def identity(self) -> str:
        return self._model.identity

    @property
    def usage(self) -> Usage:
        """The calls made and tokens spent so far. A reply from the cache costs nothing."""
        return self._model.usage

    def ask(self, request: ChatRequest, read: Callable[[ChatReply], Result]) -> Result:
        """Give the reply as `read` understands it. One for which it raises CheckError is asked for once more."""
        key = hashlib.sha256(f"{CACHE_FORMAT}\n{self.identity}\n{request.model_dump_json()}".encode()).hexdigest()
        if stored := self._cache.get("reply", key):
            with suppress(ValidationError, CheckError):
                return self._replay(ChatReply.model_validate_json(stored), read)
        if self._cache.offline:
            raise CheckError("offline", "the model's reply is not in the cache, and --offline forbids asking for it")
        reply = self._model.complete(request)
        if _crowded_out(reply):
            reply = self._with_room_to_think(request) or reply
            result = read(reply)
        else:
            try:
                result = read(reply)
            except CheckError:
                reply = self._model.complete(_reminded(request))
                result = read(reply)
        # Only now, or one bad reply would fail its claim in every later run.
        self._cache.put("reply", key, reply.model_dump_json())
        return result

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result | CheckError]:
        """Work on the items concurrently, keeping their order. Any error but CheckError stops them all."""

        def attempt(item: Item) -> Result | CheckError:
            try:
                return work(item)
            except CheckError as error:
                return error

        if self._concurrency == 1:
            return [attempt(item) for item in items]
        return in_threads(attempt, list(items), self._concurrency)

    def _with_room_to_think(self, request: ChatRequest) -> ChatReply | None:
        """The reply with as much room as the model's context leaves, if it leaves any."""
        for room in THINKING_TOKENS:
            try:
                return self._model.complete(request.model_copy(update={"max_tokens": request.max_tokens + room}))
            except CheckError as error:
                if error.code != CONTEXT_OVERFLOW:
                    raise
        return None

    def _replay(self, reply: ChatReply, read: Callable[[ChatReply], Result]) -> Result:
        result = read(reply)
        with self._counting:
            self.replayed += Usage(model_calls=1, tokens=reply.tokens)
        return result


def _crowded_out(reply: ChatReply) -> bool:
    """Whether thinking took the tokens that were meant for the answer."""
    thought = reply.thought or bool(re.search(r"[^\s>]\s*</think>", reply.text))
    return reply.cut_off and (thought or not answer_of(reply.text))


def _reminded(request: ChatRequest) -> ChatRequest:
    """At temperature 0 the same request would get the same reply, so something has to change."""
    *earlier, last = request.messages
    reminded = Message(role=last.role, content=f"{last.content}\n{REMINDER}")
    return request.model_copy(update={"messages": (*earlier, reminded)})
