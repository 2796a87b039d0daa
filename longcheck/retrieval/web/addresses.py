"""Which addresses and sites may be reached."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from longcheck.errors import InputError
from longcheck.text.urls import ascii_host_of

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


class Sites:
    """--include-domain and --exclude-domain. A domain stands for its subdomains too."""

    def __init__(self, included: Iterable[str] = (), excluded: Iterable[str] = ()) -> None:
        self.included = tuple(sorted({_domain(name) for name in included}))
        self.excluded = tuple(sorted({_domain(name) for name in excluded}))

    def allow(self, url: str) -> bool:
        host = f".{ascii_host_of(url)}"
        wanted = not self.included or host.endswith(tuple(f".{domain}" for domain in self.included))
        return wanted and not host.endswith(tuple(f".{domain}" for domain in self.excluded))


def _domain(typed: str) -> str:
    """People type example.org, www.example.org, *.example.org, .gov or a whole address."""
    host = ascii_host_of(typed if "://" in typed else "//" + typed.lstrip("*."))
    if not host or any(character in host for character in " *"):
        raise InputError(f"'{typed}' is not a domain, such as example.org")
    return host.removeprefix("www.")
