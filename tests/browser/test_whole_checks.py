"""The paste page over the real checker, with the web and the LLM as loopback stand-ins."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from support.chat import judged, rejection
from support.serving import serving
from support.web import Web

from longcheck import Checker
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
