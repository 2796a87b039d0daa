"""Finding URLs in text, and making a page's links absolute."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote, urldefrag, urljoin, urlsplit

from longcheck.records import Span
from longcheck.text.urls import is_web_url

_URL = re.compile(r"https?://[^\s<>\"“”‘’`|\[\]\u3000-\u303f\uff00-\uffef]+")


def bare_urls(text: str, start: int, end: int) -> Iterator[Span]:
    """Find the URLs in a stretch of prose, less the sentence's own punctuation after them."""
    for found in _URL.finditer(text, start, end):
        url = found[0].rstrip(".,;:!?'*")
        if url.count(")") > url.count("("):
            url = ")".join(url.split(")")[: url.count("(") + 1]).rstrip(".,;:!?'*")
        yield found.start(), found.start() + len(url)


def outside_link(page_url: str, target: str) -> str | None:
    """The page that a link leads to, unless that is this page, or not a page. Only a file may link to a file."""
    target, is_file = target.strip(), page_url.startswith("file:")
    try:
        url = urljoin("https:" if target.startswith("//") and not is_web_url(page_url) else page_url, target)
        if is_file and url.startswith("file:") and not target.startswith("/"):
            # Spelled as Path.as_uri spells it, so that it equals the other file's own address.
            drive, path = re.findall(r"(?s)^(/[A-Za-z]:)?(.*)", unquote(urlsplit(url).path))[0]
            url = f"file://{drive}{quote(path)}"
        elif not is_web_url(url):
            return None
        return None if urldefrag(url).url == urldefrag(page_url).url else url
    except ValueError:
        return None
