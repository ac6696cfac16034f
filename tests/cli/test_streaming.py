import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import pdist

from eulac._scan import islands
from eulac._scan.sampling import Reservoir
from eulac._scan.sketch import sketch
from eulac._tables import Table, limits
from tests.cli.weeks import COLUMNS, refusal, run, trees, write

pytestmark = pytest.mark.usefixtures("weeks")


def sampled(labels, most, block, seed=0, every_class=False):
    reservoir, table = Reservoir(most, seed, every_class), Table.of(np.arange(len(labels))[:, None])
    for start in range(0, len(labels), block):
        own = labels[start : start + block]
        reservoir.add(table.take(slice(start, start + block)), own, start, own != "skip")
        assert sum(map(len, reservoir._tables)) <= 1.5 * most + 20
    return reservoir.sample()


def test_the_sample_is_uniform_and_does_not_depend_on_the_blocks():
    labels = np.resize(np.array(["", "", "", "skip"], object), 4000)
    sample = sampled(labels, 200, 64)
    assert (len(sample), sample.total) == (200, 3000)
    assert np.array_equal(sample.table.vectors["X"].values[:, 0], sample.positions)
    assert np.array_equal(sample.positions, sampled(labels, 200, 999).positions)
    positions = np.concatenate([sampled(labels, 200, 300, seed).positions for seed in range(10)])
    assert stats.kstest(positions, stats.uniform(0, 4000).cdf).pvalue > 0.01


def test_a_rare_labelled_class_stays_in_the_sample():
    labels = np.array(["rare"] * 3 + ["common"] * 5000, object)
    assert np.sum(sampled(labels, 50, 500, every_class=True).labels == "rare") == 3


@pytest.mark.parametrize("name", ["large.csv", "large.parquet"])
def test_a_batch_larger_than_the_sample(name, capsys, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_ROWS", 500)
    batch = trees(5, oak=900, ash=900, birch=900, elm=900).sort_values("kind")
    write("large.csv", batch)
    batch.drop(columns="kind").to_parquet("large.parquet", index=False)
    scan = f"scan labelled.csv {name} {COLUMNS} --sample 300"
    found = run(capsys, f"{scan} -o out.csv --model model")
    assert (found["rows"], found["sampled_rows"]) == (3600, 300)
    assert found["groups"][0]["size"] == pytest.approx(900, rel=0.3)  # 3 standard errors
    out = pd.read_csv("out.csv")
    assert out["tag"].tolist() == batch["tag"].tolist()
    assert np.mean(out["prediction"] == batch["kind"].replace("elm", "augmented").values) > 0.98
    assert not run(capsys, f"predict model {name} -o again.csv --groups")["differs"]
    assert pd.read_csv("again.csv").equals(out)
    assert "--sample" in refusal(capsys, f"{scan} --fdr 0.1")


def test_a_separate_cluster_of_one_row_in_a_thousand(capsys, monkeypatch):
    monkeypatch.setattr(islands, "OTHER_ROWS", 1000)
    write("labelled.csv", trees(0, oak=200, ash=200, birch=200), labelled=True)
    write("large.csv", batch := trees(5, oak=10_000, ash=10_000, birch=9970, yew=30))
    found = run(capsys, f"scan labelled.csv large.csv {COLUMNS} -o out.csv --to-label 3 --show tag")
    assert (found["verdict"], found["groups"][0]["size"]) == ("new_classes", 30)
    assert 0 < found["interval"][0] < 0.001 <= found["new_share"] < 0.003
    assert [column["value"] for column in found["groups"][0]["columns"]] == pytest.approx(
        [-9, -9], abs=0.6
    )
    yews = set(batch["tag"][batch["kind"] == "yew"])
    assert set(pd.read_csv("out.csv").query("group == 0")["tag"]) == yews
    assert pd.read_csv("to_label.csv")["tag"][0] in yews
    assert found["groups"][0]["examples"][0]["cells"]["tag"] in yews


@pytest.mark.parametrize("columns", [1, 2, 16])
def test_the_tails_of_known_classes_are_no_islands(columns):
    rng = np.random.default_rng(columns)
    codes = np.where(np.arange(30_000) < 300, np.arange(30_000) % 3, -1)
    for noise in rng.normal(size=(30_000, columns)), rng.standard_t(3, (30_000, columns)):
        assert not islands.islands(noise + 5 * (np.arange(30_000) % 3)[:, None], codes, rng).any()


def test_the_sketch_of_wide_rows_keeps_distances_whatever_their_storage():
    rows = sparse.random(20, 3000, 0.1, "csr", random_state=0)
    assert sketch(rows) == pytest.approx(sketch(rows.toarray()), abs=1e-6)
    assert pdist(sketch(rows)) == pytest.approx(pdist(rows.toarray()), rel=0.15)
