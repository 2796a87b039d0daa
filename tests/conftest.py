import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["support.llm"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--packs", type=lambda name: Path(name).resolve(), help="the folder that holds dev/ragtruth")
    parser.addoption("--browser", choices=["chromium", "firefox"], default="chromium")


@pytest.fixture(autouse=True)
def own_state(tmp_path, monkeypatch):
    """Keep all that a test stores in its own folder, and the developer's settings out of it."""
    for name in [
        name for name in os.environ if name.startswith(("LONGCHECK_", "GITHUB_")) or name.endswith("_API_KEY")
    ]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("LONGCHECK_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent.parent / "samples"
