"""The real model's files, packed as its makers pack them, from a loopback server."""

import hashlib
import io
import zipfile
from pathlib import Path

import en_core_web_sm
import pytest
from support.web import Web

from longcheck import Checker
from longcheck.cli import main
from longcheck.models import parser

TEXT = "Ada Lund left Oslo and moved to Bern."


@pytest.fixture
def web(monkeypatch):
    package, wheel = Path(en_core_web_sm.__file__).parent, io.BytesIO()
    with zipfile.ZipFile(wheel, "w", strict_timestamps=False) as packed:
        for file in package.rglob("*"):
            packed.write(file, Path("not_installed", file.relative_to(package)))
    with Web() as running:
        monkeypatch.setattr(parser, "PARSER_MODEL", "not_installed")
        monkeypatch.setattr(parser, "WHEEL_URL", running.serve("/model.whl", wheel.getvalue()))
        monkeypatch.setattr(parser, "WHEEL_SHA256", hashlib.sha256(wheel.getvalue()).hexdigest())
        yield running


def test_it_is_fetched_once_with_a_notice(web):
    notices = []
    assert [len(Checker(notify=notices.append).extract(TEXT).claims) for _ in range(2)] == [2, 2]
    assert (len(web.asked), len(notices)) == (1, 1)
    assert "downloading" in notices[0]


@pytest.mark.parametrize(("fault", "cause"), [("503", "download failed"), ("challenge", "not the expected file")])
def test_a_failed_download_is_told_and_tried_again(web, fault, cause, capsys):
    web.fault = lambda asked: fault
    assert main(["download"]) == 2
    assert cause in capsys.readouterr().err
    web.fault = lambda asked: None
    assert main(["download"]) == 0


def test_offline_nothing_is_fetched_and_sentences_stay_whole(web):
    extraction = Checker(offline=True).extract(TEXT)
    assert (len(extraction.claims), web.asked) == (1, [])
    assert "longcheck download" in extraction.warnings[0]
