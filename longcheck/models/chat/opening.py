"""From settings to a chat model."""

from collections.abc import Callable

from longcheck.cache import Cache
from longcheck.errors import InputError
from longcheck.models.chat.conversation import Chat
from longcheck.models.chat.endpoint import Endpoint
from longcheck.settings import Settings

IN_PROCESS = "hf:"


def open_chat(settings: Settings, cache: Cache, notify: Callable[[str], None] = lambda _: None) -> Chat:
    """Open `settings.model`. Nothing is loaded or contacted until a reply is wanted that the cache lacks."""
    if not settings.model:
        raise InputError("this needs an LLM: name one with --model")
    if settings.model.startswith(IN_PROCESS):
        from longcheck.models.chat.in_process import InProcessModel

        local = InProcessModel(settings.model.removeprefix(IN_PROCESS), settings, notify)
        return Chat(local, cache, max_tokens_total=settings.max_tokens_total)
    endpoint = Endpoint.of(settings)
    from longcheck.models.chat.served import ServedModel

    served = ServedModel(settings.model, endpoint, min(settings.model_timeout, settings.time_limit or float("inf")))
    return Chat(
        served,
        cache,
        remote=not endpoint.loopback,
        concurrency=settings.concurrency,
        max_tokens_total=settings.max_tokens_total,
    )


def wants_short_replies(settings: Settings) -> bool:
    """Whether confidence is read from token probabilities. Only in process are they sure to be there."""
    if settings.confidence == "auto":
        return (settings.model or "").startswith(IN_PROCESS)
    return settings.confidence == "probability"
