"""Who may call the server. Any web page can make a browser send requests to loopback, so even there we check."""

import hmac
import ipaddress
import re
from dataclasses import dataclass

from fastapi import HTTPException, Request

from longcheck.errors import InputError

TOKEN_VARIABLE = "LONGCHECK_SERVE_TOKEN"
_SHORTEST_TOKEN = 16
_HOST_HEADER = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?")


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    """The address listened on."""
    names: tuple[str, ...] = ()
    """Further host names under which the server is reached."""
    token: str | None = None

    def __post_init__(self) -> None:
        if self.token is not None and not re.fullmatch(rf"[!-~]{{{_SHORTEST_TOKEN},}}", self.token):
            raise InputError(f"{TOKEN_VARIABLE} must be at least {_SHORTEST_TOKEN} ASCII characters, with no spaces")
        for name in self.names:
            if not re.fullmatch(r"[\w.-]+", name):
                raise InputError(f"--allow-host takes a bare host name, with no scheme or port: {name}")
        exposed = [name for name in (self.host, *self.names) if not _is_loopback(name)]
        if exposed and self.token is None:
            raise InputError(f"others could reach the server as '{exposed[0]}': set {TOKEN_VARIABLE} to a long secret")

    async def check_caller(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        found = _HOST_HEADER.fullmatch(host)
        if not found or not self._answers_to(found["address"] or found["name"]):
            raise HTTPException(400, "this server does not answer to that host name: see --allow-host")
        origin = request.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "requests from other sites are refused")

    async def check_token(self, request: Request) -> None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if self.token and not (scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), self.token.encode())):
            raise HTTPException(401, "the access token is missing or wrong", {"WWW-Authenticate": "Bearer"})

    def _answers_to(self, name: str) -> bool:
        # An attacker's DNS can point a name at this machine, but cannot stand behind a bare address.
        by_address = not _is_loopback(self.host) and _address(name) is not None
        return by_address or _is_loopback(name) or name in map(str.lower, (self.host, *self.names))


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
