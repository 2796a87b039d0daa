import json
import time
from email.utils import formatdate

import pytest
from support.web import Web

from longcheck.cache import Cache
from longcheck.errors import CheckError, InputError
from longcheck.records import SearchResult
from longcheck.retrieval.factory import RetrieverFactory
from longcheck.retrieval.web import limits
from longcheck.retrieval.web.providers.brave import Brave
from longcheck.retrieval.web.providers.searxng import Searxng
from longcheck.retrieval.web.rate_limiter import RateLimit
from longcheck.settings import Settings

FACT = "The lighthouse was built in 1871."
KEY = "key-5f3a9c"
CHINESE = "这座灯塔建于一八七一年，至今仍在使用。"


@pytest.fixture(autouse=True)
def keys(own_state, monkeypatch):
    for name in ("SERPER", "BRAVE", "TAVILY"):
        monkeypatch.setenv(f"{name}_API_KEY", KEY + "\n")
    monkeypatch.setattr(Brave, "rate_limit", RateLimit())


@pytest.fixture(autouse=True)
def duckduckgo(web, monkeypatch):
    """The real ddgs library, with one engine left and that pointed at this test's server."""
    from ddgs.engines import ENGINES

    engine = ENGINES["text"]["duckduckgo"]
    monkeypatch.setattr(engine, "search_url", web.url + "/html/")
    monkeypatch.setitem(ENGINES, "text", {"duckduckgo": engine})
    monkeypatch.setattr("longcheck.retrieval.web.providers.ddgs.Ddgs.rate_limit", RateLimit())


def serve_answer(web, name):
    """One result in the service's own shape. Its page is missing, so the snippet is what comes back."""
    url, marked = web.url + "/wiki/Skerry_Light", FACT.replace("1871", "<strong>1871</strong>")
    path, answer = {
        "searxng": ("/search", {"results": [{"url": url, "title": "Skerry Light", "content": FACT}]}),
        "serper": ("/search", {"organic": [{"link": url, "title": "Skerry Light", "snippet": FACT}]}),
        "tavily": ("/search", {"answer": "No.", "results": [{"url": url, "title": "Skerry Light", "content": FACT}]}),
        "brave": (
            "/res/v1/web/search",
            {"type": "search", "web": {"results": [{"url": url, "title": "Skerry Light", "description": marked}]}},
        ),
        "wikipedia": ("/w/api.php", {"query": {"search": [{"title": "Skerry Light", "snippet": marked}]}}),
        "ddgs": ("/html/", f'<div class="result__body"><h2>Skerry Light</h2><a href="{url}">{marked}</a></div>'),
    }[name]
    web.serve(path, answer)
    return url


@pytest.fixture
def search(web, retriever):
    def one(name, query="lighthouse built", **given):
        return retriever(**{**web.settings, "search": name, **given}).search([query], 5)[0]

    return one


ALL = ["searxng", "serper", "tavily", "brave", "wikipedia", "ddgs"]


@pytest.mark.parametrize("name", ALL)
def test_each_provider_reads_its_wire_format(web, search, name):
    url = serve_answer(web, name)
    assert [(p.url, p.title, p.text, p.snippet) for p in search(name)] == [(url, "Skerry Light", FACT, True)]


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("fault", ["202", "403", "429", "reset"])
def test_a_blocked_search_is_never_an_empty_list(web, search, name, fault):
    web.fault = lambda asked: fault
    outcome = search(name)
    assert isinstance(outcome, CheckError)
    assert name in outcome.message
    assert KEY not in outcome.message


@pytest.mark.parametrize(
    ("name", "path", "answer"),
    [
        ("searxng", "/search", "<html>Prove that you are human</html>"),
        ("searxng", "/search", {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}),
        ("searxng", "/search", {"results": [{"link": "http://a.test"}]}),
        ("searxng", "/search", {"results": None}),
        ("serper", "/search", {"message": "Not enough credits"}),
        ("brave", "/res/v1/web/search", {"type": "ErrorResponse"}),
        ("wikipedia", "/w/api.php", {"error": {"code": "ratelimited"}}),
    ],
)
def test_a_fault_sent_as_success_is_still_a_fault(web, search, name, path, answer):
    web.serve(path, answer)
    assert isinstance(search(name), CheckError)


@pytest.mark.parametrize(
    ("name", "path", "answer"),
    [("searxng", "/search", {"results": []}), ("brave", "/res/v1/web/search", {"type": "search"})],
)
def test_finding_nothing_is_an_answer_and_is_cached(web, search, name, path, answer):
    web.serve(path, answer)
    assert (search(name), search(name), len(web.asked)) == ([], [], 1)


@pytest.mark.parametrize(
    ("name", "method", "header", "value"),
    [
        ("serper", "POST", "x-api-key", KEY),
        ("brave", "GET", "x-subscription-token", KEY),
        ("tavily", "POST", "authorization", f"Bearer {KEY}"),
    ],
)
def test_a_key_goes_in_its_header_and_to_no_page(web, search, name, method, header, value):
    serve_answer(web, name)
    search(name)
    assert [(asked.method, asked.headers.get(header)) for asked in web.asked] == [(method, value), *[("GET", None)] * 2]


def test_a_key_follows_no_redirect_to_another_server(web, search):
    with Web() as other:
        web.serve("/search", status=307, location=other.url + "/elsewhere")
        search("serper")
        assert "x-api-key" not in other.asked[0].headers


def test_a_missing_key_is_named_at_once_unless_offline(factory, monkeypatch):
    monkeypatch.delenv("TAVILY_API_KEY")
    factory(search="tavily", offline=True)
    with pytest.raises(InputError, match="TAVILY_API_KEY"):
        factory(search="tavily")


@pytest.mark.parametrize(
    ("name", "sent"),
    [("searxng", '"language": "zh"'), ("brave", '"zh-hans"'), ("serper", '"hl":"zh-cn"'), ("ddgs", "l=cn-zh")],
)
def test_the_search_language_follows_the_query(web, search, name, sent):
    search(name, CHINESE)
    assert sent in json.dumps(web.asked[0].params) + web.asked[0].body.decode()


def test_wikipedia_is_asked_in_the_edition_of_the_language(retriever, lookups):
    retriever(search="wikipedia").search([CHINESE], 5)  # here no such name resolves
    assert set(lookups) == {"zh.wikipedia.org"}


def test_a_query_holds_no_operator(web, search):
    search("searxng", "!!g lighthouse :fr <3")
    search("wikipedia", 'The lighthouse NOT insource:/x/ "1,200"')
    assert web.asked[0].params["q"] == "g lighthouse fr 3"
    assert web.asked[1].params["srsearch"].replace(" OR not", "") == "lighthouse OR insource OR x OR 1,200"


def test_wikipedia_gets_a_chinese_clause_in_pieces(web, search):
    search("wikipedia", "灯塔建于1871年，是石塔")
    assert web.asked[0].params["srsearch"].split(" OR ") == ["灯塔", "塔建", "建于", "1871", "年", "是石", "石塔"]


@pytest.mark.parametrize("path", ["/two%20words", "/C++", "/a%2Fb%3F"])
def test_an_address_from_ddgs_is_fetched_as_the_engine_wrote_it(web, search, path):
    web.serve("/html/", f'<div class="result__body"><h2>Light</h2><a href="{web.page(path, FACT)}">Built</a></div>')
    assert [(each.text, each.snippet) for each in search("ddgs")] == [(FACT, False)]


@pytest.mark.parametrize(
    ("name", "status", "answer", "words"),
    [
        ("brave", 422, {"error": {"detail": "The provided subscription token is invalid."}}, "token is invalid"),
        ("serper", 400, {"message": "Not enough credits", "statusCode": 400}, "Not enough credits"),
        ("tavily", 401, {"detail": {"error": f"Wrong API key \x1b[2J{KEY}"}}, "Wrong API key [2J[key]"),
    ],
)
def test_a_refused_account_is_explained_and_not_asked_again(web, retriever, name, status, answer, words):
    for path in ("/search", "/res/v1/web/search"):
        web.serve(path, answer, status)
    opened = retriever(**{**web.settings, "search": name})
    assert all(words in opened.search([query], 5)[0].message for query in ("lighthouse", "ferry"))
    assert len(web.asked) == 1


@pytest.mark.parametrize("ending", ["", "/", "/search", "/search/"])
def test_the_search_url_is_the_root_or_the_endpoint(web, search, ending):
    web.page("/a", FACT)
    assert search("searxng", search_url=web.url + ending)[0].text == FACT


def test_a_search_url_needs_its_scheme(factory):
    with pytest.raises(InputError, match="whole address"):
        factory(search="searxng", search_url="localhost:8888")


def test_the_next_provider_takes_over_and_a_rerun_asks_neither(web, retriever):
    web.page("/a", FACT)
    settings = {**web.settings, "search": "ddgs,searxng"}
    opened = retriever(**settings)
    assert opened.search(["lighthouse"], 5)[0][0].text == FACT
    assert opened.warnings[0].startswith("searched searxng instead of ddgs: ")
    web.asked.clear()
    assert retriever(**settings).search(["lighthouse"], 5)[0][0].text == FACT
    assert web.asked == []


def test_an_empty_fallback_does_not_hide_a_block(search):
    assert "searxng: it found nothing" in search("ddgs,searxng").message


def test_the_default_is_ddgs_then_wikipedia_and_contexts_turn_it_off(tmp_path):
    default = RetrieverFactory(Settings.load(), Cache(tmp_path))
    assert (default.provider_names(), default.provider_names(["A context."])) == (("ddgs", "wikipedia"), ())


@pytest.mark.parametrize("header", [lambda: "1", lambda: formatdate(time.time() + 2.1, usegmt=True)])
def test_retry_after_is_waited_for(web, search, header):
    times = []

    def answer(handler):
        times.append(time.monotonic())
        return handler.answer({"results": []}) if times[1:] else handler.answer("", 429, retry_after=header())

    web.routes["/search"] = answer
    assert search("searxng") == []
    assert times[1] - times[0] >= 1


def test_a_long_retry_after_is_obeyed_without_waiting(web, retriever):
    web.serve("/search", status=429, retry_after="3600")
    opened = retriever(**web.settings)
    assert all("3600 s" in opened.search([query], 5)[0].message for query in ("one", "two"))
    assert len(web.asked) == 1


def test_requests_keep_the_pace(web, retriever, monkeypatch):
    monkeypatch.setattr(Searxng, "rate_limit", RateLimit(2, 0.3))
    start = time.monotonic()
    assert retriever(**web.settings).search(list("abcde"), 5) == [[]] * 5
    assert time.monotonic() - start >= 0.6


def test_a_dead_provider_is_left_alone_and_later_tried_again(web, retriever, monkeypatch):
    web.fault = lambda asked: "500"
    opened = retriever(**web.settings)
    assert all("HTTP 500" in opened.search([f"query {number}"], 5)[0].message for number in range(30))
    assert len(web.asked) == limits.FAILURES_BEFORE_REST
    web.fault, now = lambda asked: None, time.monotonic
    monkeypatch.setattr(
        "longcheck.retrieval.web.rate_limiter.time", type("Later", (), {"monotonic": lambda: now() + 61})
    )
    assert opened.search(["once more"], 5) == [[]]


class Intranet:
    def __init__(self, url):
        self.url, self.asked = url, []

    def search(self, query, language):
        self.asked.append((query, language))
        if query == "fail":
            raise RuntimeError(f"bad key {KEY}")
        return [SearchResult(url=self.url)]


def test_a_provider_object_is_the_only_one_and_is_cached_if_it_has_a_key(web):
    provider, settings = Intranet(web.page("/a", FACT)), Settings.load(allow_private=True)
    for key in (None, None, "intranet", "intranet"):
        provider.cache_key = key
        factory = RetrieverFactory(settings, Cache(settings.cache_dir), provider=provider)
        assert factory.retriever("", None, None).search(["lighthouse"], 5)[0][0].text == FACT
    assert provider.asked == [("lighthouse", "en")] * 3
    [failure] = factory.retriever("", None, None).search(["fail"], 5)
    assert failure.message == "the search failed (Intranet: it raised RuntimeError)"
