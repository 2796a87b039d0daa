import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from support.reports import HOSTILE, hostile_report
from support.serving import ScriptedChecker, serving

from longcheck.errors import InputError
from longcheck.report.stored import parse_report
from longcheck.server.access import Access
from longcheck.settings import Settings


@pytest.fixture
def scripted():
    checker = ScriptedChecker()
    checker.settings = Settings(sources="notes")
    return checker


@pytest.fixture
def paste_page(visit, scripted):
    with ExitStack() as stack:
        yield lambda access=None, **options: visit(stack.enter_context(serving(scripted, access)), **options)
        scripted.gate.set()


def submit(page, text="The Varn Bridge opened in 1931."):
    page.get_by_label("Text to check").fill(text)
    page.get_by_role("button", name="Check the facts").click()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_from_pasting_through_progress_to_the_proof(paste_page, scripted, serious_violations, scheme, width):
    page = paste_page(color_scheme=scheme, width=width)
    page.get_by_text("Your own sources").click()
    page.get_by_label("Source text").fill("It opened in 1932.")
    assert serious_violations(page) == []
    scripted.gate.clear()
    submit(page)
    expect(page.get_by_role("status")).to_have_text("2 of 8 claims checked")
    expect(page.locator("#arrivals li")).to_contain_text(["Supported", "ContradictedThe Varn Bridge opened in 1931."])
    assert serious_violations(page) == []
    assert [source.text for source in scripted.calls[0]["contexts"]] == ["It opened in 1932."]

    scripted.gate.set()
    expect(page.locator(".score")).to_contain_text("62%")
    assert serious_violations(page) == []
    page.get_by_role("button", name="Contradicted").click()
    expect(page.locator(".pin:visible")).to_have_count(2)
    page.get_by_label("Claim 7: Contradicted").click()
    expect(page.locator(".proof:visible")).to_contain_text("Holm is 320 m long.")


@pytest.mark.usefixtures("chromium_alone")
def test_files_go_up_and_reports_come_down(paste_page, scripted, tmp_path):
    (tmp_path / "draft.md").write_text("# Café\n\nIt opened.", encoding="utf-16")
    (tmp_path / "notes.txt").write_text("It opened in 1932.")
    page = paste_page()
    page.get_by_label("Choose a file").set_input_files(tmp_path / "draft.md")
    page.get_by_label("Add source files").set_input_files(tmp_path / "notes.txt")
    page.get_by_role("button", name="Check the facts").click()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save JSON").click()
    assert parse_report(saved.value.path().read_bytes()) == scripted.report
    assert (scripted.calls[0]["text"].title, scripted.calls[0]["contexts"][0].title) == ("Café", "notes.txt")


def test_the_text_can_be_mended_and_checked_again(paste_page, scripted):
    page = paste_page()
    submit(page, "First try.")
    page.get_by_role("button", name="Edit the text").click()
    expect(page.get_by_label("Text to check")).to_have_value("First try.")
    submit(page, "Second try.")
    expect(page.locator(".proof:visible")).to_have_id("claim-1")
    page.keyboard.press("j")
    page.keyboard.press("j")
    expect(page.locator(".proof:visible")).to_have_id("claim-3")
    assert [call["text"] for call in scripted.calls] == ["First try.", "Second try."]


@pytest.mark.usefixtures("chromium_alone")
def test_a_refusal_is_shown_and_the_text_is_kept(paste_page, scripted):
    page = paste_page()
    submit(page, " ")
    expect(page.get_by_role("alert")).to_have_text("Paste a text or choose a file first.")
    submit(page, "a" * 10_001)
    expect(page.get_by_role("alert")).to_contain_text("10,001 characters")
    scripted.fault = InputError(HOSTILE)
    submit(page, "Kept.")
    expect(page.get_by_role("alert")).to_have_text(HOSTILE)
    expect(page.get_by_label("Text to check")).to_have_value("Kept.")


def test_stop_goes_back_to_the_text(paste_page, scripted):
    page = paste_page()
    scripted.gate.clear()
    submit(page)
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_label("Text to check")).to_be_focused()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_page_asks_for_the_token(paste_page):
    page = paste_page(Access(token="a-long-enough-secret"))
    page.get_by_label("Access token").fill("wrong")
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("token is missing or wrong")
    page.get_by_label("Access token").fill("a-long-enough-secret")
    submit(page)
    expect(page.locator(".score")).to_be_visible()


def test_hostile_text_stays_text_even_without_the_policy(paste_page, scripted):
    scripted.report = hostile_report()
    scripted.gate.clear()
    page = paste_page(bypass_csp=True)
    submit(page, HOSTILE)
    expect(page.locator("#arrivals .said")).to_have_text([HOSTILE + "2", HOSTILE])
    scripted.gate.set()
    expect(page.locator("#report h1")).to_have_text(HOSTILE)
    assert page.evaluate("window.hacked") is None


def upload(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_reloading_and_going_back_lose_nothing_until_it_is_cleared(paste_page, scripted):
    page = paste_page()
    page.get_by_label("Add source files").set_input_files(upload("notes.txt", "It opened in 1932."))
    page.get_by_label("Source text").fill("It is long.")
    scripted.gate.clear()
    submit(page, "Kept.")
    expect(page.get_by_role("status")).to_have_text("2 of 8 claims checked")
    page.reload()
    scripted.gate.set()
    expect(page.locator(".score")).to_be_visible()
    assert scripted.calls[0] == scripted.calls[1]
    page.reload()
    expect(page.locator(".score")).to_be_visible()
    assert len(scripted.calls) == 2

    page.go_back()
    expect(page.get_by_label("Text to check")).to_have_value("Kept.")
    expect(page.get_by_label("Source text")).to_have_value("It is long.")
    expect(page.locator("#context-list")).to_contain_text("notes.txt")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear everything").click()
    expect(page.get_by_label("Text to check")).to_have_value("")
    assert page.evaluate("Promise.all(['draft', 'files', 'result'].map(openStorage().get))") == [None] * 3


@pytest.mark.parametrize(
    ("source", "message"), [(" ", "Add a source"), ("https://a.example/varn", "An address is not")]
)
def test_with_the_web_off_the_form_asks_for_a_real_source(paste_page, scripted, source, message):
    scripted.settings = Settings(search="none")
    page = paste_page()
    page.get_by_label("Source text").fill(source)
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text(message)
    expect(page.get_by_label("Source text")).to_be_focused()
    page.keyboard.type("x")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert scripted.calls == []


def test_a_mended_source_file_replaces_the_faulty_one(paste_page, scripted):
    page = paste_page()
    page.get_by_label("Add source files").set_input_files(upload("notes.txt", " "))
    expect(page.locator("#context-list li")).to_have_count(1)
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("notes.txt")
    page.get_by_label("Add source files").set_input_files(upload("notes.txt", "It opened in 1932."))
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator("#context-list li")).to_have_count(1)
    page.get_by_label("Remove notes.txt").click()
    expect(page.get_by_label("Add source files")).to_be_focused()


def test_every_dropped_file_is_kept(paste_page):
    page = paste_page()
    files = page.evaluate_handle(
        """() => {
            const transfer = new DataTransfer();
            for (const name of ["draft.md", "one.txt", "two.txt"]) transfer.items.add(new File(["Text."], name));
            return transfer;
        }"""
    )
    page.dispatch_event("#text", "drop", {"dataTransfer": files})
    expect(page.locator(".files li")).to_contain_text(["draft.md", "one.txt", "two.txt"])


def test_a_size_error_names_the_file(paste_page):
    page = paste_page()
    page.get_by_label("Add source files").set_input_files(
        [upload("a.txt", "a" * 300_000), upload("b.txt", "b" * 600_000)]
    )
    expect(page.locator("#context-list li")).to_have_count(2)
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("Its largest part is b.txt")


def test_a_frozen_server_is_reported(paste_page, scripted):
    page = paste_page()
    page.evaluate("requests.PATIENCE_MS = 50")
    page.route("**/api/health", lambda route: None)
    scripted.gate.clear()
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("not answering")


def test_the_page_speaks_the_language_of_the_text(paste_page):
    page = paste_page()
    page.locator("#text").fill("澜屿大桥于2009年建成通车。")
    expect(page.locator("html")).to_have_attribute("lang", "zh")
    assert not re.search("[a-z]{4}", page.locator("form").inner_text())
