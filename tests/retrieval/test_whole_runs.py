"""Whole checks with the real encoders, over a loopback web."""

import json
import random
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.web import FAULTS

from longcheck import Checker, SearchResult
from longcheck.cli import main
from longcheck.retrieval.web import limits

PAGES = {
    "/light": [
        "Building of the Skerry Lighthouse was finished in 1871.",
        "The Skerry Lighthouse stands 42 metres tall.",
    ],
    "/keeper": ["Edda Marlow served as the first keeper of the Skerry Lighthouse."],
    "/ferry": ["The Holm ferry has room for 120 passengers.", "The Holm ferry sails twice a day."],
    "/birds": ["Puffins breed on Tern Island every summer."],
}
ANSWER = (
    "The Skerry Lighthouse was finished in 1871. The Holm ferry carries 450 passengers. "
    "Edda Marlow was the first keeper of the Skerry Lighthouse. Puffins breed on Tern Island."
)
VERDICTS = ["supported", "refuted", "supported", "supported"]


@pytest.fixture(autouse=True)
def lookups():
    """Unlike the rest of this folder, these tests may have to download the encoders."""


@pytest.fixture
def web(web):
    for path, paragraphs in PAGES.items():
        web.page(path, *paragraphs, title=path.strip("/").title())
    return web


def verdicts(report):
    return [claim.verdict for claim in report.claims]


def name_of(asked):
    return asked.params.get("q", asked.path)


def test_a_second_run_and_an_offline_one_make_no_request(web):
    first = Checker(**web.settings).check(ANSWER)
    assert verdicts(first) == VERDICTS
    web.asked.clear()
    assert Checker(**web.settings).check(ANSWER).claims == first.claims
    assert Checker(**web.settings, offline=True).check(ANSWER).claims == first.claims
    assert web.asked == []


def test_random_faults_give_evidence_or_a_cause_and_a_rerun_asks_only_for_what_is_missing(web, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "SILENT_SECONDS", 2)
    delivered, met = set(), set()

    def at_random(asked):
        name = name_of(asked)
        chance = random.Random(f"{name} {sum(name_of(earlier) == name for earlier in web.asked)}")
        if chance.random() < 0.3 or name == "/ferry":
            met.add(fault := chance.choice(FAULTS))
            return fault
        return delivered.add(name)

    web.fault = at_random
    report = Checker(**web.settings).check(ANSWER)
    assert met
    for claim, expected in zip(report.claims, VERDICTS, strict=True):
        if claim.verdict == "failed":
            assert "search" in claim.error.message
        else:
            assert claim.verdict == expected
            assert claim.evidence[0].text in " ".join(PAGES[claim.evidence[0].url.removeprefix(web.url)])

    web.fault = lambda asked: None
    web.asked.clear()
    assert verdicts(Checker(**web.settings).check(ANSWER)) == VERDICTS
    assert "/ferry" in web.paths
    assert not delivered & set(map(name_of, web.asked))


def test_a_dead_search_fails_every_claim_and_gives_no_score(web):
    web.fault = lambda asked: "429"
    report = Checker(**web.settings).check(ANSWER)
    assert (set(verdicts(report)), report.score) == ({"failed"}, None)
    assert {claim.error.code for claim in report.claims} == {"rate_limited"}


@pytest.mark.parametrize("fault", ["500", "challenge"])
def test_a_claim_whose_pages_could_not_be_read_fails_and_the_next_batch_tries_it_again(web, fault):
    rows = [{"claims": ["The Holm ferry has a red funnel."]}, {"claims": PAGES["/birds"]}]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    flags = ["--out", "out.jsonl", "--search", "searxng", "--search-url", web.url, "--allow-private"]

    def run():
        status = main(["batch", "rows.jsonl", *flags])
        return status, [json.loads(line)["claims"][0]["verdict"] for line in Path("out.jsonl").read_text().splitlines()]

    web.fault = lambda asked: fault if asked.path in PAGES else None
    assert run() == (3, ["failed", "supported"])
    web.fault = lambda asked: None
    assert run() == (0, ["unverifiable", "supported"])


def test_four_citations_get_the_four_outcomes(web):
    text = (
        f"The Skerry Lighthouse was finished in 1871 [1]. The Holm ferry carries 450 passengers [2]. "
        f"Edda Marlow was the first keeper of the Skerry Lighthouse [3]. Puffins breed on Tern Island [4].\n\n"
        f"[1]: {web.url}/light\n[2]: {web.url}/ferry\n[3]: {web.url}/birds\n[4]: {web.url}/gone\n"
    )
    citations = [claim.citations[0] for claim in Checker(**web.settings).check(text).claims]
    assert [citation.outcome for citation in citations] == ["backs", "contradicts", "silent", "unopened"]
    assert "120 passengers" in citations[1].passage
    assert "404" in citations[3].problem


def test_ctrl_c_ends_a_stalled_run_and_keeps_what_was_fetched(web, tmp_path):
    (tmp_path / "answer.md").write_text(ANSWER)
    web.fault = lambda asked: "stall" if asked.path == "/keeper" else None
    flags = ["--search", "searxng", "--search-url", web.url, "--allow-private", "--json", "report.json"]
    # Started in the background, as CI may be, a process inherits an ignored SIGINT.
    program = (
        "import signal, sys, longcheck.cli as c; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "sys.exit(c.main())"
    )
    command = [sys.executable, "-c", program, "check", "answer.md", *flags]
    run = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    while "/keeper" not in web.paths:
        assert run.poll() is None
        time.sleep(0.05)
    run.send_signal(signal.SIGINT)
    assert "Traceback" not in run.communicate()[1]
    assert run.returncode == 130

    searched = [name_of(asked) for asked in web.asked if asked.path == "/search"]
    web.fault = lambda asked: None
    web.asked.clear()
    assert verdicts(Checker(**web.settings).check(ANSWER)) == VERDICTS
    assert set(searched) - set(map(name_of, web.asked))


@pytest.mark.parametrize(
    ("trust_in_rival", "verdict"), [(0.2, "supported"), (0.5, "unverifiable"), (1.0, "unverifiable")]
)
def test_a_page_that_disagrees_withholds_support_unless_it_is_trusted_less(web, trust_in_rival, verdict):
    rival = web.page("/rival", "The Holm ferry has room for 450 passengers.").replace("127.0.0.1", "localhost")
    results = [SearchResult(url=url, title="Ferry", snippet="") for url in (f"{web.url}/ferry", rival)]
    provider = SimpleNamespace(search=lambda query, language: results)
    checker = Checker(provider=provider, allow_private=True, authority={"localhost": trust_in_rival})
    (claim,) = checker.check(claims=["The Holm ferry has room for 120 passengers."]).claims
    assert claim.verdict == verdict
    assert rival in [each.url for each in claim.evidence if each.stance == "refutes"]
