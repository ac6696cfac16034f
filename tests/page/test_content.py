"""What a report is made from, and the keys by which its labels come back."""

import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import eulac
from eulac._review import report
from eulac._review.command import next_scan
from eulac._review.rows import legible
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

    monkeypatch.setattr(report, "MOST_ROWS", 50)
    content = report.content(result, result.fitted)
    assert (content["rows"]["whole"], content["audit"]) == (False, None)
    assert 50 <= content["rows"]["labelled"].count(0) <= 100


def test_control_characters_do_not_reach_the_page():
    assert legible({"a": ["x\x00\x1b[0m\u202ey\r\n\tz\u200d"]}) == {"a": ["x  [0m y\n\tz\u200d"]}
