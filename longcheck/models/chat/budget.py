"""Counting what a model costs, and stopping at the limit."""

import threading

from longcheck.errors import CheckError
from longcheck.models.chat.protocol import ChatModel, ChatReply, ChatRequest
from longcheck.records import Usage


class Budgeted:
    """A model that takes no request once `limit` tokens are spent, so that it overspends by one request at most."""

    def __init__(self, model: ChatModel, limit: int | None) -> None:
        self.usage = Usage()
        self._model = model
        self._limit = limit or float("inf")
        self._in_flight = 0
        self._settled = threading.Condition()

    @property
    def identity(self) -> str:
        return self._model.identity

    def complete(self, request: ChatRequest) -> ChatReply:
        most = request.prompt_tokens + request.max_tokens
        with self._settled:
            self._settled.wait_for(lambda: not self._in_flight or self.usage.tokens + self._in_flight < self._limit)
            if self.usage.tokens >= self._limit:
                raise CheckError("token_budget", f"the {self._limit} tokens of --max-tokens-total are spent")
            self._in_flight += most
        cost = Usage()
        try:
            reply = self._model.complete(request)
            cost = Usage(model_calls=1, tokens=reply.tokens)
            return reply
        finally:
            with self._settled:
                self._in_flight -= most
                self.usage += cost
                self._settled.notify_all()
