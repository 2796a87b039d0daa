import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.batches import report_of
from support.office import SCAN, pdf, placed

from longcheck.errors import InputError
from longcheck.records import Paragraph, ParsedPage
from longcheck.retrieval import index, index_store, sources
from longcheck.retrieval.index import PassageIndex
from longcheck.retrieval.source_files import source_files

BUILT = "The lighthouse was built in 1871."


def write(name, text=BUILT):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, (1e9, 1e9))
    return path


def texts(retriever, query="lighthouse"):
    return sorted(passage.text for passage in retriever.search([query], 10)[0])


def page(url, *paragraphs):
    return ParsedPage(url=url, paragraphs=tuple(Paragraph(text=text) for text in paragraphs))


@pytest.fixture
def files_read(monkeypatch):
    names, read_pages = [], sources.read_pages
    monkeypatch.setattr(sources, "read_pages", lambda path: names.append(path.name) or read_pages(path))
    return names


def test_a_folder_stands_for_its_documents_each_once():
    for name in ("b.md", "deep/A.TXT", "photo.png", ".git/notes.txt", "._b.md", "~$draft.docx", "__MACOSX/b.md"):
        write(f"notes/{name}")
    Path("notes/deep/again").symlink_to(Path("notes").resolve())
    found = source_files(["notes", "./notes/b.md", "https://example.org/a"])
    assert [path.as_posix() for path in found] == ["notes/b.md", "notes/deep/A.TXT"]


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("missing.txt", "missing.txt: no such file"),
        ("x" * 300, "cannot read the source"),
        ("pictures", "holds no source"),
        ("empty.txt", "no text"),
        ("broken.jsonl", "broken.jsonl"),
    ],
)
def test_a_source_that_cannot_be_read_is_named(retriever, source, problem):
    write("pictures/photo.png")
    write("empty.txt", "\n")
    write("broken.jsonl", json.dumps({"text": BUILT}) + "\n{oops\n")
    with pytest.raises(InputError, match=problem):
        retriever(sources=source)


def test_only_changed_files_are_read_again(retriever, files_read):
    for name in "abc":
        write(f"notes/{name}.txt", f"The lighthouse has lamp {name}.")
    assert texts(retriever(sources="notes")) == texts(retriever(sources="notes"))
    write("notes/a.txt", "The lighthouse has lamp z.")  # the same size and modification time
    Path("notes/b.txt").unlink()
    Path("notes/c.txt").touch()
    assert texts(retriever(sources="notes")) == ["The lighthouse has lamp c.", "The lighthouse has lamp z."]
    write("notes/b.txt", "The lighthouse has lamp b.")
    assert len(texts(retriever(sources="notes"))) == 3
    assert files_read == ["a.txt", "b.txt", "c.txt", "a.txt", "b.txt"]


def test_a_failed_update_leaves_the_index_as_it_was(retriever, files_read):
    given = [write("a.txt"), write("b.jsonl", json.dumps({"text": "A wall."}))]
    retriever(sources=given)
    write("b.jsonl", json.dumps({"text": "The lighthouse fell."}) + "\n{oops\n")
    for _ in range(2):
        with pytest.raises(InputError):
            retriever(sources=given)
    write("b.jsonl", json.dumps({"text": "A wall."}))
    assert (texts(retriever(sources=given)), files_read.count("a.txt")) == (["A wall.", BUILT], 1)


def test_what_a_folder_holds_and_is_not_read_is_named_in_one_warning_on_every_run(retriever):
    write("notes/a.txt")
    for name, text in (("photo.png", "x"), ("empty.md", ""), ("broken.pdf", "%PDF-1.4"), ("bad.json", '{"a": ')):
        write(f"notes/{name}", text)
    Path("notes/gone.md").symlink_to("nowhere")
    Path("notes/scan.pdf").write_bytes(pdf(placed("The pier is long.", 700), SCAN))
    for _ in range(2):
        found = retriever(sources="notes")
        (warning,) = found.warnings
        assert texts(found) == [BUILT, "The pier is long."]
        for told in ("photo.png (another format)", "empty.md (it holds no text)", "gone.md (a broken link)"):
            assert told in warning
        assert re.search(r"bad.json .it is not valid JSON.*broken.pdf .the PDF is damaged.*scan.pdf .*: 2", warning)
    with pytest.raises(InputError, match="damaged"):
        retriever(sources=["notes", "notes/broken.pdf"])


def test_ignored_files_dependencies_and_reports_are_no_sources():
    kept = ["repo/docs/a.md", "repo/docs/keep.log.md", "repo/docs/vendor/terms.md"]
    others = "build/b.md old.log.md sub/secret.md node_modules/x/README.md env/pyvenv.cfg env/c.md package-lock.json"
    for name in [*kept, "repo/.git/HEAD", *(f"repo/docs/{name}" for name in others.split())]:
        write(name)
    write("repo/.gitignore", "build/\n*.log.md\n")
    write("repo/docs/.gitignore", "!keep.log.md\n")
    write("repo/docs/sub/.gitignore", "/secret.md\n")
    write("repo/docs/report.json", report_of("s1").model_dump_json(indent=1))
    assert [path.as_posix() for path in source_files(["repo/docs"])] == kept
    assert [path.name for path in source_files(["repo/docs/build"])] == ["b.md"]


@pytest.mark.parametrize("pattern", ["*.store", "*.term", "*.idx", "*.fast"])
def test_an_index_that_is_damaged_in_place_is_built_again(retriever, tmp_path, pattern):
    write("a.txt")
    retriever(sources="a.txt")
    file = next((tmp_path / "cache").rglob(pattern))
    data = file.read_bytes()
    file.write_bytes(b"\xff" * (len(data) // 2) + data[len(data) // 2 :])
    assert texts(retriever(sources="a.txt")) == [BUILT]


def test_no_cache_neither_reads_nor_writes_an_index(retriever, files_read, tmp_path):
    write("a.txt")
    retriever(sources="a.txt", cache=False)
    assert not (tmp_path / "cache").exists()
    retriever(sources="a.txt")
    assert (texts(retriever(sources="a.txt", cache=False)), len(files_read)) == ([BUILT], 3)


def test_the_fingerprint_follows_the_content(factory):
    path = write("a.txt")
    first = factory(sources="a.txt").fingerprint()
    path.touch()
    assert factory(sources=path.resolve(), cache=False).fingerprint() == first
    write("a.txt", BUILT.replace("1871", "1872"))
    assert factory(sources="a.txt").fingerprint() != first


@pytest.mark.parametrize("pattern", ["meta.json", "*.store", "*.term", "notes.json"])
def test_a_damaged_index_is_built_again(retriever, tmp_path, pattern):
    write("a.txt")
    retriever(sources="a.txt")
    next((tmp_path / "cache").rglob(pattern)).write_text("damaged")
    assert texts(retriever(sources="a.txt")) == [BUILT]


def test_a_run_keeps_its_snapshot_whatever_happens_to_the_folder(retriever, tmp_path):
    write("a.txt")
    retriever(sources="a.txt")
    earlier = retriever(sources="a.txt")
    write("a.txt", "The lighthouse fell.")
    assert texts(retriever(sources="a.txt")) == ["The lighthouse fell."]
    shutil.rmtree(tmp_path / "cache")
    assert texts(earlier) == [BUILT]


def test_two_processes_share_one_index(tmp_path):
    write("pages.jsonl", "\n".join(json.dumps({"url": f"p{n}", "text": f"Lamp {n} is lit."}) for n in range(1500)))
    script = (
        "from longcheck.cache import Cache; from longcheck.settings import Settings\n"
        "from longcheck.retrieval.factory import RetrieverFactory; settings = Settings(sources='pages.jsonl')\n"
        "retriever = RetrieverFactory(settings, Cache(settings.cache_dir)).retriever('', None, None)\n"
        "print(retriever.search(['lamp 777'], 1)[0][0].url, retriever.warnings)"
    )
    runs = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [run.communicate()[0] for run in runs] == ["p777 ()\n"] * 2
    [folder] = index_store.IndexStore(tmp_path / "cache").sizes()
    assert len(PassageIndex(folder)) == 1500


@pytest.mark.parametrize(("bound", "value", "kept"), [("MAX_INDEXES", 2, 2), ("MAX_BYTES", 1, 1)])
def test_the_least_recently_used_indexes_make_room(retriever, files_read, tmp_path, monkeypatch, bound, value, kept):
    monkeypatch.setattr(index_store, bound, value)
    for name in ("a.txt", "b.txt", "c.txt"):
        retriever(sources=write(name))
    retriever(sources="c.txt")
    assert (len(index_store.IndexStore(tmp_path / "cache").sizes()), len(files_read)) == (kept, 3)


def test_urls_are_sources_too(web, retriever):
    web.page("/new", BUILT)
    pages = gzip.compress(json.dumps({"url": "p", "text": "The lighthouse fell."}).encode())
    urls = [web.serve("/old", status=301, location="/new"), web.serve("/pages.jsonl.gz", pages)]
    assert texts(retriever(sources=urls)) == ["The lighthouse fell.", BUILT]
    web.asked.clear()
    assert retriever(sources=urls, offline=True).open(urls[0], "lighthouse", 1)[0].text == BUILT
    assert web.asked == []
    with pytest.raises(InputError, match="/gone: it answered HTTP 404"):
        retriever(sources=web.url + "/gone")


def test_stored_web_pages_obey_the_domain_rules(retriever):
    rows = [{"url": f"https://{name}.example/a", "text": f"The lighthouse is {name}."} for name in ("red", "blue")]
    given = [write("pages.jsonl", "\n".join(map(json.dumps, rows))), write("own.txt")]
    assert len(texts(retriever(sources=given))) == 3
    assert texts(retriever(sources=given, include_domains="red.example")) == ["The lighthouse is red.", BUILT]


sentences = st.lists(st.sampled_from(["lamp", "tower", "keeper", "storm", "granite", "1871"]), min_size=1, max_size=9)
pages = st.lists(sentences.map(" ".join), min_size=1, max_size=30)


@given(st.lists(st.tuples(st.sampled_from("abc"), pages), min_size=1, max_size=4), sentences.map(" ".join))
def test_an_updated_index_answers_as_a_fresh_one(edits, query):
    updated, fresh = PassageIndex(), PassageIndex()
    updated.update([(name, [page(name, "lamp lamp storm", "tower")]) for name in "abcd"], ())
    for name, paragraphs in edits:
        updated.update([(name, [page(name, *paragraphs)])], [name])
    for name in set("abcd") - set(dict(edits)):
        updated.update((), [name])
    fresh.add(page(name, *paragraphs) for name, paragraphs in sorted(dict(edits).items(), reverse=True))
    assert updated.origins() == set(dict(edits))
    assert updated.find(query, 4) == fresh.find(query, 4)


def test_ties_fall_the_same_way_however_many_there_are():
    same = [page(f"p{number}", BUILT) for number in range(300)]
    forward, backward = PassageIndex(), PassageIndex()
    forward.add(same)
    backward.add(reversed(same))
    assert forward.find("lighthouse", 3) == backward.find("lighthouse", 3) != []


def test_ties_fall_the_same_way_wherever_the_sources_lie():
    found = []
    for root in ("here", "there"):
        same = [page(f"file:///{root}/{folder}/{name}.txt", BUILT) for folder in "abc" for name in "defg"]
        built = PassageIndex()
        built.add(same if found else reversed(same))
        found.append([passage.url.replace(root, "") for passage in built.find("lighthouse", 4)])
    assert found[0] == found[1] != []


def test_a_sentence_is_found_by_the_name_in_the_one_before():
    built = PassageIndex()
    born = "She was born on the mainland in the winter of 1840."
    built.add(page(name, f"{name} kept the light for thirty years and more.", born) for name in ("Ida", "Edda", "Ann"))
    assert [(passage.url, passage.text) for passage in built.find("Edda born mainland 1840", 1)] == [("Edda", born)]


def test_rare_terms_count_most_and_common_ones_still_count(monkeypatch):
    monkeypatch.setattr(index, "_CANDIDATES", 5)
    built = PassageIndex()
    built.add([page(f"p{number}", "A stone tower.") for number in range(30)])
    built.add([page("rare", "A Skerry boat."), page("both", "A Skerry tower."), page("rarest", "A Marlow diary.")])
    assert [passage.url for passage in built.find("Skerry Marlow tower", 3)] == ["rarest", "both", "rare"]
    assert [passage.url for passage in built.find("tower", 3, "p7")] == ["p7"]


@given(st.text())
def test_a_query_is_only_ever_words(query):
    built = PassageIndex()
    built.add([page("a", BUILT)])
    assert [passage.text for passage in built.find(f'lighthouse -lighthouse page:"{query}', 3)] == [BUILT]
