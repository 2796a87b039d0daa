"""The address guard: as a pure function, and against this test's own server."""

import pytest
from support.web import Web

from longcheck.errors import CheckError, InputError
from longcheck.retrieval.web import transfer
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
    monkeypatch.setattr(transfer, "is_public", lambda address: next(verdicts))
    web.serve("/second", status=307, location=web.page("/inner", FACT))
    with pytest.raises(CheckError, match="private"):
        retriever(check_citations=True).open(web.serve("/first", status=302, location="/second"), "lighthouse", 3)
    assert web.paths == ["/first", "/second"]


def test_the_connection_goes_to_the_address_that_was_checked(web, retriever, monkeypatch, lookups):
    monkeypatch.setattr(transfer, "is_public", lambda address: True)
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


def test_a_proxy_is_used_but_does_not_lift_the_guard(retriever, monkeypatch):
    with Web() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        proxy.page("/a", FACT)
        url = f"http://site.test:{proxy.port}/a"
        proxy.fault = lambda asked: None if "proxy-authorization" in asked.headers else "407"
        with pytest.raises(CheckError, match="private"):
            retriever(check_citations=True).open(url, "lighthouse", 3)
        monkeypatch.setenv("HTTP_PROXY", proxy.url.replace("//", "//user:word@"))
        assert retriever(check_citations=True, allow_private=True).open(url, "lighthouse", 3)[0].text == FACT


@pytest.mark.parametrize("typed", ["example.org", "WWW.Example.org", "*.example.org", "https://example.org/a?b"])
def test_a_domain_covers_its_subdomains_and_nothing_else(typed):
    inside = ["http://example.org", "https://news.EXAMPLE.org.:8443/a"]
    outside = ["http://notexample.org", "http://example.org.other.net", "http://example.org@other.net", "http://["]
    assert [url for url in inside + outside if Sites(included=[typed]).allow(url)] == inside
    assert [url for url in inside + outside if Sites(excluded=[typed]).allow(url)] == outside


def test_what_is_no_domain_is_refused():
    with pytest.raises(InputError, match="not a domain"):
        Sites(included=["example.org example.net"])
