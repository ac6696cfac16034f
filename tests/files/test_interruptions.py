"""A file that changes, or a signal, leaves no wrong output and none of the user's rows behind."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from eulac._features import Encoder
from eulac._tables import Source
from tests.problems import ROOT

from .weekly import BATCH, refusal, save


def _replace():
    os.replace(save(BATCH[::-1], "new.csv"), "batch.csv")


def _append():
    with open("batch.csv", "a") as file:
        file.write("1.3,1.3\n")


@pytest.mark.parametrize("change", [_replace, _append, Path("batch.csv").unlink])
def test_a_batch_that_changes_during_the_fit_stops_the_scan(change, monkeypatch):
    fit = Encoder.fit
    monkeypatch.setattr(Encoder, "fit", lambda *given: (change(), fit(*given))[1])
    words = ["scan", "labelled.csv", "batch.csv", "--label", "kind", "-o", "out.csv"]
    assert "batch.csv changed while" in refusal(*words)
    assert not Path("out.csv").exists()


def test_a_change_during_a_pass_or_in_a_folder_is_noticed():
    blocks = Source("batch.csv").blocks()
    next(blocks)
    _append()
    with pytest.raises(ValueError, match="changed while"):
        list(blocks)
    Path("parts").mkdir()
    BATCH.to_parquet("parts/0")
    source = Source("parts")
    BATCH.to_parquet("parts/1")  # a later part is not read, in any pass
    assert len(source.read()) == 160
    BATCH[:5].to_parquet("parts/0")
    with pytest.raises(ValueError, match="changed while"):
        source.read()


SLOW = """
import sys, time
from eulac._tables import RowWriter
from eulac.cli import main

write = RowWriter.write
RowWriter.write = lambda *given: (write(*given), print(flush=True), time.sleep(60))
sys.exit(main("predict model - -o out.csv".split()))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_sigterm_leaves_no_rows_behind(model):
    Path("tmp").mkdir()
    before = set(Path().rglob("*"))
    environment = os.environ | {"TMPDIR": str(Path("tmp").resolve()), "PYTHONPATH": str(ROOT)}
    with (
        open("batch.csv") as rows,
        subprocess.Popen(
            [sys.executable, "-c", SLOW], stdin=rows, stdout=subprocess.PIPE, env=environment
        ) as process,
    ):
        process.stdout.readline()
        assert len([path for path in set(Path().rglob("*")) - before if path.is_file()]) == 2
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert set(Path().rglob("*")) == before
