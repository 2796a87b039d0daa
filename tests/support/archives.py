"""Building a Kiwix archive."""

import html

from libzim.writer import Creator, Hint, Item, StringProvider


class _Article(Item):
    def __init__(self, title, text):
        super().__init__()
        body = "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines() if line.strip())
        self._markup = f"<html><head><title>{html.escape(title)}</title></head><body>{body}</body></html>"
        self._title = title

    def get_path(self):
        return self._title.replace(" ", "_")

    def get_title(self):
        return self._title

    def get_mimetype(self):
        return "text/html"

    def get_contentprovider(self):
        return StringProvider(self._markup)

    def get_hints(self):
        return {Hint.FRONT_ARTICLE: True}


def write_archive(path, articles, *, indexed=True, **metadata):
    """`articles` maps titles to plain text."""
    with Creator(path).config_indexing(indexed, "eng").config_nbworkers(1) as creator:
        for name, value in {"Language": "eng", "Date": "2025-06-01", **metadata}.items():
            creator.add_metadata(name, value)
        for title, text in articles.items():
            creator.add_item(_Article(title, text))
    return path
