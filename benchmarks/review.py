"""The served page on a large monitor. Its answers are made up, as the page needs no fit."""

import shutil
import threading
import time
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil

from eulac import Monitor
from eulac._monitor import rows
from eulac._monitor.history import dumped, opened
from eulac._monitor.records import Scan
from eulac._scan.decide import Evidence
from eulac._tables import Table
from eulac.benchmark.data.fetch import UnavailableError

from .measure import Bench, verdict

ROWS, CLASSES, GROUPS, WORDS = 100_000, 150, 20, 12
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
SEARCH = f"""(words) => {{
    const field = document.getElementById("find");
    field.value = words;
    field.dispatchEvent(new Event("input"));
    return {PAINTED};
}}"""


def _messages(kinds: np.ndarray) -> list[str]:
    """Half of the words are the kind's own."""
    rng, letters = np.random.default_rng(0), [*"abcdefghijklmnopqrstuvwxyz"]
    words = np.array(["".join(rng.choice(letters, rng.integers(3, 9))) for _ in range(5000)])
    picks = rng.integers(0, len(words), (len(kinds), WORDS))
    picks[:, ::2] = 10 * kinds[:, None] + picks[:, ::2] % 10
    return [" ".join(own) for own in words[picks].tolist()]


def _monitor(folder: Path, count: int) -> tuple[Monitor, list[str]]:
    known, kinds = np.arange(10 * CLASSES) % CLASSES, np.arange(count) % (CLASSES + GROUPS)
    names = [f"class_{kind:03}" for kind in range(CLASSES)]
    labelled = pd.DataFrame({"text": _messages(known), "kind": np.array(names)[known]})
    with warnings.catch_warnings(action="ignore"):
        monitor = Monitor.init(folder, labelled, label="kind", text="text", embedder="tfidf")
    texts, evidence = _messages(kinds), Evidence(count, count, 0.0, (0.0, 0.01))
    scan = Scan(evidence, False, {}, [*range(GROUPS)], names, [], names, [], None, None, [], [])
    with opened(folder, writes=True) as history:
        db = history.db
        rows.put(db, 1, rows.Stored(Table.of(pd.DataFrame({"text": texts})), None))
        arrays = {"is_new": kinds >= CLASSES, "best_known": kinds % CLASSES, "broken": kinds < 0}
        rows.put_arrays(db, 1, arrays | {"novelty": (kinds - CLASSES + 0.5) / CLASSES})
        db.execute("INSERT INTO scans VALUES (1, ?)", [dumped(scan)])
        for group in range(GROUPS):
            members = np.flatnonzero(kinds == CLASSES + group).astype("<i4")
            db.execute("INSERT INTO groups VALUES (?, 1, '[]', NULL)", [group])
            db.execute("INSERT INTO members VALUES (1, ?, ?)", [group, members.tobytes()])
    return monitor, texts


def _processor_seconds() -> float:
    """Of this process, which is the server, and of the browser with its driver."""
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:2]) for process in [own, *own.children(recursive=True)])


def review(bench: Bench) -> None:
    """Opening the served page with 100,000 rows and 150 classes, a search, and a decision."""
    if not (find_spec("uvicorn") and find_spec("playwright") and shutil.which("chromium")):
        raise UnavailableError("this needs Chromium, and the extras review and test")
    from playwright.sync_api import sync_playwright

    from eulac._review.desk import Desk
    from eulac._review.server import Server

    clock = _processor_seconds if bench.cpu else time.perf_counter

    def timed(name: str, work: Any, target: float | None = None) -> Any:
        start, result = clock(), work()
        seconds = clock() - start
        print(
            f"{name}: {seconds:.2f} s", verdict(seconds <= target, f"{target} s") if target else ""
        )
        return result

    monitor, texts = _monitor(bench.folder / "monitor", ROWS // bench.shrink)
    server = timed("Starting the server, after imports", lambda: Server(Desk(monitor)))
    (thread := threading.Thread(target=server.run)).start()
    try:
        with sync_playwright() as playwright:
            flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=flags
            )
            page = browser.new_page()
            page.set_default_timeout(300_000)

            def reach(act: Any, selector: str) -> Any:
                return lambda: (act(), page.wait_for_selector(selector), page.evaluate(PAINTED))

            timed("Opening", reach(lambda: page.goto(server.guard.address), ".card"), 2)
            timed("The map", reach(lambda: page.click("#tab-rows"), "#map-note:has-text('alike')"))
            for name, words in (
                ("The first search", " ".join(texts[-1].split()[::-4])),
                ("A search for one letter", "a"),
                ("A search for two words", " ".join(texts[7].split()[:2])),
            ):
                timed(name, lambda words=words: page.evaluate(SEARCH, words), 0.5)
                print(f"  {page.inner_text('#count')}")
            page.evaluate("location.hash = 'group?id=0'")
            page.fill("#name:enabled", "named")
            timed("Naming a group", reach(lambda: page.keyboard.press("Enter"), ".outcome"))
    finally:
        server.stop()
        thread.join()
