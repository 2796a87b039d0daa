"""The downloader here is a stand-in script: the real one needs GitHub."""

import sys

import pytest

from longcheck.errors import InputError
from longcheck.models import parser

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


@pytest.fixture
def downloader(tmp_path, monkeypatch, request):
    """Make the model missing, and let a script play the Python that would fetch it. Gives the log of its calls."""
    log, script = tmp_path / "calls", tmp_path / "python"
    monkeypatch.setattr(parser, "PARSER_MODEL", "stand_in_model")
    monkeypatch.setattr(sys, "executable", str(script))
    monkeypatch.syspath_prepend(tmp_path)
    request.addfinalizer(lambda: sys.modules.pop("stand_in_model", None))

    def install(body):
        script.write_text(f'#!/bin/sh\necho "$@" >> "{log}"\necho chatter\n{body}\n')
        script.chmod(0o755)
        return log

    return install


def test_a_failed_download_is_tried_once_and_in_silence(downloader, capfd):
    log = downloader("exit 1")
    assert parser.load_parser() is None
    assert parser.load_parser() is None
    assert log.read_text().splitlines() == ["-P -m spacy download stand_in_model"]
    assert capfd.readouterr().out == ""


def test_a_download_that_hangs_is_given_up(downloader, monkeypatch):
    downloader("exec sleep 3600")
    monkeypatch.setattr(parser, "DOWNLOAD_SECONDS", 0.2)
    assert parser.load_parser() is None


def test_nothing_is_downloaded_unasked(downloader):
    log = downloader("exit 1")
    assert parser.load_parser(download=False) is None
    assert not log.exists()


def test_a_downloaded_model_is_loaded_at_once(downloader, monkeypatch):
    downloader("touch stand_in_model.py")
    monkeypatch.setattr("spacy.load", lambda name: f"pipeline of {name}")
    assert parser.load_parser() == "pipeline of stand_in_model"


def test_a_broken_model_names_the_mending_command(downloader):
    downloader("touch stand_in_model.py")
    with pytest.raises(InputError, match="spacy download"):
        parser.load_parser()
