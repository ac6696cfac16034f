"""The report, in a real browser with no network."""

import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from eulac.cli import main
from tests.cli.weeks import BATCH, LABELLED, QUIET, write

MARKUP = "</script><img src=x onerror=document.title=1><!--{{7*7}}"


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Markup stands in a class, a column's name and the cells."""
    folder = tmp_path_factory.mktemp("report")
    paths = [str(folder / name) for name in ("labelled.csv", "<i>quiet.csv", "batch.csv")]
    for path, frame in zip(paths, [LABELLED, QUIET, BATCH], strict=True):
        frame = frame.assign(tag=frame["tag"] + MARKUP).rename(columns={"a": f"a{MARKUP}"})
        write(path, frame.replace("oak", MARKUP), labelled=path == paths[0])
    options = [
        "--label",
        "kind",
        "--ignore",
        "tag",
        "--show",
        "tag",
        "--report",
        str(folder / "report.html"),
    ]
    assert main(["scan", *paths, *options]) == 0
    return folder / "report.html"


@pytest.fixture
def visit(browser):
    context, problems, requests = browser.new_context(offline=True), [], []
    page = context.new_page()
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    yield lambda path: page.goto(path.as_uri()) and page
    context.close()
    assert (problems, len(requests)) == ([], 1)


def test_the_verdict_comes_first_and_markup_stays_text(visit, report):
    page = visit(report)
    sections = page.locator("section").evaluate_all("all => all.map(section => section.id)")
    assert sections == ["verdict", "groups", "batches", "drift", "explore"]
    assert page.inner_text("h1").startswith("New classes")
    assert "--to-label" in page.inner_text(".next")
    assert page.locator(".card").count() == 1
    for part in ".card", "#classes", "#show", "#row":
        assert MARKUP in page.text_content(part)
    assert "<i>quiet.csv" in page.inner_text("#batches")
    assert page.locator("img").count() == 0
    assert page.title().startswith("What is new")


def test_points_show_their_rows(visit, report):
    page = visit(report)
    page.click("[data-show]")
    shown = page.locator("#map circle:not(.faded):not(#marker)")
    assert shown.count() == pytest.approx(40, abs=3)
    elms, seen = set(BATCH["tag"][BATCH["kind"] == "elm"]), set()
    for at in range(0, 30, 6):
        shown.nth(at).hover(force=True)
        seen.add(page.locator("#row dd").first.text_content().removesuffix(MARKUP))
    assert len(seen) == 5
    assert len(seen & elms) >= 4

    page.select_option("#show", "")
    page.fill("#find", "T2-17<")
    assert shown.count() == 1
    assert "quiet.csv, line 19" in page.inner_text("#row")
    page.fill("#find", "no such word")
    assert page.inner_text("#count").startswith("0 shown")


def test_many_classes_fit_a_narrow_screen(visit, tmp_path):
    rng, kinds = np.random.default_rng(0), np.arange(900) % 150
    frame = pd.DataFrame(4 * rng.normal(size=(150, 12))[kinds] + rng.normal(size=(900, 12)))
    names = [f"a_very_long_name_of_a_known_class_with_no_space_{kind}" for kind in kinds[:600]]
    frame.add_prefix("x").assign(kind=pd.Series(names)).to_csv(tmp_path / "all.csv", index=False)
    path = tmp_path / "report.html"
    assert main(["scan", str(tmp_path / "all.csv"), "--label", "kind", "--report", str(path)]) == 0
    page = visit(path)
    page.set_viewport_size({"width": 390, "height": 800})
    page.click("#drift summary")
    assert page.locator("#classes tbody tr").count() == 150
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("#map text").count() <= 40
