"""`index-format-1` is the index of one page, as release 0.2.0 stored it."""

import shutil
from pathlib import Path

from longcheck.cache import Cache
from longcheck.retrieval import sources
from longcheck.retrieval.web.addresses import Sites
from longcheck.retrieval.web.transfer import HttpResponse
from longcheck.settings import Settings

URL = "http://127.0.0.1/notes"
BUILT = "The lighthouse was built in 1871."


def test_a_released_index_is_made_anew_from_its_sources_once(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("index-format-1"), tmp_path / "cache" / "indexes")
    read, parse = [], sources.page_from_bytes
    monkeypatch.setattr(sources, "page_from_bytes", lambda body, **how: read.append(body) or parse(body, **how))
    downloads = {URL: HttpResponse(URL, "text/plain", BUILT.encode())}
    for _ in range(2):
        found = sources.Sources(Settings(sources=[URL]), downloads, Sites(), Cache(tmp_path / "cache"))
        assert [passage.text for passage in found.index.find("lighthouses", 5)] == [BUILT]
        assert (len(read), found.warnings) == (1, ())
