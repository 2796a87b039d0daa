import shutil
from pathlib import Path

from longcheck.batch.file_bundle import Unpacked, pack
from longcheck.retrieval.source_files import source_files
from longcheck.settings import Settings


def test_every_file_that_settings_name_is_found_on_a_worker(tmp_path, monkeypatch):
    home = tmp_path / "home"
    for name in ("docs/a.md", "docs/.env", "work/b.md", "work/nli/config.json", "llm/config.json", "graph.safetensors"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(name)
    monkeypatch.chdir(home / "work")
    sources = ["../docs", home / "work/b.md", "https://example.org/c"]
    settings = Settings(sources=sources, nli_model="nli", model=f"hf:{home}/llm", weights=home / "graph.safetensors")
    archive = pack(settings)
    shutil.rmtree(home)
    monkeypatch.chdir(tmp_path)

    copies = Unpacked(archive, settings, str(home / "work"))
    monkeypatch.chdir(copies.working_folder)
    moved = copies.settings
    files = source_files(moved.sources)
    assert [file.read_text() for file in files] == ["docs/a.md", "work/b.md"]
    assert not Path("../docs/.env").exists()
    assert moved.weights.read_text() == "graph.safetensors"
    assert Path(moved.nli_model, "config.json").exists()
    assert Path(moved.model.removeprefix("hf:"), "config.json").exists()
    assert (moved.rerank_model, moved.sources[2]) == (settings.rerank_model, sources[2])
    assert copies.as_at_home(files[0].resolve().as_uri()) == (home / "docs/a.md").as_uri()
    copies.discard_sources()
    assert not any(file.exists() for file in files)
