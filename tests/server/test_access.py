import socket
import sys

import pytest

from longcheck.cli import main
from longcheck.server.access import Access

REQUEST = {"text": "A claim."}
TOKEN = "a-long-enough-secret"


def test_only_loopback_names_are_answered(connect):
    client = connect()
    good = ["localhost:8000", "LOCALHOST", "127.0.0.1:1", "[::1]:8000"]
    bad = ["rebound.example", "localhost.rebound.example", "192.0.2.7", "localhost@rebound.example", ""]
    statuses = [client.get("/", headers={"Host": host}).status_code for host in good + bad]
    assert statuses == [200] * len(good) + [400] * len(bad)


def test_other_sites_are_refused(connect, scripted):
    client = connect()
    for origin in ["https://other.example", "null", "http://127.0.0.1:1"]:
        assert client.post("/api/check", json=REQUEST, headers={"Origin": origin}).status_code == 403
    assert (
        client.post("/api/check", content='{"text": "A."}', headers={"Content-Type": "text/plain"}).status_code == 415
    )
    assert not scripted.calls
    assert client.post("/api/check", json=REQUEST, headers={"Origin": str(client.base_url)}).status_code == 200


@pytest.mark.parametrize("route", ["/api/check", "/api/check/stream"])
def test_a_token_guards_the_checks(connect, scripted, route):
    client = connect(Access(token=TOKEN))
    for header in [b"", b"Bearer", b"Bearer wrong", "Bearer é".encode(), f"Basic {TOKEN}".encode()]:
        assert client.post(route, json=REQUEST, headers={b"Authorization": header}).status_code == 401
    assert not scripted.calls
    assert client.post(route, json=REQUEST, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    assert TOKEN not in client.get("/").text


def test_an_open_server_answers_to_addresses_and_to_named_hosts(connect):
    client = connect(Access("0.0.0.0", ("Facts.example",), TOKEN))
    hosts = ["192.0.2.7:8000", "facts.example", "other.example"]
    assert [client.get("/", headers={"Host": host}).status_code for host in hosts] == [200, 200, 400]


@pytest.mark.parametrize(
    ("arguments", "token", "message"),
    [
        (["--host", "0.0.0.0"], "", "set LONGCHECK_SERVE_TOKEN"),
        (["--host", ""], "", "set LONGCHECK_SERVE_TOKEN"),
        (["--allow-host", "facts.example"], "", "set LONGCHECK_SERVE_TOKEN"),
        (["--allow-host", "https://facts.example"], TOKEN, "bare host name"),
        ([], "short", "at least 16"),
    ],
)
def test_an_unsafe_server_does_not_start(arguments, token, message, monkeypatch, capsys):
    monkeypatch.setenv("LONGCHECK_SERVE_TOKEN", token)
    assert main(["serve", "--search", "none", *arguments]) == 2
    assert message in capsys.readouterr().err


def test_a_busy_port_is_one_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--search", "none", "--port", str(taken.getsockname()[1])]) == 2
    assert "cannot listen on 127.0.0.1" in capsys.readouterr().err


def test_a_missing_extra_names_its_install_command(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert main(["serve"]) == 2
    assert "pip install '.[serve]'" in capsys.readouterr().err
