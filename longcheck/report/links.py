"""Links to sources. A URL comes from a document or a page, so only known schemes ever become live."""

import re
from urllib.parse import SplitResult, quote, unquote, urlsplit

# Browsers match a text fragment within one block, so a long passage is named by its two ends.
_WORDS_AT_EACH_END = 4
_URL_CHARACTERS = "%/:?#[]@!$&'*+,;=~"


def live_url(url: str | None, *, local_files: bool = True) -> str | None:
    """The URL as it may stand in a link, or None if it must stay text."""
    parts = _split(url or "")
    if parts is None:
        return None
    on_web = parts.scheme in ("http", "https") and parts.hostname
    # A file URI with a host, or with a path that starts with two slashes, makes Windows sign in to a network share.
    on_disk = parts.scheme == "file" and not parts.netloc and re.match(r"/[^/\\]", unquote(parts.path))
    return (
        quote(parts.geturl(), safe=_URL_CHARACTERS, errors="replace") if on_web or (on_disk and local_files) else None
    )


def passage_url(url: str | None, passage: str = "", *, local_files: bool = True) -> str | None:
    """A link that opens the page at the passage, by a text fragment."""
    live = live_url(url, local_files=local_files)
    words = passage.split()
    if live is None or not words:
        return live
    long = len(words) > 2 * _WORDS_AT_EACH_END + 2
    ends = [words[:_WORDS_AT_EACH_END], words[-_WORDS_AT_EACH_END:]] if long else [words]
    directive = ",".join(quote(" ".join(end), safe="", errors="replace").replace("-", "%2D") for end in ends)
    page, _, anchor = live.partition("#")
    return f"{page}#{anchor.partition(':~:')[0]}:~:text={directive}"


def site_of(url: str | None) -> str:
    """Where a source lives, in a few characters: its host, or its file's name."""
    parts = _split(url or "")
    if parts and parts.scheme in ("http", "https") and parts.hostname:
        return parts.hostname.removeprefix("www.")
    if parts and parts.scheme in ("file", "zim"):
        return unquote(parts.path).rpartition("/")[2]
    return re.sub(r"^context:(?=\d+$)", "context ", url or "")


def _split(url: str) -> SplitResult | None:
    try:
        # Browsers read a backslash as a slash, so the host shown must be found the same way.
        return urlsplit(url.strip().replace("\\", "/"))
    except ValueError:
        return None
