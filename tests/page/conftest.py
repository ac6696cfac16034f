import shutil

import pytest
from playwright.sync_api import sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens tabs of one profile. No script may fail, and nothing may be asked of another place."""
    context, problems, opened = browser.new_context(), [], ["data:", "blob:"]
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: problems.append(str(error.error)))
    context.on("console", lambda said: "net::ERR_" in said.text or problems.append(said.text))
    context.on("request", lambda own: own.url.startswith(tuple(opened)) or problems.append(own.url))

    def visit(address):
        opened.append(address if isinstance(address, str) else address.as_uri())
        page = context.new_page()
        page.goto(opened[-1])
        page.wait_for_selector("nav")
        return page

    yield visit
    context.close()
    assert problems == []
