"""One HTTP request, bounded in time, size and redirects, and kept from private addresses."""

import asyncio
import socket
import ssl
import time
import zlib
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from importlib.metadata import version

import httpx
from socksio import SOCKSError
from w3lib.html import get_meta_refresh

from longcheck.errors import CheckError
from longcheck.retrieval.web import limits, wikimedia
from longcheck.retrieval.web.addresses import Sites
from longcheck.retrieval.web.rate_limiter import TransferError
from longcheck.retrieval.web.routes import proxy_for, public_targets
from longcheck.text.urls import without_password

_REFUSALS = (401, 402, 403, 432, 433)  # the last two are Tavily's for a spent plan
_HEAD_BYTES = 16_000


class StatusError(CheckError):
    """A status that another attempt would meet again."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.body = b""
        """Only if it is JSON, in which services explain themselves."""


@dataclass(frozen=True)
class HttpRequest:
    url: str
    params: Mapping[str, str | int] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """They may hold a key, so they follow no redirect to another server."""
    json: Mapping[str, object] | None = None
    """With a body, the request is a POST."""
    patience: float = 1
    """How many times the usual time it may take."""


@dataclass(frozen=True)
class HttpResponse:
    url: str
    """Where the redirects ended."""
    media_type: str
    body: bytes


@dataclass(frozen=True)
class UrlPolicy:
    """Where a request and its redirects may go."""

    private: bool = False
    typed: bool = False
    """The user typed this URL, so its own host may be private."""
    sites: Sites = field(default_factory=Sites)
    permit: Callable[[str], Awaitable[None]] | None = None
    """Asked before each hop. It refuses by raising a CheckError."""


def _user_agent(url: httpx.URL) -> str:
    contact = wikimedia.contact() if wikimedia.SITES.allow(str(url)) else ""
    return f"longcheck/{version('longcheck')} (fact checker{'; ' + contact if contact else ''})"


async def transfer(request: HttpRequest, policy: UrlPolicy, *, large: bool = False) -> HttpResponse:
    """Raises a CheckError whose message names neither the URL nor a header, since either may hold a secret."""
    seconds = limits.GIVEN_URL_SECONDS if large else limits.REQUEST_SECONDS
    try:
        async with asyncio.timeout(seconds * request.patience):
            return await _follow(request, policy, limits.GIVEN_URL_BYTES if large else limits.BODY_BYTES)
    except (TimeoutError, httpx.TimeoutException):
        raise TransferError("timeout", "it did not answer in time") from None
    except (httpx.InvalidURL, httpx.LocalProtocolError, ValueError):
        raise CheckError("bad_url", "the address is not valid") from None
    except socket.gaierror:
        raise TransferError("unreachable", "its host name could not be found") from None
    except (httpx.HTTPError, SOCKSError, OSError) as error:
        raise _connection_fault(error) from None


async def _follow(request: HttpRequest, policy: UrlPolicy, max_bytes: int) -> HttpResponse:
    first = url = httpx.URL(request.url)
    if request.params:
        url = url.copy_merge_params(dict(request.params))
    for _ in range(limits.REDIRECTS + 1):
        if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 1) < 2**16:
            raise CheckError("bad_url", "it is not a web address")
        if not policy.sites.allow(str(url)):
            raise CheckError("excluded", "its site is ruled out by --include-domain or --exclude-domain")
        guarded = not (policy.private or (policy.typed and url.host == first.host))
        targets = await public_targets(url, proxied=bool(proxy_for(url))) if guarded else [url]
        if policy.permit:
            await policy.permit(str(url))
        same_server = (url.host, url.port) == (first.host, first.port) and url.scheme in (first.scheme, "https")
        outcome = await _ask(url, targets, request if same_server else HttpRequest(request.url), max_bytes)
        if isinstance(outcome, HttpResponse):
            return outcome
        url = outcome
    raise TransferError("redirect_loop", "it redirects without end")


async def _ask(
    url: httpx.URL, targets: list[httpx.URL], request: HttpRequest, max_bytes: int
) -> HttpResponse | httpx.URL:
    """One hop: the reply, or where it redirects to."""
    proxy = proxy_for(url)
    headers = {
        "Host": url.netloc.decode(),
        "User-Agent": _user_agent(url),
        "Accept-Encoding": "gzip",
        **request.headers,
    }
    transport = httpx.AsyncHTTPTransport(verify=_certificates(), proxy=proxy, http2=True)
    silence = limits.SILENT_SECONDS * request.patience
    async with httpx.AsyncClient(transport=transport, trust_env=False) as client:

        async def send(target: httpx.URL, connect_seconds: float) -> httpx.Response:
            built = client.build_request(
                "GET" if request.json is None else "POST",
                target,
                headers=headers,
                json=request.json,
                timeout=httpx.Timeout(silence, connect=connect_seconds),
                extensions={} if proxy else {"sni_hostname": url.raw_host.decode()},
            )
            return await client.send(built, stream=True)

        for target in targets[:-1]:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await _read(url, await send(target, limits.CONNECT_SECONDS), max_bytes)
        return await _read(url, await send(targets[-1], silence), max_bytes)


async def _read(url: httpx.URL, response: httpx.Response, max_bytes: int) -> HttpResponse | httpx.URL:
    if response.has_redirect_location:
        return url.join(response.headers["location"])
    if response.status_code not in (200, 203):
        raise await _status_fault(url, response)
    media_type, body = response.headers.get("content-type", ""), await _body(response, max_bytes)
    if "html" in media_type.lower() and (target := _refresh_target(url, body)):
        return target
    return HttpResponse(without_password(str(url.copy_with(fragment=None))), media_type, body)


async def _status_fault(url: httpx.URL, response: httpx.Response) -> CheckError:
    status = response.status_code
    lacks_contact = status in (403, 429) and wikimedia.SITES.allow(str(url)) and not wikimedia.contact()
    server = wikimedia.NO_CONTACT if lacks_contact else "it"
    message = f"{server} answered HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status in (202, 408, 429) or status >= 500:
        code = "rate_limited" if status == 429 else "server_error"
        return TransferError(code, message, pause=_retry_after(response.headers.get("retry-after", "")))
    fault = StatusError("blocked" if status in _REFUSALS else "http_error", message)
    if "json" in response.headers.get("content-type", ""):
        with suppress(TransferError):
            fault.body = await _body(response, _HEAD_BYTES)
    return fault


def _refresh_target(url: httpx.URL, body: bytes) -> httpx.URL | None:
    """Where a meta refresh leads at once. One that only reloads the page leads nowhere."""
    seconds, address = get_meta_refresh(body[:_HEAD_BYTES].decode(errors="replace"), str(url))
    if address is None or seconds is None or seconds > limits.REFRESH_SECONDS:
        return None
    target = url.join(address)
    return None if target.copy_with(fragment=None) == url.copy_with(fragment=None) else target


async def _body(response: httpx.Response, max_bytes: int) -> bytes:
    # httpx would inflate each chunk whole, and a small one can hold a thousand times its size.
    packed = response.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    body = bytearray()
    try:
        async for chunk in response.aiter_raw():
            body += inflater.decompress(chunk, max_bytes + 1 - len(body)) if packed else chunk
            if max(len(body), response.num_bytes_downloaded) > max_bytes:
                raise TransferError("too_large", f"it is larger than {max_bytes / 1e6:g} MB")
    except zlib.error:
        raise TransferError("bad_reply", "its compressed body is damaged") from None
    if packed and not inflater.eof:
        raise TransferError("bad_reply", "its compressed body is cut short")
    return bytes(body)


def _retry_after(header: str) -> float:
    """The pause asked for, in seconds. The header holds seconds or a date."""
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(header)
        return max(0.0, mktime_tz(date) - time.time() if date else float(header))
    return 0.0


def _connection_fault(error: BaseException) -> CheckError:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return CheckError("certificate", f"its certificate is not trusted ({cause.verify_message})")
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpx.ConnectError | httpx.ProxyError | SOCKSError):
        return TransferError("unreachable", "no connection could be made")
    return TransferError("connection_lost", "the connection broke")


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
