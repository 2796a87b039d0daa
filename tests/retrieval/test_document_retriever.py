import time

import pytest

from longcheck.errors import CheckError
from longcheck.records import Page
from longcheck.retrieval.web import limits

BUILT = "The lighthouse was built in 1871."
KEEPER = "Its first keeper was Edda Marlow."
ANSWER = (
    "The Skerry lighthouse was built in 1871 from granite quarried on the mainland. Its first keeper, Edda Marlow, "
    "tended the lamp for thirty winters and kept a diary of every storm. The tower was automated in 1964, and its "
    "cottage now houses a small museum of seabirds."
)


def texts(passages):
    return [passage.text for passage in passages]


def test_contexts_belong_to_one_document_and_add_to_the_sources(factory, tmp_path):
    (tmp_path / "own.txt").write_text(BUILT)
    shared = factory(sources="own.txt")
    [first] = shared.retriever("", ["The lighthouse is white."], None).search(["lighthouse"], 5)
    [second] = shared.retriever("", None, None).search(["lighthouse"], 5)
    assert (texts(first), texts(second)) == (["The lighthouse is white.", BUILT], [BUILT])
    assert all(passage.own for passage in first)


def test_a_few_contexts_are_offered_even_with_no_word_in_common(retriever):
    [found] = retriever(contexts=[BUILT, Page(text=KEEPER, url="notes/7")]).search(["Who tended the beacon?"], 5)
    assert {(passage.url, passage.text) for passage in found} == {("context:1", BUILT), ("notes/7", KEEPER)}


def test_half_an_emoji_breaks_nothing(web, retriever):
    half = "lighthouse \ud83d"
    web.serve("/search", {"results": [{"url": web.url + "/\ud83d", "title": half, "content": half}]})
    opened = retriever(half, [Page(text=half, url=half, title=half)], **web.settings)
    assert texts(opened.search([half], 5)[0]) == ["lighthouse \ufffd"] * 2
    assert opened.cited([web.url + "/\ud83e"], half) == {}


def test_empty_contexts_are_a_place_with_nothing_in_it(retriever):
    assert not retriever().can_search
    assert retriever(contexts=[]).can_search
    assert (
        retriever(contexts=[]).search(["lighthouse"], 5) == retriever(contexts=[" "]).search(["lighthouse"], 5) == [[]]
    )


def test_with_the_web_off_nothing_is_fetched(web, retriever):
    linked = web.page("/linked", KEEPER)
    opened = retriever(sources=web.page("/source", BUILT), allow_private=True, search_url=web.url)
    opened.prefetch(["lighthouse"], [linked])
    assert opened.recall("lighthouse", 5) == []
    assert texts(opened.search(["lighthouse"], 5)[0]) == [BUILT]
    assert opened.cited([linked], "keeper") == {}
    with pytest.raises(CheckError, match="--check-citations"):
        opened.open(linked, "keeper", 5)
    assert (web.paths, opened.usage.searches) == (["/source"], 1)


def test_check_citations_opens_cited_pages_and_nothing_more(web, retriever):
    cited, linked = web.page("/cited", BUILT), web.page("/linked", KEEPER)
    opened = retriever(contexts=[], check_citations=True, allow_private=True)
    assert texts(opened.open(cited, "lighthouse", 5)) == [BUILT]
    assert opened.cited([linked], "keeper") == {}
    assert opened.search(["lighthouse"], 5) == [[]]
    assert web.paths == ["/cited"]


@pytest.mark.parametrize(("reuse", "recalled"), [(True, ["Own notes.", KEEPER]), (False, ["Own notes."])])
def test_recall_gives_own_pages_and_those_read_without_a_request(web, factory, reuse, recalled):
    web.page("/a", BUILT, KEEPER)
    shared = factory(**web.settings, reuse_pages=reuse)
    opened = shared.retriever("", ["Own notes."], None)
    opened.search(["lighthouse"], 5)
    assert texts(opened.recall("keeper", 1)) == recalled
    assert shared.retriever("", None, None).recall("keeper", 5) == []
    assert (web.paths, opened.usage.searches) == (["/search", "/robots.txt", "/a"], 1)


def test_a_repeated_query_or_page_is_asked_for_once_even_with_no_cache(web, retriever, tmp_path):
    web.page("/a", BUILT, KEEPER)
    opened = retriever(**web.settings, cache=False)
    first, again, _ = opened.search(["lighthouse built", " Lighthouse  built", "keeper"], 5)
    assert [first] == [again] == opened.search(["lighthouse built"], 5)
    assert sorted(web.paths) == ["/a", "/robots.txt", "/search", "/search"]
    assert (opened.usage.searches, opened.usage.pages) == (2, 1)
    assert not (tmp_path / "cache").exists()


def test_results_do_not_depend_on_which_request_ends_first(web, retriever):
    for name in "abcd":
        web.page(f"/{name}", BUILT, KEEPER)
    seen = []
    for order in ("abcd", "dcba"):
        web.fault = lambda asked, order=order: time.sleep(0.05 * (order.find(asked.path[1:]) + 1))
        opened = retriever(**web.settings, cache=False)
        seen.append((opened.search(["lighthouse", "keeper"], 2), opened.recall("Edda", 3)))
    assert seen[0] == seen[1]


def test_prefetching_starts_the_work_and_changes_no_result(web, retriever):
    web.page("/a", BUILT)
    opened = retriever(**web.settings)
    opened.prefetch(["lighthouse"])
    while "/a" not in web.paths:
        assert not web.closing.wait(0.01)
    assert (opened.recall("lighthouse", 5), opened.usage.searches) == ([], 0)
    assert texts(opened.search(["lighthouse"], 5)[0]) == [BUILT]
    assert web.paths == ["/search", "/robots.txt", "/a"]


def test_offline_replays_and_says_what_is_missing(web, retriever):
    web.page("/a", BUILT)
    [first] = retriever(**web.settings).search(["lighthouse"], 5)
    replayed, missing = retriever(**web.settings, offline=True).search(["lighthouse", "keeper"], 5)
    assert (replayed, missing.code, len(web.asked)) == (first, "offline", 3)


def test_references_are_followed_within_a_budget(web, retriever):
    urls = [web.page(f"/{number}", BUILT, KEEPER) + "#note" for number in range(30)]
    opened = retriever(**web.settings)
    first = opened.cited(urls, "keeper")
    assert {url: passage.text for url, passage in first.items()} == dict.fromkeys(urls[:3], KEEPER)
    for _ in range(10):
        opened.cited(urls, "keeper")
    assert len(set(web.paths) - {"/robots.txt"}) == limits.REFERENCES_PER_DOCUMENT


def test_a_link_between_own_files_is_looked_up(retriever, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.md").write_text("The lighthouse had [a keeper](the%20keeper.md#life).")
    (tmp_path / "notes" / "the keeper.md").write_text(KEEPER)
    opened = retriever(sources="notes")
    [link] = opened.search(["lighthouse"], 1)[0][0].links
    assert opened.cited([link.url], "nothing alike")[link.url].text == KEEPER


def test_a_copy_of_the_text_is_no_evidence_but_a_source_that_it_quotes_is(web, retriever):
    chatter = [f"Reader {number} wrote about ferries, tides and the price of tea." for number in range(20)]
    copy = web.page("/copy", ANSWER.replace("small", "little"), *chatter)
    part = web.page("/part", ANSWER.partition(" The tower")[0])
    quoted = web.page("/quoted", ANSWER.partition(" Its")[0], *chatter)
    opened = retriever(ANSWER.replace("granite", "[granite](https://example.org/granite)"), **web.settings)
    found = opened.search(["Skerry lighthouse"], 9)[0] + opened.recall("Skerry", 9)
    assert {passage.url for passage in found} == {quoted}
    assert opened.cited([copy], "Skerry") == {}
    assert [warning.split()[0] for warning in opened.warnings] == [copy, part]


def test_one_claim_and_own_sources_are_never_copies(web, retriever):
    claim = ANSWER.replace(". ", "; ")
    web.page("/a", claim)
    assert retriever(claim, **web.settings).search(["Skerry lighthouse"], 1)[0]
    assert retriever(ANSWER, contexts=[ANSWER]).search(["Skerry lighthouse"], 1)[0]


@pytest.mark.parametrize("rule", [{"include_domains": "good.test"}, {"exclude_domains": "bad.test"}])
def test_ruled_out_sites_are_not_even_asked(web, retriever, rule):
    good, bad = (f"http://www.{name}.test:{web.port}" for name in ("good", "bad"))
    web.page("/a", BUILT)
    web.serve("/moved", status=302, location=f"{bad}/a")
    results = [{"url": url, "content": BUILT} for url in (f"{bad}/a", f"{good}/moved", f"{good}/a")]
    web.serve("/search", {"results": results})
    opened = retriever(**web.settings, **rule)
    assert [passage.url for passage in opened.search(["lighthouse"], 5)[0]] == [f"{good}/a"]
    assert opened.cited([f"{bad}/a"], "lighthouse") == {}
    assert not any("bad" in asked.headers["host"] for asked in web.asked)
    assert web.asked[0].params["q"] == ("lighthouse site:good.test" if "include_domains" in rule else "lighthouse")
