"""Asking a model questions whose replies must be understood: the reply cache, a second try, and many at once."""

import hashlib
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError

from longcheck.cache import Cache
from longcheck.errors import CheckError
from longcheck.models.chat.budget import Budgeted
from longcheck.models.chat.protocol import ChatModel, Message, Reply, Request
from longcheck.models.chat.replies import answer_of
from longcheck.records import Usage

Item = TypeVar("Item")
Result = TypeVar("Result")

CACHE_FORMAT = 1
THINKING_TOKENS = 4096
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

    def ask(self, request: Request, read: Callable[[Reply], Result]) -> Result:
        """Give the reply as `read` understands it. One for which it raises CheckError is asked for once more."""
        key = hashlib.sha256(f"{CACHE_FORMAT}\n{self.identity}\n{request.model_dump_json()}".encode()).hexdigest()
        if stored := self._cache.get("reply", key):
            with suppress(ValidationError, CheckError):
                return self._replay(Reply.model_validate_json(stored), read)
        if self._cache.offline:
            raise CheckError("offline", "the model's reply is not in the cache, and --offline forbids asking for it")
        reply = self._model.complete(request)
        try:
            result = read(reply)
        except CheckError:
            reply = self._model.complete(_second_try(request, reply))
            result = read(reply)
        # Only now, or one bad reply would fail its claim in every later run.
        self._cache.put("reply", key, reply.model_dump_json())
        return result

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result | CheckError]:
        """Work on the items concurrently, keeping their order. Any error but CheckError stops them all."""
        stopped = threading.Event()

        def attempt(item: Item) -> Result | CheckError:
            if stopped.is_set():
                return CheckError("stopped", "the run was stopped")
            try:
                return work(item)
            except CheckError as error:
                return error
            except BaseException:
                stopped.set()
                raise

        if self._concurrency == 1:
            return [attempt(item) for item in items]
        threads = ThreadPoolExecutor(self._concurrency)
        try:
            return list(threads.map(attempt, items))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _replay(self, reply: Reply, read: Callable[[Reply], Result]) -> Result:
        result = read(reply)
        with self._counting:
            self.replayed += Usage(model_calls=1, tokens=reply.tokens)
        return result


def _second_try(request: Request, first: Reply) -> Request:
    """At temperature 0 the same request would get the same reply, so something has to change."""
    if first.cut_off and not answer_of(first.text):
        return request.model_copy(update={"max_tokens": request.max_tokens + THINKING_TOKENS})
    *earlier, last = request.messages
    reminded = Message(role=last.role, content=f"{last.content}\n{REMINDER}")
    return request.model_copy(update={"messages": (*earlier, reminded)})
