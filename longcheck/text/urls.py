"""Reading a URL, without opening it."""

from urllib.parse import urlsplit


def is_web_url(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def without_password(url: str) -> str:
    scheme, slashes, rest = url.partition("://")
    authority, slash, path = rest.partition("/")
    return scheme + slashes + authority.rpartition("@")[2] + slash + path


def host_of(url: str) -> str:
    """The host in lower case, or "" if the URL has none."""
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def ascii_host_of(url: str) -> str:
    """The host as DNS knows it, so that two spellings of one site compare equal."""
    try:
        return host_of(url).rstrip(".").encode("idna").decode()
    except ValueError:
        return ""
