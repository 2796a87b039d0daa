"""Which addresses and sites may be reached."""

from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from longcheck.errors import InputError

_NAT64 = ip_network("64:ff9b::/96")
# Ranges that some Python versions call global, though no public site lives there.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")))
_GLOBAL_UNICAST = ip_network("2000::/3")


def is_public(address: str) -> bool:
    """Whether an IP address lies on the open internet. An IPv4 address wrapped in IPv6 is judged as itself."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip.ipv4_mapped or ip in _NAT64:
            ip = IPv4Address(ip.packed[-4:])
        elif ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _SPECIAL)


def is_web_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def without_password(url: str) -> str:
    scheme, slashes, rest = url.partition("://")
    authority, slash, path = rest.partition("/")
    return scheme + slashes + authority.rpartition("@")[2] + slash + path


def host_of(url: str) -> str:
    """The host in lower-case ASCII, or "" if the URL has none."""
    with suppress(ValueError):
        return (urlsplit(url).hostname or "").rstrip(".").encode("idna").decode()
    return ""


class Sites:
    """--include-domain and --exclude-domain. A domain stands for its subdomains too."""

    def __init__(self, included: Iterable[str] = (), excluded: Iterable[str] = ()) -> None:
        self.included = tuple(sorted({_domain(name) for name in included}))
        self.excluded = tuple(sorted({_domain(name) for name in excluded}))

    def allow(self, url: str) -> bool:
        host = f".{host_of(url)}"
        wanted = not self.included or host.endswith(tuple(f".{domain}" for domain in self.included))
        return wanted and not host.endswith(tuple(f".{domain}" for domain in self.excluded))


def _domain(typed: str) -> str:
    """People type example.org, www.example.org, *.example.org, .gov or a whole address."""
    host = host_of(typed if "://" in typed else "//" + typed.lstrip("*."))
    if not host or any(character in host for character in " *"):
        raise InputError(f"'{typed}' is not a domain, such as example.org")
    return host.removeprefix("www.")
