"""Finding URLs in text, and making a page's links absolute."""

import re
from collections.abc import Iterator
from urllib.parse import quote, urldefrag, urljoin, urlsplit

from longcheck.records import Span

_URL = re.compile(r"https?://[^\s<>\"“”‘’`|\[\]\u3000-\u303f\uff00-\uffef]+")


def is_web_url(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


def bare_urls(text: str, start: int, end: int) -> Iterator[Span]:
    """Find the URLs in a stretch of prose, less the sentence's own punctuation after them."""
    for found in _URL.finditer(text, start, end):
        url = found[0].rstrip(".,;:!?'*")
        if url.count(")") > url.count("("):
            url = ")".join(url.split(")")[: url.count("(") + 1]).rstrip(".,;:!?'*")
        yield found.start(), found.start() + len(url)


def outside_link(page_url: str, target: str) -> str | None:
    """The page that a link leads to, unless that is this page, or not a page. Only a file may link to a file."""
    try:
        url = urljoin(page_url, target.strip())
        if urldefrag(url).url == urldefrag(page_url).url:
            return None
        if url.startswith("file:") and page_url.startswith("file:"):
            return "file://" + quote(urlsplit(url).path, safe="/%:" if ":" in url[5:11] else "/%")
    except ValueError:
        return None
    return url if is_web_url(url) else None
