"""The offline report, in a real browser."""

import json
import re
import shlex
from contextlib import chdir
from copy import deepcopy

import pytest

from eulac._review.page import page as html
from eulac.cli import main
from tests.page.driving import (
    BATCH,
    FORMULA,
    MARKUP,
    OPTIONS,
    answer,
    content_of,
    download,
    go,
    kind_of,
    name_group,
    write_files,
)

VIEWS = "", "group?id=0", "rows", "audit", "decisions"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("report")):
        options = [*OPTIONS, "--keep-prediction", "guess", "--show", "guess"]
        assert main(["scan", *write_files(folder), *options, "--report", "report.html"]) == 0
    return folder / "report.html"


@pytest.fixture
def content(report):
    return content_of(report)


@pytest.fixture
def show(visit, tmp_path):
    """Opens content that a test has changed, which takes no fit."""

    def show(content):
        (tmp_path / "page.html").write_text(html(content))
        return visit(tmp_path / "page.html")

    return show


def scanned(command, folder, capsys):
    words = shlex.split(command)
    del words[words.index("--report") : words.index("--report") + 2]  # other tests read it
    capsys.readouterr()
    with chdir(folder):
        assert main([*words[1:], "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_answer_leads_with_the_trend_and_markup_stays_text(visit, report):
    page = visit(report)
    assert page.inner_text("h1").startswith("New classes")
    assert "batch.csv. New classes" in page.inner_text("#last")
    assert "<i>quiet.csv: 0.0%" in page.get_attribute("#verdict #trend", "aria-label")
    assert "accuracy is" in page.inner_text("#classifier")
    card = page.locator(".card").first.inner_text()
    assert "First seen in batch.csv" in card
    assert "calls its rows “ash” (100% of them)" in card
    for view in VIEWS[:-1]:
        go(page, view)
        assert MARKUP in page.text_content("main")
        assert not re.search("t-SNE|novelty|Closest to", page.text_content("main"))
        assert page.locator("img").count() == 0
    assert page.title().startswith("What is new")
    assert "private-" not in report.read_text()


def test_from_a_group_to_a_scan_that_knows_it(visit, report, capsys):
    page, other = visit(report), visit(report)
    page.bring_to_front()
    left_out = name_group(page, 0, FORMULA, untick=2)
    assert [*map(kind_of, left_out)] == ["elm", "elm"]
    assert page.evaluate("document.activeElement.textContent") == "Next: group 1"
    go(other, "group?id=1")
    other.click("#mute")
    other.click("text=Undo >> nth=0")
    name_group(other, 1, "OAK")
    page.reload()
    go(page, "decisions")
    assert page.locator(".log li").count() == 2

    found = scanned(download(page, report.parent), report.parent, capsys)
    labelled = {own["name"]: own["labelled"] for own in found["classes"]}
    assert labelled[FORMULA] == pytest.approx(38, abs=2)
    assert labelled["oak"] == pytest.approx(40 + 25, abs=2)
    assert (len(labelled), found["groups"]) == (4, [])


def test_merged_groups_share_a_name_and_single_rows_keep_theirs(visit, report):
    page = visit(report)
    go(page, "rows?show=group+1")
    page.check(".rows input >> nth=0")
    page.fill("#name", "odd")
    page.keyboard.press("Enter")
    go(page, "group?id=1")
    page.click("#merge")
    name_group(page, 0, "rare")
    counts = {}
    for name in "rare", "odd":
        go(page, f"rows?show=class+{name}")
        counts[name] = int(page.inner_text("#count").split()[0])
    assert counts == {"rare": pytest.approx(64, abs=3), "odd": 1}
    go(page, "decisions")
    page.click("[aria-label^='Undo: Group 1 is part']")
    go(page, "rows?show=class+rare")
    assert int(page.inner_text("#count").split()[0]) == pytest.approx(40, abs=2)


def test_an_audit_by_keyboard_survives_the_tab(visit, report, capsys):
    page = visit(report)
    go(page, "audit")
    assert not re.search("guess:|Group|Looks like|Unfamiliar", page.text_content("#asked"))
    page.keyboard.type("as")
    assert kind_of(page.locator("#class-examples li").first.text_content()) == "ash"
    page.fill("#answer", "")
    page.keyboard.type("+")
    page.keyboard.press("ArrowLeft")  # a slip, which the first answer replaces
    given, pressed = answer(page, 60)
    page.close()

    go(page := visit(report), "audit")
    assert page.inner_text("#position") == "Row 61 of 100"
    page.keyboard.type("?")
    more, keys = answer(page, 39)
    assert pressed + keys <= 110
    low, high, share = (
        float(own) / 100 for own in re.findall(r"([\d.]+)%", page.inner_text("figcaption"))
    )
    audit = scanned(download(page, report.parent), report.parent, capsys)["audit"]
    assert (audit["labels"], audit["skipped"]) == (99, 1)
    assert audit["new_classes"] == {name: (given + more).count(name) for name in ("elm", "yew")}
    assert share == pytest.approx(audit["new_share"], abs=0.001)
    assert [low, high] == pytest.approx(audit["interval"], abs=0.025)
    assert low <= 65 / 305 <= high


def test_search_covers_every_row_and_lists_say_what_they_leave_out(show, content):
    tags, last = content["rows"]["cells"][0], 120 + len(BATCH) - 1
    tags[0], tags[1], tags[2] = "Shopping changes", "我要修改密码", "my CAFÉ"
    tags[last] = "My PIN: how do I change it?"
    page = show(content)
    go(page, "rows")
    assert page.inner_text("#count") == "305 rows and 120 labelled"
    assert "The first 100 of 425 rows" in page.inner_text(".more")
    page.click("text=Show all")
    assert page.locator(".rows li").count() == 425
    assert page.locator(".rows li:has-text('Labelled “')").count() == 120
    for words, row in [("change pin", last), ("pin", last), ("修改", 1), ("cafe", 2)]:
        page.fill("#find", words)
        (text,) = page.locator(".rows li").all_text_contents()
        assert tags[row] in text

    page.fill("#find", "")
    page.select_option("#show", "group 1")
    count = page.inner_text("#count")
    page.select_option("#show", "labelled")
    page.go_back()
    page.wait_for_function("show.value === 'group 1'")
    assert page.inner_text("#count") == count != "0 rows and 120 labelled"


def test_the_map_zooms_and_selects(visit, report):
    page = visit(report)
    go(page, "group?id=0")
    page.click("text=Show on the map")
    page.wait_for_selector("#map-note:has-text('alike')")
    assert page.evaluate("document.activeElement.textContent") == "Rows"
    page.select_option("#show", "")
    picked = []
    for keys in [], ["+", "+", "ArrowLeft"]:
        for key in [*keys, "Enter"]:
            page.press("#map", key)
        picked.append(int(page.inner_text("#count").split()[0]))
    assert 0 < picked[1] < picked[0] == 425

    page.press("#map", "0")
    page.select_option("#show", "group 0")
    box = page.locator("#map").bounding_box()
    page.click("#drag")
    page.mouse.move(box["x"] + 3, box["y"] + 3)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 3, box["y"] + box["height"] - 3)
    page.mouse.up()
    kinds = [*map(kind_of, page.locator(".rows label:has(:checked)").all_text_contents())]
    assert kinds.count("elm") >= max(38, len(kinds) - 2)


def test_doubts_stand_beside_the_answer_and_a_quiet_batch_looks_quiet(show, content):
    told = content["summary"]
    told |= {"batches": told["batches"][:1], "groups": [], "scattered": 0}
    content["rows"]["group"] = [-1] * len(content["rows"]["group"])
    quiet = deepcopy(content)
    quiet["summary"] |= {"verdict": "nothing_new", "share": 0.0012, "interval": [0, 0.015]}
    page = show(quiet)
    shaded, whole = (page.locator(own).bounding_box()["width"] for own in (".range i", ".range"))
    assert shaded < whole / 10
    assert page.locator(".card, .rows, .next a").count() == 0

    told |= {"verdict": "inconclusive", "doubts": ["It may be drift."]}
    told["classes"][0] |= {"change": "moved"}
    told["classes"][1] |= {"change": None, "predicted": 0}
    page = show(content)
    assert page.locator("#verdict >> text=It may be drift.").is_visible()
    assert page.locator("#verdict >> text=A class has moved where").is_visible()
    assert page.get_attribute(".next a", "href") == "#audit"
    assert page.locator("#classes td:text-is('absent')").count() == 1


def test_many_classes_and_groups_on_a_phone_in_the_dark_and_on_paper(show, content):
    told, rows = content["summary"], content["rows"]
    name = "a_very_long_name_of_a_known_class_with_no_space_"
    told["classes"] += [told["classes"][0] | {"name": f"{name}{at}"} for at in range(147)]
    told["groups"] += [told["groups"][0] | {"id": at} for at in range(2, 12)]
    members = [row for row, group in enumerate(rows["group"]) if group == 0]
    for cells in rows["cells"]:
        for row in members[:-1]:
            cells[row] = cells[members[0]]
    page = show(content)
    assert page.locator(".card").first.locator(".examples li").count() == 2  # none twice
    page.set_viewport_size({"width": 360, "height": 700})
    page.click("#class-table summary")
    for view in VIEWS:
        go(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view

    go(page, "")
    page.emulate_media(color_scheme="dark")
    colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", colour))) < 40
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".card:visible").count() == 12
    assert page.locator("#classes tbody tr:visible").count() == 150
    assert page.evaluate("document.documentElement.scrollWidth") <= 700


def test_a_browser_that_keeps_nothing_says_so(visit, report):
    page = visit(report)
    page.evaluate("Storage.prototype.setItem = () => { throw new Error('full'); }; 0")
    name_group(page, 0, "elm")
    assert "Download them before you close" in page.inner_text("#problem")
    go(page, "decisions")
    assert page.locator("#download").is_visible()
