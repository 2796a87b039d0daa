import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000  # a busy machine must not fail a test
expect.set_options(timeout=PATIENCE_MS)


PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}


# Playwright keeps an event loop running in this thread, which must be gone before other tests start.
@pytest.fixture(scope="module")
def browser(pytestconfig):
    name = pytestconfig.getoption("--browser")
    path = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the browser tests need {name} on PATH")
    with sync_playwright() as playwright:
        # That channel drives an unpatched Firefox, over WebDriver BiDi.
        yield playwright[name].launch(executable_path=path, channel="moz-firefox" if name == "firefox" else None)


@pytest.fixture
def chromium_alone(browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("Firefox's driver cannot see downloads, change media, turn scripts off or fill a long text")


@pytest.fixture
def visit(browser):
    """Open a URL. The test fails if the page throws, breaks its own policy, or asks for anything from elsewhere."""
    contexts, faults = [], []

    def open_page(url, fragment="", *, width=1280, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.route(lambda asked: not asked.startswith(url), lambda route: (faults.append(route.request), route.abort()))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto(url + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def serious_violations():
    def find(page):
        results = Axe().run(page).response
        serious = [each for each in results["violations"] if each["impact"] in ("serious", "critical")]
        return [(each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"]]

    return find
