"""The address guard: as a pure function, and against this test's own server."""

import socket
import socketserver
import sys
import threading

import pytest

from longcheck.errors import CheckError, InputError
from longcheck.retrieval.web import limits, routes
from longcheck.retrieval.web.addresses import Sites, is_public

FACT = "The lighthouse was built in 1871."


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "172.31.255.255", "192.168.1.1"),
        *("169.254.1.1", "100.64.0.1", "192.0.0.192", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
        *("::1", "::", "fe80::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1"),
        *("64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::", "2001::1"),
    ],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "172.32.0.1", "2606:2800::1", "64:ff9b::93.184.216.34"])
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "inside.test", "2130706433", "0x7f.1", "public.example@127.0.0.1"])
def test_a_cited_private_page_is_not_asked_for(web, retriever, host):
    web.page("/a", FACT)
    with pytest.raises(CheckError, match="--allow-private"):
        retriever(check_citations=True).open(f"http://{host}:{web.port}/a", "lighthouse", 3)
    assert web.asked == []


def test_the_typed_search_url_is_asked_but_not_its_private_results(web, retriever):
    web.page("/a", FACT)
    opened = retriever(search="searxng", search_url=web.url)
    [[passage]] = opened.search(["lighthouse"], 3)
    assert passage.snippet
    assert opened.cited([web.url + "/b"], "lighthouse") == {}
    assert web.paths == ["/search"]
    assert "--allow-private" in opened.warnings[0]


def test_every_redirect_is_checked(web, retriever, monkeypatch):
    verdicts = iter([True, True, False])
    monkeypatch.setattr(routes, "is_public", lambda address: next(verdicts))
    web.serve("/second", status=307, location=web.page("/inner", FACT))
    with pytest.raises(CheckError, match="private"):
        retriever(check_citations=True).open(web.serve("/first", status=302, location="/second"), "lighthouse", 3)
    assert web.paths == ["/first", "/second"]


def test_the_connection_goes_to_the_address_that_was_checked(web, retriever, monkeypatch, lookups):
    monkeypatch.setattr(routes, "is_public", lambda address: True)
    web.page("/a", FACT)
    url = f"http://site.test:{web.port}/a"
    assert [passage.url for passage in retriever(check_citations=True).open(url, "lighthouse", 3)] == [url]
    assert lookups.count("site.test") == 1  # so no second answer can lead elsewhere
    assert web.asked[0].headers["host"] == f"site.test:{web.port}"


def test_a_private_page_in_the_cache_is_not_shown_without_the_flag(web, retriever):
    url = web.page("/a", FACT)
    assert retriever(check_citations=True, allow_private=True).open(url, "lighthouse", 3)
    assert retriever(sources=url).search(["lighthouse"], 3)[0]
    for offline in (False, True):
        with pytest.raises(CheckError):
            retriever(check_citations=True, offline=offline).open(url, "lighthouse", 3)


def test_a_typed_url_may_not_redirect_to_another_private_host(web, factory):
    web.page("/a", FACT)
    assert FACT.encode() in factory().download(web.serve("/near", status=301, location="/a"))[0]
    with pytest.raises(InputError, match="--allow-private"):
        factory().download(web.serve("/far", status=301, location=f"http://inside.test:{web.port}/a"))


def test_a_file_is_never_opened(web, retriever, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text(FACT)
    opened = retriever(**web.settings)
    assert opened.cited([secret.as_uri()], "lighthouse") == {}
    for url in (secret.as_uri(), web.serve("/a", status=302, location=secret.as_uri())):
        with pytest.raises(CheckError, match="web address"):
            opened.open(url, "lighthouse", 3)


def test_a_proxy_looks_names_up_itself(retriever, proxy):
    """Here the name leads to a private address, as every name does behind a fake-IP proxy."""
    proxy.page("/a", FACT)
    assert retriever(check_citations=True).open(f"http://site.test:{proxy.port}/a", "lighthouse", 3)[0].text == FACT
    assert "proxy-authorization" in proxy.asked[0].headers


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.1.", "2130706433", "0x7f.1", "wiki", "a.localhost", "a.lan"])
def test_a_proxy_is_not_sent_to_what_is_plainly_private(retriever, proxy, host):
    with pytest.raises(CheckError, match="private"):
        retriever(check_citations=True).open(f"http://{host}:{proxy.port}/a", "lighthouse", 3)
    assert proxy.asked == []


@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
def test_a_socks_proxy_gets_the_name(web, retriever, monkeypatch, scheme):
    names = []

    class Socks(socketserver.StreamRequestHandler):
        def handle(self):
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\x05\x00")
            names.append(self.rfile.read(self.rfile.read(5)[4] + 2)[:-2])
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            with socket.create_connection(("127.0.0.1", web.port)) as onward:
                onward.sendall(b"".join(iter(self.rfile.readline, b"\r\n")) + b"\r\n")
                self.wfile.write(onward.makefile("rb").read())

    web.page("/a", FACT)
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{server.server_address[1]}")
        assert retriever(check_citations=True).open(f"http://site.test:{web.port}/a", "lighthouse", 3)[0].text == FACT
    assert names == [b"site.test"]


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a second loopback address")
def test_an_address_that_never_answers_gives_way_to_the_next(web, retriever, monkeypatch):
    web.page("/a", FACT)
    entries = [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (each, web.port)) for each in ("127.0.0.2", "127.0.0.1")]
    # With its backlog full, a socket leaves further connections waiting.
    with socket.create_server(entries[0][4], backlog=0), socket.socket() as filler:
        filler.connect(entries[0][4])
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: entries)
        monkeypatch.setattr(routes, "is_public", lambda address: True)
        monkeypatch.setattr(limits, "CONNECT_SECONDS", 0.1)
        assert retriever(check_citations=True).open(f"http://site.test:{web.port}/a", "lighthouse", 3)[0].text == FACT


@pytest.mark.parametrize("typed", ["example.org", "WWW.Example.org", "*.example.org", "https://example.org/a?b"])
def test_a_domain_covers_its_subdomains_and_nothing_else(typed):
    inside = ["http://example.org", "https://news.EXAMPLE.org.:8443/a"]
    outside = ["http://notexample.org", "http://example.org.other.net", "http://example.org@other.net", "http://["]
    assert [url for url in inside + outside if Sites(included=[typed]).allow(url)] == inside
    assert [url for url in inside + outside if Sites(excluded=[typed]).allow(url)] == outside


def test_what_is_no_domain_is_refused():
    with pytest.raises(InputError, match="not a domain"):
        Sites(included=["example.org example.net"])
