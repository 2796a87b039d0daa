"""Where a served model is, and which key may go there."""

import ipaddress
import os
from dataclasses import dataclass, field
from typing import Self

import httpx

from longcheck.errors import InputError
from longcheck.settings import Settings

OWN_KEY = "LONGCHECK_API_KEY"
OPENAI_KEY = "OPENAI_API_KEY"
SERVICE_KEYS = {"https://api.openai.com": OPENAI_KEY, "https://api.deepseek.com": "DEEPSEEK_API_KEY"}


@dataclass(frozen=True)
class Endpoint:
    url: httpx.URL = field(repr=False)
    key_variable: str | None
    """The environment variable whose key is sent, if any."""

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """There is no default server, and a service's own key goes to that service alone."""
        paired = os.environ.get("OPENAI_BASE_URL", "")
        if not (given := settings.base_url or paired):
            raise InputError(
                f"--model {settings.model} needs --base-url, such as http://localhost:11434/v1 or "
                "https://api.openai.com/v1; or write hf:NAME to run a model in process"
            )
        url = _parse(given)
        meant_for_it = OPENAI_KEY if given.rstrip("/") == paired.rstrip("/") else SERVICE_KEYS.get(_origin(url))
        endpoint = cls(url, next((name for name in (OWN_KEY, meant_for_it) if name and os.environ.get(name)), None))
        if not (endpoint.key.isascii() and endpoint.key.isprintable()):
            raise InputError(f"{endpoint.key_variable} holds characters that no key has")
        return endpoint

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip() if self.key_variable else ""

    @property
    def name(self) -> str:
        """The address without a password or query, fit to be shown."""
        return _origin(self.url) + self.url.path.rstrip("/")

    @property
    def loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.url.host).is_loopback
        except ValueError:
            return self.url.host == "localhost"

    def without_secrets(self, text: str) -> str:
        """Servers quote the key that they reject."""
        for secret in filter(None, (self.key, self.url.password, *self.url.params.values())):
            text = text.replace(secret, "***")
        return text


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _parse(address: str) -> httpx.URL:
    fault = InputError("--base-url must be an http:// or https:// address, such as http://localhost:11434/v1")
    try:
        url = httpx.URL(address.strip())
    except httpx.InvalidURL:
        raise fault from None
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise fault
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/")
