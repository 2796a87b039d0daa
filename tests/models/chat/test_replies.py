"""Replies as real models write them: recovered where the meaning is plain, and otherwise a failure."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.chat import Raw, completion, judged, rejection

from longcheck.errors import CheckError
from longcheck.models.chat import ChatReply
from longcheck.verify.llm_stated import read_assessment

REFUTED = judged("false", 0.85)


@pytest.mark.parametrize(
    "reply",
    [
        REFUTED,
        f"<think>Maybe {judged('true')}</think>\n{REFUTED}",
        f"The template opened this block. {judged('true')}</think>{REFUTED}",
        f"Here you are:\n```json\n{REFUTED}\n```\nAnything else?",
        completion('{"label": "false", "confidence": 0.85, "passages": [1], "reason": "The pass', "length"),
        '{"label": "false", "confidence": 0.85, "passages": [1]}',
        '{"Label": False, "Confidence": 85%, "passages": [1,], "query": None,}',
        '{"reason": "Two\nlines, with {braces} and True,]", "label": false, "confidence": 0.85, "passages": 1}',
        f'{{"result": {REFUTED}}}',
        judged("false", "85%"),
        judged("Refuted", 85, ["passage 1"]),
        judged("false", 0.85, [{"number": 1}]),
        '{"label": "false", "confidence": 0.85, "passages": "[1][7]、9"}',
        judged("错误", "8.5/10", ["1"]),
        "**Label:** False\n**Confidence:** 85%\n**Passages:** [1]",
        completion([{"type": "text", "text": REFUTED}]),
        completion(REFUTED, reasoning_content=judged("true")),
    ],
)
def test_a_plain_meaning_is_recovered(server, assess, reply):
    server.says(reply)
    found = assess()
    assert (found.confidence, found.p_true) == pytest.approx((0.85, 0.15))
    assert [item.stance for item in found.evidence] == ["refutes", "neutral"]
    assert len(server.bodies) == 1


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ("", "model_reply"),
        (completion(None), "model_reply"),
        (completion(f"<think>It could be {REFUTED}", "length"), "model_reply"),
        (completion('{"label": "true", "confidence": 1', "length"), "model_reply"),
        (completion('{"label": "tr', "length"), "model_reply"),
        (completion('{"label": "true", "confidence": 0.9, "pass', "length"), "model_reply"),
        (completion('{"label": "true", "confidence": 0.9, "passages": [1', "abort"), "model_reply"),
        ('{"label": "true", "passages": [1]}', "model_reply"),
        ('{"confidence": 0.9, "passages": [1]}', "model_reply"),
        (judged("not true"), "model_reply"),
        (judged("mostly true"), "model_reply"),
        *((judged(confidence=odd), "model_reply") for odd in (8, 140, -0.9, "high", True, float("nan"), [0.9])),
        (f"{judged('true')} or else {REFUTED}", "model_reply"),
        ("The claim may well be true.", "model_reply"),
        ("I'm sorry, but I can't help with that.", "model_refused"),
        (completion(None, refusal="I cannot assist with this."), "model_refused"),
        (Raw("<html>Welcome</html>", headers={"Content-Type": "text/html"}), "model_reply"),
        (Raw({"choices": None}), "model_reply"),
        (Raw({"choices": []}), "model_reply"),
    ],
)
def test_anything_else_is_a_failure(server, assess, reply, code):
    server.says(reply)
    failure = assess(knowledge=True)
    assert isinstance(failure, CheckError)
    assert failure.code == code


def test_an_empty_reply_is_asked_for_once_more(server, assess):
    server.says("", REFUTED)
    assert assess().confidence == 0.85


@pytest.mark.parametrize(
    "cramped",
    [
        completion(None, "length"),
        completion(REFUTED[:12], "length", reasoning_content="Let me see."),
        completion(REFUTED[:-50], "length", reasoning="Let me see."),
        completion(f"<think>Let me see.</think>{REFUTED[:12]}", "length"),
        rejection(400, "Could not finish the message because max_tokens or model output limit was reached."),
    ],
)
def test_a_model_that_thinks_past_its_limit_gets_room(server, assess, cramped):
    server.says(lambda body: REFUTED if body["max_tokens"] > 2000 else cramped)
    found = assess()
    assert (found.confidence, found.reason, len(server.bodies)) == (0.85, "It says so.", 2)


def test_room_to_think_stays_within_the_servers_context(server, assess):
    def reply(body):
        if body["max_tokens"] > 2000:
            return rejection(400, "This model's maximum context length is 4096 tokens.")
        return REFUTED if body["max_tokens"] > 1000 else completion(None, "length")

    server.says(reply)
    assert assess().confidence == 0.85


def test_a_model_that_only_rambles_gets_no_more_room(server, assess):
    server.says(completion("<think>\n\n</think>Well, well, well", "length"))
    assert assess().code == "model_reply"
    assert len({body["max_tokens"] for body in server.bodies}) == 1


@pytest.mark.parametrize("reply", ['{"query": "Harrow Bridge year"}', judged("unknown", query="Harrow Bridge year")])
def test_asking_for_a_search_means_unsure(server, assess, reply):
    server.says(reply)
    found = assess()
    assert (found.confidence, found.query) == (0, "Harrow Bridge year")


def test_a_reply_cannot_steer_the_terminal(server, assess):
    server.says("\x1b[2Jno\nverdict \ud800")
    assert assess().message.isprintable()
    server.says(judged(reason="red\x1b[31m\ntext"))
    assert assess().reason == "red [31m text"


@given(st.data())
def test_a_reply_cut_anywhere_never_says_something_else(data):
    whole = judged("false", 85, [12], reason='It says "1907".')
    reply = ChatReply(text=whole[: data.draw(st.integers(0, len(whole)))], cut_off=True)
    try:
        found = read_assessment(reply, shown=12)
    except CheckError:
        assert "[12]" not in reply.text
    else:
        assert found.confidence == 0.85
        assert found.stances == {11: "refutes"}


PIECES = ['{"label":', '"true"', ',"confidence":', "0.9", "1e999", ',"passages":', "[", "]", "}", '"', "\\", "</think>"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_text_is_a_failure_or_within_bounds(text):
    try:
        found = read_assessment(ChatReply(text=text), shown=2)
    except CheckError as failure:
        assert failure.message.isprintable()
    else:
        assert 0 <= found.confidence <= 1
        assert set(found.stances) <= {0, 1}
