"""The real embedded engine, with a stand-in model for what it doubts."""

import json
import re

import pytest
from support.chat import completion, last_message, rejection

from longcheck import Checker
from longcheck.errors import InputError

SOURCE = "The Varn Bridge opened in 1932. It carries a railway. Its piers are made of granite. The deck is 412 m long."
RIGHT, DOUBTED = "The Varn Bridge carries a railway.", "The Varn Bridge is loved by anglers."


def asked_in(body):
    return re.findall(r"<claim number=.*?>(.*?)</claim>", last_message(body))


def saying(label, about="Varn"):
    """Gives every claim one label, on the passages that hold a word."""

    def reply(body):
        cited = [int(number) for number in re.findall(rf"^\[(\d+)\] .*{about}", last_message(body), re.MULTILINE)]
        entry = {"passages": cited, "label": label, "confidence": 0.95}
        return json.dumps({"claims": [{"claim": at + 1, **entry} for at in range(len(asked_in(body)))]})

    return reply


@pytest.fixture
def escalate(server):
    checker = Checker(model="stand-in", base_url=server.url, escalate=True, search="none")
    return lambda *sentences: checker.check(" ".join(sentences), contexts=[SOURCE])


def test_a_right_answer_costs_no_request(server, escalate):
    assert (escalate(RIGHT).score, server.bodies) == (1, [])


def test_doubted_and_red_claims_share_one_request_with_their_excerpts(server, escalate):
    server.says(saying("false", "1932"))
    red = "The Varn Bridge opened in 1931."
    report = escalate(RIGHT, DOUBTED, red)
    [body] = server.bodies
    assert asked_in(body) == [DOUBTED, red]
    assert last_message(body).count("opened in 1932") == 1
    assert [claim.engine for claim in report.claims] == ["embedded", "llm", "llm"]
    assert "opened in 1932" in report.claims[2].proof[0].text


def test_the_model_can_confirm_a_claim_only_by_a_passage(server, escalate):
    server.says(saying("true"), saying("true", "no passage has this"))
    assert escalate(DOUBTED).claims[0].verdict == "supported"
    assert escalate("The Varn Bridge is loved by painters.").claims[0].verdict == "unverifiable"


@pytest.mark.parametrize(
    "claim", ["The Varn Bridge opened in 1931.", "The deck is 412 km long.", "The Varn Bridge has 17 towers."]
)
def test_the_model_cannot_confirm_a_value_that_its_passages_lack(server, escalate, claim):
    server.says(saying("true", ""))
    [checked] = escalate(claim).claims
    assert (checked.verdict, checked.engine) == ("unverifiable", "llm")


def test_one_flagged_claim_fails_alone(server, escalate):
    def reply(body):
        is_flagged = any("smugglers" in claim for claim in asked_in(body))
        return rejection(403, "Your input was flagged for violence") if is_flagged else saying("unknown")(body)

    server.says(reply)
    report = escalate(RIGHT, DOUBTED, "The Varn Bridge was used by smugglers.")
    assert [claim.verdict for claim in report.claims] == ["supported", "unverifiable", "failed"]


@pytest.mark.parametrize("reply", ['{"claims": []}', completion('{"claims": [{"claim": 1, "label": "true"', "length")])
def test_a_reply_that_leaves_the_claim_out_or_breaks_off_is_no_verdict(server, escalate, reply):
    server.says(reply)
    assert escalate(DOUBTED).claims[0].verdict == "failed"


def test_it_needs_a_model():
    with pytest.raises(InputError, match="--escalate needs --model"):
        Checker(escalate=True)
