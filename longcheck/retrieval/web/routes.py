"""How a URL is reached: through the user's proxy, or at addresses that were checked."""

import socket
from itertools import chain, zip_longest
from urllib.request import getproxies, proxy_bypass

import httpx

from longcheck.errors import CheckError
from longcheck.retrieval.web.addresses import is_public
from longcheck.retrieval.web.background import in_thread

_LOCAL_NAMES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")
_PROXY_SCHEMES = {"http": "http", "https": "https", "socks": "socks5", "socks5": "socks5", "socks5h": "socks5"}


def proxy_for(url: httpx.URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or url.host in ("localhost", "127.0.0.1", "::1") or proxy_bypass(url.host):
        return None
    scheme, _, address = proxy.rpartition("://")
    if not (known := _PROXY_SCHEMES.get(scheme.lower() or "http")):
        raise CheckError("proxy", "only an HTTP or SOCKS5 proxy can be used")
    return f"{known}://{address}"


async def public_targets(url: httpx.URL, *, proxied: bool) -> list[httpx.URL]:
    """What to connect to, in order. Raises CheckError if the URL leads to a private address."""
    host = url.raw_host.decode()
    if proxied:
        # The proxy looks names up. Here they may not resolve, or only to addresses that the proxy made up.
        name = host.rstrip(".")
        try:
            _refuse_private(_addresses(name, socket.AI_NUMERICHOST))
        except socket.gaierror:
            if "." not in name or name.endswith(_LOCAL_NAMES):
                raise _private() from None
        return [url]
    addresses = await in_thread(lambda: _addresses(host))
    _refuse_private(addresses)
    # The very address that was checked: a second look-up could be given another answer.
    return [url.copy_with(host=address) for address in _families_in_turn(addresses)]


def _addresses(host: str, flags: int = 0) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM, flags=flags)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def _refuse_private(addresses: list[str]) -> None:
    if not addresses or not all(map(is_public, addresses)):
        raise _private()


def _private() -> CheckError:
    return CheckError("private_address", "it leads to a private address, which needs --allow-private")


def _families_in_turn(addresses: list[str]) -> list[str]:
    """Where IPv6 is broken, all of its addresses are."""
    first = [each for each in addresses if (":" in each) == (":" in addresses[0])]
    others = [each for each in addresses if each not in first]
    return [each for each in chain.from_iterable(zip_longest(first, others)) if each]
