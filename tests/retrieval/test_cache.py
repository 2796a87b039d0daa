import os
import subprocess
import sys
import time

import pytest

from longcheck.cache import Cache
from longcheck.cli import main

DAY = 86_400


def test_values_outlive_the_object_and_kinds_stay_apart(tmp_path):
    Cache(tmp_path).put("page", "key'); drop table answers; --", "灯塔 \ud83d")
    assert Cache(tmp_path).get("page", "key'); drop table answers; --") == "灯塔 \ud83d"
    assert Cache(tmp_path).get("search", "key'); drop table answers; --") is None


def test_a_disabled_cache_neither_reads_nor_writes(tmp_path):
    Cache(tmp_path / "new", enabled=False).put("page", "a", "1")
    Cache(tmp_path).put("page", "a", "1")
    assert not (tmp_path / "new").exists()
    assert Cache(tmp_path, enabled=False).get("page", "a") is None


def test_entries_expire_except_offline(tmp_path, monkeypatch):
    cache = Cache(tmp_path)
    cache.put("search", "a", "1")
    cache.put("reply", "a", "2")
    later = time.time() + 8 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert (cache.get("search", "a"), cache.get("reply", "a")) == (None, "2")
    assert Cache(tmp_path, offline=True).get("search", "a") == "1"


def test_the_oldest_make_room(tmp_path):
    cache = Cache(tmp_path, max_bytes=200_000)
    for number in range(40):
        cache.put("page", str(number), os.urandom(20_000).hex())
    assert cache.path.stat().st_size <= 200_000
    assert cache.get("page", "0") is None
    assert cache.get("page", "38")
    assert cache.get("page", "39")


def test_processes_write_at_once_and_a_kill_loses_nothing(tmp_path):
    script = (
        "import os, pathlib, sys; from longcheck.cache import Cache; cache = Cache(pathlib.Path('.'))\n"
        "for n in range(60): cache.put('page', sys.argv[1] + str(n), str(n))\n"
        "os._exit(bool(cache.problem))"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert Cache(tmp_path).contents()["page"][0] == 180


def test_a_damaged_file_is_replaced(tmp_path):
    cache = Cache(tmp_path)
    cache.path.write_text("not a database, " * 100)
    assert cache.get("page", "a") is None
    assert "damaged" in cache.problem
    cache.put("page", "a", "1")
    assert cache.get("page", "a") == "1"


def test_an_unusable_folder_costs_a_warning_and_nothing_else(tmp_path, web, retriever):
    (tmp_path / "file").touch()
    (tmp_path / "own.txt").write_text("The lighthouse is white.")
    web.page("/a", "The lighthouse was built in 1871.")
    opened = retriever(**web.settings, sources="own.txt", cache_dir=tmp_path / "file" / "cache")
    assert len(opened.search(["lighthouse"], 5)[0]) == 2
    assert [warning.split(" in ")[0] for warning in opened.warnings] == [
        "cannot keep the index of the sources",
        "cannot use the cache",
    ]


@pytest.mark.parametrize(("action", "counts"), [([], ["1", "2", "0", "1"]), (["clear"], ["0"] * 4)])
def test_the_command_shows_and_clears(tmp_path, web, retriever, capsys, action, counts):
    (tmp_path / "own.txt").write_text("The lighthouse is white.")
    web.page("/a", "The lighthouse was built in 1871.")
    retriever(**web.settings, sources="own.txt").search(["lighthouse"], 5)
    (tmp_path / "cache" / "model.bin").touch()
    assert main(["cache", *action]) == 0
    folder, *rows = capsys.readouterr().out.splitlines()
    assert folder == str(tmp_path / "cache")
    assert [row.split()[1] for row in rows] == counts
    assert (tmp_path / "cache" / "model.bin").exists()
