import re

import pytest
from playwright.sync_api import expect
from support.reports import HOSTILE, bridge_report, claim, hostile_report, long_report, report_of, span_of

from longcheck import Checker
from longcheck.documents.reading import document_from_bytes
from longcheck.report.html import render_html
from longcheck.report.markdown import fix_list
from longcheck.report.stored import parse_report

PHONE = 360


@pytest.fixture
def show(visit, tmp_path):
    def open_report(report=None, fragment="", **options):
        path = tmp_path / "report.html"
        path.write_text(render_html(report or bridge_report(complete=False)), encoding="utf-8")
        return visit(path.as_uri(), fragment, **options)

    return open_report


def shown_proof(page):
    return page.locator(".proof:visible")


def test_one_click_leads_from_a_claim_to_its_proof(show):
    page = show()
    page.locator(".document").get_by_text("of the river Oster").click()
    expect(shown_proof(page)).to_contain_text("Records show: The Varn Bridge spans 412 metres")
    page.get_by_role("link", name="The Varn Bridge opened in").click()
    expect(shown_proof(page).locator(".verbatim mark:visible")).to_have_text(["opened", "1932"])
    expect(shown_proof(page).get_by_role("link").first).to_be_in_viewport()
    expect(page.locator(".pin.current")).to_be_in_viewport()
    expect(shown_proof(page).locator(".graph")).to_be_hidden()
    shown_proof(page).get_by_text("How it was decided").click()
    expect(shown_proof(page).locator(".graph")).to_be_visible()


def test_shared_words_lead_to_each_of_their_claims(show):
    page = show()
    for number in (2, 1):
        page.locator('mark[data-claims="1 2"]').click()
        expect(shown_proof(page)).to_have_id(f"claim-{number}")


@pytest.mark.parametrize("width", [1280, PHONE])
def test_sources_that_disagree_stand_side_by_side(show, width):
    page = show(fragment="#claim-4", width=width)
    one, other = (each.bounding_box() for each in shown_proof(page).locator(".passage").all())
    assert one["y"] == other["y"]
    assert one["x"] + one["width"] <= other["x"]


def test_a_filter_leaves_only_its_claims_marked(show):
    page = show()
    page.get_by_role("button", name="Supported").click()
    expect(page.locator(".pin:visible")).to_have_text([re.compile(number) for number in "2356"])
    expect(page.locator(".document mark[class]:not(.supported)")).to_have_count(0)
    expect(shown_proof(page)).to_have_id("claim-2")
    page.get_by_role("button", name="Next").click()
    expect(shown_proof(page)).to_have_id("claim-3")
    page.get_by_role("button", name="All", exact=True).click()
    expect(page.locator(".pin:visible")).to_have_count(8)


def test_the_keyboard_moves_between_problems_and_into_their_proof(show):
    page = show()
    for key, number in [("j", 1), ("j", 3), ("j", 4), ("j", 7), ("j", 8), ("j", 1), ("k", 8), ("k", 7)]:
        page.keyboard.press(key)
        expect(shown_proof(page)).to_have_id(f"claim-{number}")
        expect(page.locator(".pin.current")).to_be_in_viewport()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(shown_proof(page).get_by_role("link")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_label("Claim 7: Contradicted")).to_be_focused()


def test_the_fix_list_is_copied_as_markdown(show):
    page = show(bridge_report(), permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy as Markdown").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == fix_list(bridge_report())


def test_on_a_phone_the_proof_rises_below_its_claim(show):
    page = show(width=PHONE)
    expect(shown_proof(page)).to_have_count(0)
    page.get_by_label("Claim 7: Contradicted").click()
    pin = page.locator(".pin.current").bounding_box()
    assert 0 < pin["y"] < page.locator(".panel").bounding_box()["y"] - pin["height"]
    page.get_by_label("Close the evidence").click()
    expect(shown_proof(page)).to_have_count(0)


def test_a_link_to_one_of_a_thousand_claims_opens_at_it(show):
    page = show(long_report(1000), "#claim-910")
    expect(shown_proof(page)).to_contain_text("Lighthouse 910")
    expect(shown_proof(page)).to_be_in_viewport(ratio=1)
    expect(page.locator(".pin.current")).to_be_in_viewport()


@pytest.mark.usefixtures("chromium_alone")
def test_without_javascript_every_proof_can_be_read(show):
    page = show(java_script_enabled=False)
    expect(shown_proof(page)).to_have_count(8)
    expect(page.get_by_role("button")).to_have_count(0)
    page.get_by_label("Claim 7: Contradicted").click()
    expect(page.locator("#claim-7")).to_be_in_viewport()


@pytest.mark.usefixtures("chromium_alone")
def test_print_shows_every_proof_dark_on_light(show):
    page = show(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 23, 21)")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("color", "rgb(29, 28, 26)")
    expect(shown_proof(page)).to_have_count(8)
    expect(page.get_by_role("button")).to_have_count(0)


def test_each_verdict_has_a_line_of_its_own(show):
    styles = show().evaluate(
        """Object.fromEntries([...document.querySelectorAll('.document mark')]
            .map((mark) => [mark.className.replace(' current', ''), getComputedStyle(mark).textDecorationStyle]))"""
    )
    assert len(styles) == len(set(styles.values())) == 5


def test_hostile_text_stays_text_even_without_the_policy(show):
    page = show(hostile_report(), bypass_csp=True, width=PHONE)
    page.keyboard.press("j")
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    expect(shown_proof(page)).to_contain_text(HOSTILE)
    assert page.evaluate("window.hacked") is None
    assert set(
        page.evaluate("[...document.links].map((link) => /^#(claim|fix)/.test(link.hash) || link.protocol)")
    ) == {
        True,
        "https:",
    }
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE


@pytest.mark.parametrize("width", [1280, PHONE])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(show, serious_violations, scheme, width):
    page = show(color_scheme=scheme, width=width)
    assert serious_violations(page) == []
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    for number in (1, 3, 4, 5, 8):
        page.evaluate(f"location.hash = 'claim-{number}'")
        expect(shown_proof(page)).to_have_id(f"claim-{number}")
        assert serious_violations(page) == []


def test_a_text_without_claims_has_no_score(show, serious_violations):
    page = show(report_of("I cannot help with that.", []))
    expect(page.locator(".result")).to_have_text("No checkable claims were found, so there is no score.")
    assert serious_violations(page) == []


def test_back_returns_to_the_item_in_the_fix_list(show):
    page = show(long_report(200))
    item = page.locator("#fix-91")
    item.locator(".said a").click()
    expect(item).not_to_be_in_viewport()
    page.go_back()
    expect(item).to_be_in_viewport()
    expect(item.locator(".said a")).to_be_focused()
    page.go_forward()
    expect(page.locator(".pin.current")).to_be_in_viewport()
    page.get_by_role("link", name="List").click()
    expect(item).to_be_in_viewport()


def test_closing_the_evidence_keeps_the_place_among_the_problems(show):
    page = show(fragment="#claim-4")
    page.keyboard.press("Escape")
    expect(page.locator("#position")).to_have_text("Problem 3 of 5")
    page.keyboard.press("j")
    expect(shown_proof(page)).to_have_id("claim-7")


def test_a_wide_table_scrolls_to_the_chosen_cell(show):
    cells = [f"Value_of_column_number_{number}" for number in range(14)]
    text = "\n".join("|" + "|".join(row) + "|" for row in ([f"H{n}" for n in range(14)], ["-"] * 14, cells))
    page = show(report_of(text, [claim("The last value.", "refuted", [span_of(text, cells[-1])])]))
    expect(page.locator("td").last).not_to_be_in_viewport()
    page.get_by_role("link", name="The last value.").click()
    expect(page.locator("td").last).to_be_in_viewport(ratio=0.95)


CODE = "install " + "--and-a-long-option " * 20
STEPS = {
    "steps.md": f"""\
3. Open the valve.

   ```
   {CODE}
   ```

   > Mind the steam.

   Then wait ~~ten~~ five minutes.
4. Close it. ![A brass valve](valve.png)

---

- [x] Drained
- [ ] Filled

| Part | Size |
|---|---|
| Upper<br>Lower | 2 |
""",
    "steps.html": f"""\
<ol start="3"><li><p>Open the valve.</p><pre><code>{CODE}</code></pre><blockquote>Mind the steam.</blockquote>
<p>Then wait <s>ten</s> five minutes.</p></li><li>Close it. <img alt="A brass valve" src="valve.png"></li></ol><hr>
<ul><li><input type="checkbox" checked> Drained</li><li><input type="checkbox"> Filled</li></ul>
<table><tr><th>Part</th><th>Size</th></tr><tr><td>Upper<br>Lower</td><td>2</td></tr></table>
""",
}


@pytest.mark.parametrize("name", STEPS)
def test_the_text_keeps_its_structure(show, name):
    document = document_from_bytes(STEPS[name].encode(), name=name)
    report = report_of(document.text, [], blocks=document.blocks, ornaments=document.ornaments)
    text = show(parse_report(report.model_dump_json())).locator(".document")
    first, second = text.locator("ol > li").all()
    assert [first.get_attribute("value"), second.get_attribute("value")] == ["3", "4"]
    assert first.evaluate("(item) => [...item.children].map((each) => each.localName)") == [
        "p", "pre", "blockquote", "p"
    ]  # fmt: skip
    assert first.locator("pre").evaluate("(code) => code.scrollWidth > code.clientWidth")
    expect(first.locator("s")).to_have_text("ten")
    expect(second).to_contain_text("A brass valve")
    assert [box.is_checked() for box in text.locator("ul input").all()] == [True, False]
    assert [text.locator(tag).count() for tag in ("ul", "hr", "td br")] == [1, 1, 1]


def test_printing_with_a_filter_on_keeps_every_mark(show):
    page = show()
    page.get_by_role("button", name="Supported").click()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".document mark:not([class])")).to_have_count(0)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator(".pin:visible")).to_have_count(4)


def test_on_a_phone_every_filter_can_be_seen(show):
    boxes = [button.bounding_box() for button in show(width=PHONE).locator("[data-filter]").all()]
    assert len(boxes) == 5
    assert all(0 <= box["x"] < box["x"] + box["width"] <= PHONE for box in boxes)


def test_an_error_made_twice_is_listed_with_both_places(show):
    text = "The Varn Bridge opened in 1931.\n\nIt is long.\n\nThe Varn Bridge opened in 1931."
    page = show(Checker().check(text, contexts=["The Varn Bridge opened in 1932. It is long."]))
    expect(page.locator(".fix .again")).to_contain_text("1, 5")
    expect(page.locator(".document mark.refuted")).to_have_count(2)


def test_snippets_and_the_models_own_knowledge_are_marked_as_such(show):
    expect(shown_proof(show(fragment="#claim-4"))).to_contain_text("Search snippet")
    expect(shown_proof(show(fragment="#claim-5"))).to_contain_text("Supported by the model’s own knowledge")
