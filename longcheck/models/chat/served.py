"""A model on an OpenAI-compatible server."""

import os
import re
import threading
import time
from typing import Any

import httpx2
import openai

from longcheck.circuit_breaker import CircuitBreaker
from longcheck.errors import CheckError, InputError, LongcheckError
from longcheck.models.chat.endpoint import OPENAI_KEY, OWN_KEY, Endpoint
from longcheck.models.chat.protocol import CONTEXT_OVERFLOW, ChatReply, ChatRequest
from longcheck.models.chat.replies import one_line
from longcheck.models.chat.wire import features_named, features_to_drop, parse_completion, request_fields

RETRIES = 3
MAX_REPLY_BYTES = 20_000_000
FAILURES_BEFORE_REST = 4
REST_SECONDS = 60

_TOO_LONG = re.compile(r"context.{0,12}(?:length|size|window)|(?:prompt|input).{0,30}too long|max_model_len", re.I)
_NO_SUCH_MODEL = re.compile(
    r"\bmodel\b[^,;]{0,100}not (?:exist|found)|(?:invalid|not a valid|unknown|no such) model|model_not_found"
    r"|pinned to|supported (?:API )?model names",
    re.I,
)
_WRONG_KEY = re.compile(r"(?:incorrect|invalid|pass a valid) API key", re.I)
_ABOUT_THE_KEY = re.compile(r"\b(?:keys?|token|credentials?)\b|authenticat|authori[sz]", re.I)
_MODERATED = re.compile(r"flagged|moderation", re.I)
_REJECTIONS = (
    openai.BadRequestError, openai.PermissionDeniedError, openai.UnprocessableEntityError, openai.InternalServerError,
)  # fmt: skip
_THOUGHT_TOO_LONG = "output limit was reached"


class ServedModel:
    def __init__(self, name: str, endpoint: Endpoint, timeout: float) -> None:
        self.identity = f"{name} at {endpoint.name}"
        self._name = name
        self._endpoint = endpoint
        self._timeout = timeout
        self._rejected: frozenset[str] = frozenset()
        self._call = threading.local()
        self._breaker = CircuitBreaker(FAILURES_BEFORE_REST, REST_SECONDS)
        key = endpoint.key or "none"  # the client insists on one
        self._client = openai.OpenAI(
            base_url=str(endpoint.url.copy_with(query=None)),
            default_query=dict(endpoint.url.params),
            api_key=key,
            default_headers=None if endpoint.key_variable == OPENAI_KEY else _without_openai_account(key),
            timeout=openai.Timeout(timeout, connect=min(timeout, 10)),
            max_retries=RETRIES,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=not endpoint.loopback, event_hooks={"request": [self._keep_deadline]}
            ),
        )

    def complete(self, request: ChatRequest) -> ChatReply:
        if self._breaker.is_open(time.monotonic()):
            raise CheckError("model_unreachable", f"{self._endpoint.name} has stopped answering")
        try:
            body = self._negotiate(request)
        except (openai.APITimeoutError, httpx2.TimeoutException):
            raise self._down("model_timeout", f"gave no reply in {self._timeout:g} s (--model-timeout)") from None
        except (openai.APIConnectionError, httpx2.HTTPError):
            raise self._down("model_unreachable", "cannot be reached") from None
        except openai.APIStatusError as error:
            if _THOUGHT_TOO_LONG in _complaint(error):  # how OpenAI may report an empty, cut-off reply
                return ChatReply(text="", cut_off=True, tokens=request.prompt_tokens + request.max_tokens)
            raise self._explain(error) from None
        self._breaker.reset()
        if reply := parse_completion(body, request):
            return reply
        # LM Studio and gateways send their errors with status 200.
        said = self._quoted(body.decode(errors="replace"))
        raise CheckError("model_reply", f"the answer of {self._endpoint.name} is not a chat completion: {said}")

    def _negotiate(self, request: ChatRequest) -> bytes:
        """Ask, leaving out what the server rejects. That is remembered only if it turns out to be the cure."""
        rejected = self._rejected
        while True:
            fields = request_fields(request, rejected)
            try:
                body = self._post(request, fields)
            except _REJECTIONS as error:
                complaint = _complaint(error)
                # llama.cpp and its kin reject a feature with status 500, and OpenAI with 403.
                dropped = (features_to_drop if error.status_code in (400, 422) else features_named)(fields, complaint)
                other_cause = any(cause.search(complaint) for cause in (_TOO_LONG, _NO_SUCH_MODEL, _WRONG_KEY))
                if not dropped or other_cause or _THOUGHT_TOO_LONG in complaint:
                    raise
                rejected |= dropped
            else:
                self._rejected |= rejected
                return body

    def _post(self, request: ChatRequest, fields: dict[str, Any]) -> bytes:
        self._call.deadline = time.monotonic() + self._timeout
        messages: list[Any] = [message.model_dump() for message in request.messages]
        completions = self._client.chat.completions.with_streaming_response
        body = bytearray()
        with completions.create(model=self._name, messages=messages, extra_body=fields) as response:
            for chunk in response.iter_bytes():
                self._keep_deadline(response.http_request)
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise CheckError("model_reply", f"the model's reply is over {MAX_REPLY_BYTES:,} bytes")
        return bytes(body)

    def _keep_deadline(self, request: httpx2.Request) -> None:
        """The client's own timeout starts again with every retry, and with every byte of a trickle."""
        if time.monotonic() >= self._call.deadline:
            raise openai.APITimeoutError(request)

    def _down(self, code: str, problem: str) -> CheckError:
        self._breaker.record_failure(time.monotonic())
        return CheckError(code, f"{self._endpoint.name} {problem}")

    def _quoted(self, words: str) -> str:
        return one_line(self._endpoint.without_secrets(words), 200)

    def _explain(self, error: openai.APIStatusError) -> LongcheckError:
        status, server = error.status_code, self._endpoint.name
        complaint = _complaint(error)
        said = f"HTTP {status}: {self._quoted(complaint)}"
        if status == 403 and _MODERATED.search(complaint):
            return CheckError("model_refused", f"{server} refused this text ({said})")
        denied = status == 401 or (_ABOUT_THE_KEY if status == 403 else _WRONG_KEY).search(complaint)
        if denied and self._endpoint.key_variable:
            return InputError(f"{server} rejects the key in {self._endpoint.key_variable} ({said})")
        if denied:
            return InputError(f"{server} wants a key: set {OWN_KEY} ({said})")
        if status < 400 or status in (404, 405) or _NO_SUCH_MODEL.search(complaint):
            return InputError(f"{server} does not serve the model '{self._name}': see --model and --base-url ({said})")
        if status == 429 or status == 402:
            return self._down("model_rate_limit", f"takes no more requests ({said})")
        if status == 413 or _TOO_LONG.search(complaint):
            return CheckError(
                CONTEXT_OVERFLOW, f"the prompt is too long for the model: lower --context-tokens ({said})"
            )
        return CheckError("model_error", f"{server} failed ({said})")


def _complaint(error: openai.APIStatusError) -> str:
    """The server's own words, which the client's message has only when they come in OpenAI's shape."""
    body = error.body
    said = (body.get("message") or body.get("detail") or body) if isinstance(body, dict) else body
    # Further on, some servers quote the prompt, whose words must not be taken for theirs.
    return re.split(r"['\"]input['\"]:", str(said or error.message))[0]


def _without_openai_account(key: str) -> dict[str, Any]:
    """The client would send these to any server, straight from the environment."""
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    withheld = {"OpenAI-Organization", "OpenAI-Project", *(name for name in custom if name.lower() != "authorization")}
    return {**dict.fromkeys(withheld, openai.omit), "Authorization": f"Bearer {key}"}
