"""A saved model gives the same answers on a cluster."""

import subprocess
import sys

import numpy as np
import pandas as pd

import eulac
from eulac.cli import main
from tests.problems import ROOT, blobs


def test_the_example_on_a_local_cluster(tmp_path):
    X, y, test, truth = blobs()
    rng = np.random.default_rng(1)
    known, rows = (
        pd.DataFrame(values, columns=["a", "b"]).assign(site=rng.choice(["x", "y"], len(values)))
        for values in (X, test)
    )
    known.assign(kind=np.array(["ash", "elm", "oak", ""])[y]).to_csv(
        tmp_path / "a.csv", index=False
    )
    model, folder, output = tmp_path / "model", tmp_path / "rows", tmp_path / "answers"
    assert main(["fit", str(tmp_path / "a.csv"), "--label", "kind", "-o", str(model)]) == 0
    folder.mkdir()
    rows["ticket"] = np.arange(len(rows))
    for number, part in enumerate([rows[:150], rows[:0], rows[150:]]):
        part.to_parquet(folder / f"{number}.parquet", index=False)

    example = ROOT / "examples/dask_predict.py"
    subprocess.run([sys.executable, example, model, folder, output], check=True, timeout=300)

    got = pd.read_parquet(output).sort_values("ticket", ignore_index=True)
    expected = eulac.load(model).annotate(rows)
    pd.testing.assert_frame_equal(got, expected, check_dtype=False, atol=1e-4)
    assert np.mean((got["prediction"] == "augmented") == (truth < 0)) > 0.9
