"""A monitor's page in a real browser: served by `eulac review`, and as an offline report."""

import shlex
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import chdir, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest

from eulac import Monitor
from eulac._review import monitored
from eulac._review.desk import Decision, Desk
from eulac.cli import main
from tests.cli.weeks import KNOWN, refusal, trees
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

serves = pytest.mark.extra("starlette", "uvicorn")


@pytest.fixture(scope="module")
def two_weeks(tmp_path_factory):
    """Its elms are group 0, and its yews group 1."""
    with chdir(folder := tmp_path_factory.mktemp("weeks")):
        labelled, quiet, batch = write_files(folder)
        assert main(["monitor", "init", "m", labelled, *OPTIONS, "--ignore", "guess"]) == 0
        assert main(["monitor", "add", "m", quiet]) == 0
        assert main(["monitor", "add", "m", batch, "--report", "report.html"]) == 0
    return folder


@pytest.fixture
def monitor(two_weeks, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(two_weeks, tmp_path / "copy"))
    return Monitor("m")


@pytest.fixture
def server(monitor):
    from eulac._review.server import Server

    server = Server(Desk(monitor))
    (thread := threading.Thread(target=server.run)).start()
    yield server
    server.stop()
    thread.join()


def next_week(monitor):
    batch = trees(5, **KNOWN, elm=30).rename(columns={"a": f"a{MARKUP}"})
    result = monitor.add(batch.drop(columns="kind"), name="next week")
    return result.answers["prediction"][batch["kind"] == "elm"]


def test_a_report_closes_the_loop_with_the_commands_that_it_shows(visit, monitor, tmp_path):
    page = visit(tmp_path / "copy/report.html")
    assert "<i>quiet.csv: 0.0%" in page.get_attribute("#trend", "aria-label")
    assert "private-" not in page.content()
    name_group(page, 0, FORMULA)
    go(page, "group?id=1")
    page.click("#mute")
    commands = [*map(shlex.split, download(page, tmp_path / "copy").splitlines())]
    assert [words[2] for words in commands] == ["mute", "label", "scan"]
    assert [main(words[1:]) for words in commands] == [0, 0, 0]
    assert [group.state for group in monitor.status().groups] == ["named", "muted"]
    assert (next_week(monitor) == FORMULA).mean() > 0.9
    assert "Muted." in visit(tmp_path / "copy/report.html").inner_text("#groups")


def test_a_monitor_takes_the_audit_of_its_report(monitor):
    audit = content_of(Path("report.html"))["audit"]
    kinds = BATCH["kind"][audit["rows"]].replace("birch", f"birch{MARKUP}")
    monitor.label(pd.DataFrame({"audit_key": audit["keys"], "kind": kinds}))
    assert monitor.result().audit.new_classes.keys() == {"elm", "yew"}


@serves
def test_two_tabs_and_an_add_lose_no_decision(visit, monitor, server):
    page, other = visit(server.guard.address), visit(server.guard.address)
    assert "First seen in batch.csv" in page.locator(".card").first.inner_text()
    go(other, "group?id=1")
    page.bring_to_front()
    assert [*map(kind_of, name_group(page, 0, FORMULA, untick=2))] == ["elm", "elm"]
    assert (next_week(monitor) == FORMULA).mean() > 0.9
    other.click("#mute")
    other.wait_for_selector(".outcome:has-text('Muted')")
    assert "next week" in other.title()
    go(other, "rows?show=group+1")
    other.check(".rows input >> nth=0")
    other.fill("#name", MARKUP)
    other.keyboard.press("Enter")
    other.wait_for_selector(".badge:text('3')")
    classes = {own.name: own.labelled for own in monitor.status().classes}
    assert (classes[FORMULA], classes[MARKUP]) == (pytest.approx(38, abs=2), 1)

    go(page, "decisions")
    page.click("[aria-label^='Undo: 1 row']")
    page.wait_for_selector(".badge:text('2')")
    assert [bool(own.undone) for own in monitor.status().decisions] == [False, False, True]
    assert page.locator("img").count() == 0


@serves
def test_scan_again_shows_its_progress_and_effect(visit, server):
    page = visit(server.guard.address)
    go(page, "group?id=1")
    page.click("#merge")
    page.wait_for_selector(".outcome:has-text('Merged into group 0')")
    name_group(page, 0, "rare")
    go(page, "")
    page.click(".next a")
    page.click("#scan")
    page.wait_for_selector("#stage:has-text(' s')")
    page.wait_for_selector("#toast:has-text('Scanned again')", timeout=300_000)
    assert "New classes" not in page.inner_text("#verdict h1")
    assert page.locator(".next a[href='#decisions']").count() == 0
    page.click("#classes >> text=rare")
    page.wait_for_selector("#map-note:has-text('alike')")
    assert int(page.inner_text("#count").split()[0]) == pytest.approx(65, abs=3)


@contextmanager
def reviewing():
    command = [sys.executable, "-m", "eulac", "review", "m", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@serves
def test_an_audit_survives_a_closed_tab_and_a_killed_server(visit, monitor, server):
    with reviewing() as address:
        go(page := visit(address), "audit")
        page.click("#draw")
        page.wait_for_selector("#answer")
        given, pressed = answer(page, 30)
        page.close()  # at once, with answers still on their way
        deadline = time.monotonic() + 60
        while monitor.audit_rows()["answered"].sum() < 30 and time.monotonic() < deadline:
            time.sleep(0.2)
        go(page := visit(address), "audit")
        assert page.inner_text("#position") == "Row 31 of 100"
    page.keyboard.type("1")
    page.wait_for_selector("#problem:has-text('was not saved')")
    assert page.inner_text("#position") == "Row 31 of 100"

    go(page := visit(server.guard.address), "audit")
    more, keys = answer(page, 70)
    assert pressed + keys <= 110
    page.wait_for_selector("#interval")
    audit = monitor.result().audit
    assert audit.new_classes == {name: (given + more).count(name) for name in ("elm", "yew")}
    assert "{:.1%} to {:.1%}".format(*audit.interval) in page.inner_text("#interval")


def ask(address, path="", body=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc)
    connection.request("POST" if body else "GET", urlsplit(address).path + path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode(), response.headers


@serves
def test_the_server_answers_its_own_page_alone(monitor, server):
    address, mute = server.guard.address, '{"kind": "mute", "group": 0}'
    root = f"http://{urlsplit(address).netloc}"
    assert urlsplit(address).hostname == server._socket.getsockname()[0] == "127.0.0.1"
    for path, body in ("", None), ("content", None), ("image/1-0", None), ("decide", mute):
        for wrong in f"{root}/", f"{address[:-2]}/":
            assert ask(wrong, path, body)[0] == 403
        for header in {"Host": "other.test"}, {"Origin": "http://other.test"}, {"Origin": "null"}:
            assert ask(address, path, body, **header)[0] == 403
    assert monitor.status().decisions == []
    assert [ask(server.guard.launch_address)[0] for _ in range(2)] == [307, 403]

    status, text, headers = ask(address, "content")
    assert (status, headers["Cache-Control"]) == (200, "no-store")
    assert "private-" not in text + ask(address, "state")[1]
    for path in "image/9-0", "image/1-0", "image/../../batch.csv", "monitor.sqlite":
        assert ask(address, path)[0] == 404
    for body, cause in ("{", "malformed"), (mute.replace("0", "7"), "no group 7"):
        status, text, _ = ask(address, "decide", body)
        assert status == 400
        assert cause in text
    assert ask(address, "decide", mute, Origin=root)[0] == 200


@serves
def test_review_says_why_it_cannot_start(monitor, capsys):
    assert "monitor" in refusal(capsys, "review . --no-browser")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} cannot be used" in refusal(capsys, f"review m --port {port}")


def test_a_sample_keeps_the_groups_and_the_audit(monitor, monkeypatch):
    monkeypatch.setattr(monitored, "most_rows", lambda *_: 80)
    desk = Desk(monitor)
    before = desk.state()
    assert b'"whole": false' in desk.content()
    assert before["group"].count(0) == monitor.result().groups[0].size
    monitor.draw_audit(100)
    after = desk.state()
    assert after["edition"] != before["edition"]
    assert min(after["audit"]["rows"]) >= 0

    monitor.name(0, "elm")
    desk.decide(Decision(kind="merge", group=1, into=0))
    assert [group.name for group in monitor.status().groups] == ["elm", "elm"]
