"""`index-format-1` is the index of one page, as release 0.2.0 stored it."""

import shutil
from pathlib import Path

import pytest

from longcheck.cache import Cache
from longcheck.retrieval import index_store, sources
from longcheck.retrieval.web.addresses import Sites
from longcheck.retrieval.web.transfer import HttpResponse

URL = "http://127.0.0.1/notes"
BUILT = "The lighthouse was built in 1871."


@pytest.mark.parametrize(("number", "pages_read", "folders"), [(1, 0, 1), (2, 1, 2)])
def test_a_released_index_is_used_under_its_own_format_alone(tmp_path, monkeypatch, number, pages_read, folders):
    shutil.copytree(Path(__file__).with_name("index-format-1"), tmp_path / "cache" / "indexes")
    read, parse = [], sources.page_from_bytes
    monkeypatch.setattr(sources, "page_from_bytes", lambda body, **how: read.append(body) or parse(body, **how))
    monkeypatch.setattr(index_store, "FORMAT", number)
    downloads = {URL: HttpResponse(URL, "text/plain", BUILT.encode())}
    found = sources.Sources([URL], downloads, Sites(), Cache(tmp_path / "cache"))
    assert [passage.text for passage in found.index.find("lighthouses", 5)] == [BUILT]
    assert (len(read), found.warnings) == (pages_read, ())
    assert len(index_store.IndexStore(tmp_path / "cache").sizes()) == folders
