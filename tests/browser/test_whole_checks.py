"""The paste page over the real checker, with the web and the LLM as loopback stand-ins."""

import json
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from support.chat import judged, rejection
from support.serving import serving
from support.web import Web

from longcheck import Checker
from longcheck.cli import main
from longcheck.report.html import render_html
from longcheck.report.stored import parse_report
from longcheck.server.access import Access

OPENED = "The Varn Bridge opened in 1932."
SOURCE = f"{OPENED} It carries a railway over the river Oster. The piers of the bridge are made of granite."


@pytest.fixture
def page_of(visit):
    with ExitStack() as stack:
        yield lambda checker: visit(stack.enter_context(serving(checker, Access())))


def check(page, text=None, source=None):
    if source:
        page.locator("#own-sources").evaluate("(details) => (details.open = true)")
        page.get_by_label("Source text").fill(source)
    if text:
        page.get_by_label("Text to check").fill(text)
    page.get_by_role("button", name="Check the facts").click()


def saved_usage(page):
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save JSON").click()
    return parse_report(saved.value.path().read_bytes()).usage


@pytest.mark.usefixtures("chromium_alone")
def test_a_correction_is_applied_with_one_click_and_only_its_claim_is_read_again(page_of):
    page = page_of(Checker(search="none"))
    draft = "🌉 The piers are made of granite.\r\n\r\nThe Varn Bridge opened in 1931. It carries a railway."
    page.get_by_label("Choose a file").set_input_files({"name": "a.md", "mimeType": "", "buffer": draft.encode()})
    expect(page.locator("#file-list")).to_contain_text("a.md")
    check(page, source=SOURCE)
    assert saved_usage(page).searches == 3
    expect(page.locator("#report")).not_to_contain_text("context 1")
    page.get_by_role("button", name="Edit the text").click()
    expect(page.locator("#problems")).to_contain_text(OPENED)
    page.get_by_role("button", name="Change 1931 to 1932").click()
    expect(page.get_by_label("Text to check")).to_have_value(draft.replace("1931", "1932").replace("\r", ""))
    check(page)
    expect(page.locator(".score")).to_contain_text("100%")
    assert saved_usage(page).searches == 1

    page.get_by_role("button", name="Edit the text").click()
    check(page, source=SOURCE.replace("granite", "steel"))
    expect(page.locator(".fix")).to_contain_text("granite")


def test_with_a_web_provider(page_of):
    with Web() as web:
        url = web.page("/varn", SOURCE, title="The Varn Bridge")
        page = page_of(Checker(**web.settings, cache=False))
        check(page, "The Varn Bridge opened in 1931.")
        expect(page.locator(f".fix a[href^='{url}']")).to_be_visible()

        web.fault = lambda asked: "500"
        page.get_by_role("button", name="Edit the text").click()
        check(page, "The Holm ferry closed in 1950.")
        expect(page.locator(".incomplete")).to_be_visible()
        assert "--" not in page.locator("#report").inner_text()


def test_with_a_model(page_of, server):
    model = {"model": "stand-in", "base_url": server.url, "decomposer": "rules", "allow_knowledge": True}
    page = page_of(Checker(search="none", **model))
    server.says(judged(passages=[]))
    check(page, "Owls hunt at night.", SOURCE)
    expect(page.locator(".proof:visible")).to_contain_text("Supported by the model’s own knowledge")

    server.says(rejection(404, "No such model"))
    page.get_by_role("button", name="Edit the text").click()
    check(page, "Bats hunt at night.")
    expect(page.get_by_role("alert")).to_contain_text("does not serve the model")
    assert "--" not in page.get_by_role("alert").inner_text()
    expect(page.get_by_label("Text to check")).to_have_value("Bats hunt at night.")


def test_the_audit_quotes_the_passage_that_contradicts(page_of):
    with Web() as web:
        url = web.page(
            "/varn", "The Varn Bridge opened to great cheers from the people of the town.", "Its opening was in 1932."
        )
        page = page_of(Checker(**web.settings, cache=False))
        check(page, f"The Varn Bridge opened in 1931 [1].\n\n[1]: {url}")
        expect(page.locator(".audit .refuted blockquote")).to_contain_text("1932")


@pytest.mark.parametrize(
    ("claim", "other"),
    [
        (OPENED, "Traffic first crossed the Varn Bridge at its opening in 1936."),
        ("The Varn Bridge was designed by Ilse Marrow.", "The designer of the Varn Bridge was Tom Reyk."),
        ("The Varn Bridge is free to cross.", "Drivers pay a toll to cross the Varn Bridge."),
    ],
)
def test_a_source_that_disagrees_is_not_folded_away(visit, tmp_path, claim, other):
    report = Checker().check(claim, contexts=[claim, other])
    (tmp_path / "report.html").write_text(render_html(report), encoding="utf-8")
    expect(visit((tmp_path / "report.html").as_uri()).locator(".passage.refuted:visible")).to_contain_text(other)


def test_a_batch_report_names_its_row_and_leads_back_to_the_index(visit, tmp_path):
    row = {"id": "q7", "prompt": "When?", "response": "The **Varn Bridge** opened in 1931.", "contexts": [SOURCE]}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    assert main(["batch", "rows.jsonl", "--out", "out.jsonl", "--html", "index.html"]) == 0
    page = visit(tmp_path.as_uri(), "/index.html")
    page.get_by_role("link", name="The Varn Bridge opened in 1931.").click()
    expect(page).to_have_title("Fact check: q7")
    page.get_by_role("link", name="All answers").click()
    expect(page).to_have_url((tmp_path / "index.html").as_uri())
