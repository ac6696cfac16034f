"""Files with markup in a class, a column's name and the cells, and what a person does on a page."""

import json
import re

import pandas as pd

from tests.cli.weeks import KNOWN, LABELLED, QUIET, trees

MARKUP = "</script><img src=x onerror=document.title=1><!--{{7*7}}"
FORMULA = '=HYPERLINK("x"),<b>'
BATCH = trees(1, **KNOWN, elm=40, yew=25)
OPTIONS = ["--label", "kind", "--ignore", "secret", "--ignore", "tag", "--show", "tag"]


def write_files(folder):
    names = "labelled.csv", "<i>quiet.csv", "batch.csv"
    for name, frame in zip(names, [LABELLED, QUIET, BATCH], strict=True):
        frame = frame.assign(secret="private-" + frame["tag"], tag=frame["tag"] + MARKUP)
        frame = frame.rename(columns={"a": f"a{MARKUP}"}).replace("birch", f"birch{MARKUP}")
        frame = frame.assign(guess=frame["kind"].replace({"elm": "ash", "yew": "oak"}))
        frame = frame if name == names[0] else frame.drop(columns="kind")
        frame.to_csv(folder / name, index=False)
    return names


def content_of(report):
    return json.loads(re.search(r'id="content">(.*?)</script>', report.read_text())[1])


def kind_of(text):
    """The true kind of the row whose tag is in the text."""
    kinds = pd.concat([LABELLED, QUIET, BATCH]).set_index("tag")["kind"]
    return kinds[text.partition("tag:")[2].partition("<")[0].strip()]


def go(page, address):
    page.evaluate(
        """address => new Promise((done) => {
            addEventListener("hashchange", () => setTimeout(done), { once: true });
            if (location.hash.slice(1) === address) done();
            location.hash = address;
        })""",
        address,
    )


def name_group(page, group, name, untick=0):
    """By keyboard. Gives the text of each unticked row."""
    go(page, f"group?id={group}")
    page.locator(".rows input").first.focus()
    for _ in range(untick):
        page.keyboard.press("Space")
        page.keyboard.press("ArrowDown")
    left_out = page.locator(".rows label:not(:has(:checked))").all_text_contents()
    page.fill("#name", name)
    page.keyboard.press("Enter")
    page.wait_for_selector(".outcome")
    return left_out


def answer(page, rows):
    """Labels so many rows of an audit truly. Gives the labels and the number of keys pressed."""
    given, pressed = [], 0
    for _ in range(rows):
        text, keys = page.evaluate(
            """[asked.textContent,
            [...document.querySelectorAll(".keys button")].map((own) => own.textContent)]"""
        )
        given.append(kind := kind_of(text))
        typed = next((key[0] for key in keys if key[1:].startswith(kind)), f"{kind}\n")
        page.keyboard.type(typed)
        pressed += len(typed)
    return given, pressed


def download(page, folder):
    """Saves the decisions there, and gives the command that the page shows."""
    go(page, "decisions")
    with page.expect_download() as started:
        page.click("#download")
    started.value.save_as(folder / started.value.suggested_filename)
    return page.inner_text("#command")
