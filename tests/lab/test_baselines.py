import itertools

import pytest
from support.chat import completion, last_message

from longcheck.errors import CheckError
from longcheck.lab.baselines import FireVerifier, SafeVerifier, f1_at_k
from longcheck.records import Claim, Counts, Passage

CLAIM = "The Harrow Bridge opened in 1902."


class FakeRetriever:
    """A retriever whose every search finds passages named after the query."""

    can_search = True

    def __init__(self, name=str):
        self.queries, self._name = [], name

    def search(self, queries, limit):
        self.queries += queries
        return [
            [Passage(f"{self._name(query)} hit {rank}", "https://example.org") for rank in range(limit)]
            for query in queries
        ]


def same(text, earlier):
    return text in earlier


def fire(claim, chat, retriever, settings, repeats, method=FireVerifier):
    [finished] = method(chat, settings, repeats).verify([Claim(text=claim)], retriever)
    return finished[0]


def safe(claim, chat, retriever, settings):
    return fire(claim, chat, retriever, settings, same, SafeVerifier)


def searching(then="False"):
    numbers = itertools.count(1)
    return lambda body: (
        f"Unsure.\nSearch: query {next(numbers)}" if "Search:" in body["messages"][0]["content"] else then
    )


def test_fire_may_answer_without_a_search(server, connect):
    server.says("It is well known.\n**Final answer:** True")
    chat, settings = connect()
    found = fire(CLAIM, chat, FakeRetriever(), settings, same)
    assert (found.label, found.basis, found.steps) == (True, "knowledge", ())


@pytest.mark.parametrize(
    "reply",
    [
        "It opened in 1907.\nVerdict: False",
        "It opened in 1907.\nTherefore, the claim is **false**.",
        "True, it is a bridge, but it opened in 1907. False",
        "I can't find 1902 anywhere.\nFalse",
    ],
)
def test_a_reasoned_answer_is_read_from_its_end(server, connect, reply):
    server.says(reply)
    chat, settings = connect()
    assert fire(CLAIM, chat, FakeRetriever(), settings, same).label is False


def test_doubt_before_a_query_is_no_refusal(server, connect):
    server.says("I cannot verify this yet.\nSearch: Harrow Bridge", "False")
    chat, settings = connect()
    found = fire(CLAIM, chat, FakeRetriever(), settings, same)
    assert [step.query for step in found.steps] == ["Harrow Bridge"]


def test_fire_sees_three_snippets_a_search_for_five_searches(server, connect):
    server.says(searching())
    chat, settings = connect()
    found = fire(CLAIM, chat, FakeRetriever(), settings, same)
    assert (found.label, found.stop, len(found.steps)) == (False, "search_limit", 5)
    assert [last_message(body).count("<snippet>") for body in server.bodies] == [0, 3, 6, 9, 12, 15]


def test_fire_stops_on_repeats(server, connect):
    chat, settings = connect(cache=False)
    server.says("Search: bridge", "Search: bridge", "False")
    found = fire(CLAIM, chat, FakeRetriever(), settings, same)
    assert (found.stop, len(found.steps)) == ("repeated_query", 1)
    server.says(searching())
    found = fire(CLAIM, chat, FakeRetriever(lambda _: "the same"), settings, same)
    assert (found.stop, len(found.steps)) == ("repeated_results", 2)


def test_safe_always_searches_five_times(server, connect):
    server.says(*["bridge"] * 5, "True")
    chat, settings = connect(confidence="probability")
    retriever = FakeRetriever()
    assert safe(CLAIM, chat, retriever, settings).verdict == "supported"
    assert (retriever.queries, chat.usage.model_calls) == (["bridge"] * 5, 6)


@pytest.mark.parametrize(
    "reply",
    [
        "Perhaps.",
        "True or false, who knows",
        "No idea",
        "I cannot say if the claim is true.",
        "No, I can't help with that.",
        completion("True, but", "length"),
    ],
)
def test_an_unclear_reply_is_no_label(server, connect, reply):
    server.says(reply)
    chat, settings = connect()
    found = fire(CLAIM, chat, FakeRetriever(), settings, same)
    assert (found.verdict, found.label) == ("failed", None)


def test_a_failed_search_is_no_label(server, connect):
    server.says("bridge")
    chat, settings = connect()
    retriever = FakeRetriever()
    retriever.search = lambda *_: [CheckError("search_failed", "down")]
    assert safe(CLAIM, chat, retriever, settings).error.code == "search_failed"


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        (Counts(supported=4, refuted=1), 2 * 0.8 * 0.5 / 1.3),
        (Counts(supported=16, unverifiable=16), 2 / 3),
        (Counts(), 0),
        (Counts(supported=8, failed=1), None),
    ],
)
def test_f1_at_k(counts, expected):
    assert f1_at_k(counts, 8) == pytest.approx(expected)
