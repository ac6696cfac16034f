"""What a report is made from, and the keys by which its labels come back."""

import shlex
from base64 import b64decode
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eulac
from eulac._review import report
from eulac._review.command import next_scan
from eulac._review.rows import Rows, legible
from eulac._scan.request import Request
from eulac._scan.returned import KeyedLabels, keys_of
from eulac._scan.sampling import Reservoir
from eulac._tables import Table
from eulac.cli import _parse
from eulac.cli.scan import request
from tests.cli.weeks import BATCH, LABELLED


def test_the_next_command_repeats_every_option():
    words = shlex.split(
        "scan 'a b.csv' ./-c.csv --label \"it's; $(x)\" --labels old.csv --unlabelled-as=-1 "
        "--keep-case --ignore a --ignore b --text t --fdr 0.1 --seed 3 --sample 500 --no-header "
        "--delimiter ';' --decimal , --keep-prediction p --confidence c --prior-shift"
    )
    asked = request(_parse(words))
    options = _parse(shlex.split(next_scan(asked, "r.html")["command"])[1:])
    assert request(options) == replace(asked, labels=["old.csv", "DECISIONS.csv"])
    assert str(options.report) == "r.html"
    assert next_scan(Request(LABELLED, [BATCH]), "r.html")["python"]


def test_a_key_names_one_row_of_one_batch_and_no_private_cell():
    table = Table.of(BATCH)
    keys = keys_of(table, ["a", "b"])
    assert keys == keys_of(Table.of(BATCH.assign(tag="")), ["a", "b"])
    given = Table.of(pd.DataFrame({"row_key": [keys[7]]}))
    for batch, rows in (table, [7]), (Table.of(BATCH[::-1]), []):
        labels = np.full(len(batch), "", object)
        (keyed := KeyedLabels(given, "row_key", np.array(["elm"]))).fill(batch, labels)
        assert np.flatnonzero(labels).tolist() == rows
    with pytest.raises(ValueError, match="name their batch too"):
        keyed.check()


def test_a_sample_keeps_the_size_of_each_labelled_class():
    labels = np.repeat(np.array(["common", "rare"], object), [3000, 10])
    reservoir = Reservoir(300, 0, every_class=True)
    reservoir.add(Table.of(np.ones((3010, 1))), labels, 0, labels != "")
    sample = reservoir.sample()
    sizes = pd.Series(sample.weights).groupby(sample.labels).sum()
    assert sizes.tolist() == pytest.approx([3000, 10])


def test_a_sampled_fit_gives_every_row_and_a_page_that_cannot_hold_them_says_so(monkeypatch):
    batch = BATCH.drop(columns="kind")
    result = eulac.scan(LABELLED, batch, label="kind", ignore="tag", sample=100)
    assert [own.labelled for own in result.classes] == [40, 40, 40]
    content = report.content(result, result.fitted)
    assert content["rows"]["whole"]
    assert content["rows"]["labelled"].count(0) == len(BATCH)
    assert content["download"]["columns"] == [0, 1]
    assert content["rows"]["otherColumns"] == 0
    assert Rows(["A"], [], [], features=["a", "b"]).content()["otherColumns"] == 1

    monkeypatch.setattr(report, "MOST_ROWS", 50)
    content = report.content(result, result.fitted)
    assert (content["rows"]["whole"], content["audit"]) == (False, None)
    assert 50 <= content["rows"]["labelled"].count(0) <= 100


def test_control_characters_do_not_reach_the_page():
    assert legible({"a": ["x\x00\x1b[0m\u202ey\r\n\tz\u200d"]}) == {"a": ["x  [0m y\n\tz\u200d"]}


def test_keys_of_rows_and_of_an_audit_come_back_and_hide_ignored_cells(tmp_path):
    """Without a header, as then the download has keys and no cells."""
    labelled, batch, returned = (tmp_path / name for name in ("l.csv", "b.csv", "r.csv"))
    LABELLED[["a", "b", "tag", "kind"]].to_csv(labelled, header=False, index=False)
    contents, options = [], {"label": "3", "ignore": "2", "header": False}
    for rows in BATCH.assign(tag="other"), BATCH:
        rows[["a", "b", "tag"]].to_csv(batch, header=False, index=False)
        result = eulac.scan(labelled, batch, **options)
        contents.append(report.content(result, result.fitted))
    assert contents[0] == contents[1]

    keys, audit, kinds = contents[1]["rows"]["key"], contents[1]["audit"], BATCH["kind"]
    other = min({*range(len(BATCH))} - {*audit["rows"]})
    lines = [
        (keys[row], key, kinds[row]) for row, key in zip(audit["rows"], audit["keys"], strict=True)
    ]
    frame = pd.DataFrame([(keys[other], "", "odd"), *lines], columns=["row_key", "audit_key", "3"])
    frame.to_csv(returned, index=False, encoding="utf-8-sig")
    result = eulac.scan(labelled, batch, labels=returned, **options)
    assert (result.audit.labels, result.answers["prediction"][other]) == (100, "odd")


@pytest.mark.extra("PIL")
def test_thumbnails_are_larger_in_the_audit_and_paths_are_cut_short(tmp_path):
    from PIL import Image

    Image.new("RGB", (400, 400)).save(path := tmp_path / "a.png")
    rows, zeros = Rows(["photo"], [], ["photo"]), np.zeros(3, int)
    table = Table.of(pd.DataFrame({"photo": [str(path), str(path), "missing.png"]}))
    rows.add(table, ["a", "b", "c"], zeros, zeros, zeros, zeros)
    assert Path(rows.cells[0][0]) == Path(tmp_path.name, "a.png")
    *pictures, broken = report.for_offline({}, rows, {"keys": [], "rows": [1]}, "", [])["pictures"]
    widths = [Image.open(BytesIO(b64decode(own.partition(",")[2]))).width for own in pictures]
    assert (widths, broken) == ([96, 256], "")
