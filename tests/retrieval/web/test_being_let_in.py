"""Sites that set terms: robots.txt, barriers in front of a page, and Wikimedia."""

import socket
import ssl
import threading

import pytest
import trustme
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.events import RequestReceived
from support.web import CHALLENGE

from longcheck.cache import Cache
from longcheck.errors import CheckError, InputError
from longcheck.records import Paragraph, ParsedPage
from longcheck.retrieval.web import transfer
from longcheck.settings import Settings

FACT = "The lighthouse was built in 1871."


def found(retriever, web):
    return [(each.text, each.snippet) for each in retriever(**web.settings).search(["lighthouse"], 1)[0]]


@pytest.mark.parametrize(
    ("status", "rules", "is_read"),
    [
        (200, "User-agent: *\nDisallow: /a", False),
        (200, "\ufeffUser-agent: longcheck\nDisallow: /*a$", False),
        (200, "User-agent: *\nDisallow: /\n\nUser-agent: longcheck\nAllow: /", True),
        (200, "User-agent: other\nDisallow: /", True),
        (403, "", True),
        (503, "", False),
    ],
)
def test_robots_txt_rules_a_found_page_but_not_a_cited_one(web, retriever, status, rules, is_read):
    url = web.page("/a", FACT)
    web.serve("/robots.txt", rules, status)
    assert found(retriever, web) == [(FACT, not is_read)]
    assert ("/a" in web.paths) == is_read
    assert retriever(**web.settings).open(url, "lighthouse", 1)[0].text == FACT


def test_robots_txt_is_read_once_and_covers_redirects_and_links(web, retriever):
    for path in ("/a", "/b"):
        web.page(path, FACT)
        web.serve(path, status=302, location="/closed")
    web.serve("/robots.txt", "User-agent: *\nDisallow: /closed")
    assert found(retriever, web) == [(FACT, True)]
    assert retriever(**web.settings).cited([web.url + "/closed"], "lighthouse") == {}
    assert (web.paths.count("/robots.txt"), web.paths.count("/closed")) == (1, 0)


@pytest.mark.parametrize(
    ("markup", "kind"),
    [
        (CHALLENGE, "check for bots"),
        ("<title>Einen Augenblick</title><script>window._cf_chl_opt = {}</script>", "check for bots"),
        ("<title>News</title><p>Please confirm that you are not a robot.</p>", "check for bots"),
        ("<title>提示</title><p>访问前请完成安全验证。</p>", "check for bots"),
        ("<title>News</title><p>We use cookies to run this site.</p><p>Accept all, or choose.</p>", "consent form"),
        ("<title>The light</title><p>Few know its story.</p><p>Subscribe to keep reading.</p>", "paywall"),
    ],
)
def test_a_barrier_is_no_page_and_is_not_stored(web, factory, retriever, markup, kind):
    url = web.serve("/a", f"<html>{markup}</html>")
    with pytest.raises(CheckError, match=kind):
        retriever(**web.settings).open(url, "lighthouse", 1)
    with pytest.raises(InputError, match=kind):
        factory().download(url)
    web.page("/a", FACT)
    assert retriever(**web.settings).open(url, "lighthouse", 1)[0].text == FACT


def test_a_whole_article_is_read_whatever_notices_it_has(web, retriever):
    rest = [f"In year {year} the keepers painted the tower and mended all of its windows." for year in range(30)]
    web.page("/a", FACT, *rest, "Subscribe to keep reading our paper.")
    assert found(retriever, web) == [(FACT, False)]


def test_a_barrier_that_an_earlier_release_stored_is_fetched_again(web, retriever):
    url = web.page("/a", FACT)
    page = ParsedPage(url=url, title="Just a moment...", paragraphs=(Paragraph(text="Wait."),))
    Cache(Settings().cache_dir).put("page", f"parsed-1 anywhere {url}", f'{{"page": {page.model_dump_json()}}}')
    assert found(retriever, web) == [(FACT, False)]


@pytest.mark.parametrize(
    ("refresh", "follows"), [("0; URL='/b'", True), ("3;url=b", True), ("600; url=/b", False), ("5; url=/a#top", False)]
)
def test_a_prompt_meta_refresh_is_a_redirect(web, retriever, refresh, follows):
    web.page("/b", FACT)
    url = web.serve("/a", f'<html><head><meta http-equiv="Refresh" content="{refresh}"></head><p>It has moved.</p>')
    (passage,) = retriever(**web.settings).open(url, "lighthouse", 1)
    assert (passage.text, passage.url[-2:]) == ((FACT, "/b") if follows else ("It has moved.", "/a"))


def test_the_contact_goes_to_wikimedia_alone(proxy, retriever, monkeypatch):
    monkeypatch.setenv("LONGCHECK_CONTACT", "ann@example.org")
    proxy.page("/b", FACT)
    proxy.serve("/a", status=302, location="http://wikipedia.org.test/b")
    retriever(check_citations=True).open("http://de.wikipedia.org/a", "lighthouse", 1)
    assert ["ann@example.org" in asked.headers["user-agent"] for asked in proxy.asked] == [True, False]


@pytest.mark.parametrize(("contact", "times_told"), [("", 1), ("ann@example.org", 0)])
def test_a_refusal_without_a_contact_is_explained_once(proxy, retriever, monkeypatch, contact, times_told):
    monkeypatch.setenv("LONGCHECK_CONTACT", contact)
    proxy.fault = lambda asked: "403"
    opened = retriever(search="wikipedia", search_url="http://en.wikipedia.org")
    faults = [each.message for each in opened.search(["lighthouse", "ferry"], 1)]
    assert " ".join([*faults, *opened.warnings]).count("set LONGCHECK_CONTACT") == times_told


def test_http_2_is_spoken_where_a_server_offers_it(retriever, monkeypatch):
    authority, served, trusting = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("site.test").configure_cert(served)
    authority.configure_trust(trusting)
    served.set_alpn_protocols(["h2"])
    monkeypatch.setattr(transfer, "_certificates", lambda: trusting)

    def serve(listener):
        connection = H2Connection(H2Configuration(client_side=False))
        connection.initiate_connection()
        with served.wrap_socket(listener.accept()[0], server_side=True) as peer:
            while data := peer.recv(65536):
                for event in connection.receive_data(data):
                    if isinstance(event, RequestReceived):
                        connection.send_headers(event.stream_id, [(":status", "200"), ("content-type", "text/plain")])
                        connection.send_data(event.stream_id, FACT.encode(), end_stream=True)
                peer.sendall(connection.data_to_send())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, args=(listener,), daemon=True).start()
        url = f"https://site.test:{listener.getsockname()[1]}/a"
        assert retriever(check_citations=True, allow_private=True).open(url, "lighthouse", 1)[0].text == FACT
