import gzip
import ssl
import threading
import time

import pytest
import trustme
from support.web import FAULTS, Web

from longcheck.errors import CheckError, InputError
from longcheck.retrieval.web import limits, routes, transfer

FACT = "The lighthouse was built in 1871."


@pytest.fixture
def read(retriever):
    def first_passage(url, **given):
        return retriever(**{"check_citations": True, "allow_private": True, **given}).open(url, "lighthouse", 1)[0]

    return first_passage


@pytest.mark.parametrize(
    ("fault", "code", "attempts"),
    [
        ("404", "http_error", 1),
        ("403", "blocked", 1),
        ("429", "rate_limited", 3),
        ("500", "server_error", 3),
        ("reset", "connection_lost", 3),
        ("stall", "timeout", 2),
        ("slow body", "timeout", 2),
        ("slow headers", "timeout", 2),
        ("endless", "too_large", 2),
        ("loop", "redirect_loop", 3),
        ("challenge", "barrier", 1),
    ],
)
def test_each_fault_ends_with_its_cause_and_is_not_cached(web, read, monkeypatch, fault, code, attempts):
    url = web.page("/a", FACT)
    web.fault = lambda asked: fault
    with monkeypatch.context() as patch, pytest.raises(CheckError) as raised:
        patch.setattr(limits, "REQUEST_SECONDS", 1.5 if code == "timeout" else 20)
        read(url)
    assert (raised.value.code, web.paths.count("/a")) == (code, attempts)
    web.fault = lambda asked: None
    assert read(url).text == FACT


@pytest.mark.parametrize("fault", sorted(set(FAULTS) - {"stall"}))
def test_a_snippet_stands_in_for_a_lost_page(web, retriever, fault):
    web.page("/a", FACT, "It has a red roof.")
    web.fault = lambda asked: fault if asked.path == "/a" else None
    opened = retriever(**web.settings)
    [[passage]] = opened.search(["lighthouse"], 5)
    assert (passage.text, passage.snippet, opened.usage.pages) == (FACT, True, 0)
    assert "snippet of 1 page" in opened.warnings[0]
    with pytest.raises(CheckError):
        opened.open(passage.url, "lighthouse", 1)  # a citation is never judged by a snippet


def test_lost_pages_without_snippets_fail_the_search(web, retriever):
    web.serve("/search", {"results": [{"url": web.url + "/gone"}]})
    [outcome] = retriever(**web.settings).search(["lighthouse"], 5)
    assert "HTTP 404" in outcome.message


def test_the_size_cap_counts_after_decompression(web, read):
    packed = {"content_encoding": "gzip", "content_type": "text/plain"}
    assert read(web.serve("/small", gzip.compress(FACT.encode()), **packed)).text == FACT
    with pytest.raises(CheckError, match="larger than 10 MB"):
        read(web.serve("/large", gzip.compress(b" " * 10_000_001), **packed))
    with pytest.raises(CheckError, match="cut short"):
        read(web.serve("/cut", gzip.compress(FACT.encode())[:-12], **packed))


@pytest.mark.parametrize("url", ["http://", "http://a b.test/", "http://[", "http://a.test:99999", "http://a..test/\0"])
def test_a_malformed_address_is_a_check_error(read, url):
    for allow_private in (True, False):
        with pytest.raises(CheckError):
            read(url.replace(".test", ".invalid"), allow_private=allow_private)


@pytest.mark.parametrize("location", ["http://[", "//[x]/", "http://xn--/", "http:", "mailto:a@b.test", "http://:x"])
def test_a_malformed_redirect_is_a_check_error(web, read, location):
    with pytest.raises(CheckError):
        read(web.serve("/a", status=302, location=location))


def test_certificates_are_checked_against_the_name(read, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("site.test").configure_cert(context)
    monkeypatch.setattr(routes, "is_public", lambda address: True)
    with Web(tls=context) as web:
        web.page("/a", FACT)
        with pytest.raises(CheckError, match="certificate is not trusted"):
            read(f"https://site.test:{web.port}/a", allow_private=False)
        authority.configure_trust(trusting := ssl.create_default_context())
        monkeypatch.setattr(transfer, "_certificates", lambda: trusting)
        assert read(f"https://site.test:{web.port}/a", allow_private=False).text == FACT
        with pytest.raises(CheckError, match="certificate is not trusted"):
            read(f"https://other.test:{web.port}/a", allow_private=False)


def test_a_page_is_known_by_where_it_ended(web, read):
    url = web.page("/new", FACT)
    assert read(web.serve("/old", status=301, location="/new#top") + "#part").url == url


def test_a_pdf_is_read(web, read):
    stream = f"BT /F1 12 Tf 72 700 Td ({FACT}) Tj ET"
    pdf = f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>> endobj
4 0 obj <</Length {len(stream)}>> stream
{stream}
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
trailer <</Root 1 0 R>>
%%EOF"""
    assert read(web.serve("/report", pdf, content_type="application/pdf")).text == FACT


def test_a_delivered_page_with_no_text_is_asked_for_once(web, read):
    url = web.serve("/picture", b"\x89PNG\r\n\x1a\n" + bytes(200), content_type="image/png")
    for _ in range(2):
        with pytest.raises(CheckError) as raised:
            read(url)
        assert raised.value.code == "unreadable"
    assert len(web.asked) == 1


def test_pages_are_fetched_together_but_few_to_a_host(web, retriever):
    together, waiting, most = threading.Barrier(limits.REQUESTS_PER_HOST), [], []

    def wait_for_others(asked):
        waiting.append(asked)
        together.wait(10)
        time.sleep(0.1)
        most.append(len(waiting))
        waiting.remove(asked)

    urls = [web.page(f"/{number}", FACT) for number in range(2 * limits.REQUESTS_PER_HOST)]
    web.fault = wait_for_others
    opened = retriever(**web.settings)
    opened.prefetch(urls=urls)
    assert [opened.open(url, "lighthouse", 1)[0].url for url in urls] == urls
    assert (max(most), len(web.asked)) == (limits.REQUESTS_PER_HOST, len(urls))
    assert web.asked[0].headers["user-agent"].startswith("longcheck/")


@pytest.mark.parametrize("stalled", ["/search", "/a"])
def test_the_deadline_ends_a_search_and_all_after_it(web, retriever, stalled):
    web.page("/a", FACT)
    web.fault = lambda asked: "stall" if asked.path == stalled else None
    opened = retriever(**web.settings, deadline=time.monotonic() + 0.5)
    assert opened.search(["lighthouse"], 3)[0].code == "time_limit"
    before = len(web.asked)
    assert opened.search(["keeper"], 3)[0].code == "time_limit"
    assert len(web.asked) == before


def test_a_document_is_downloaded_afresh_and_replayed_offline(web, factory):
    for text in (b"first", b"second"):
        url = web.serve("/draft", text, content_type="text/markdown")
        assert factory().download(url) == (text, "text/markdown")
    assert factory(offline=True).download(url) == (b"second", "text/markdown")
    assert len(web.asked) == 2


def test_a_failed_download_names_the_url_without_its_password(web, factory):
    with pytest.raises(InputError) as raised:
        factory().download(web.url.replace("//", "//ann:hunter2@") + "/gone")
    assert str(raised.value) == f"cannot read {web.url}/gone: it answered HTTP 404 Not Found"
    assert web.asked[0].headers["authorization"].startswith("Basic ")
