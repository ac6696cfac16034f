"""AnnData files."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from .weekly import BATCH, FORTY, LABELLED, fit, is_right, predict, refusal, run, save

pytestmark = pytest.mark.extra("anndata")
anndata = pytest.importorskip("anndata")  # noqa: TID251 (the file is marked)


def write(frame, name, genes, storage=np.asarray):
    frame = frame.set_axis([f"{name}{at}" for at in range(len(frame))])
    values = frame.assign(own=1.0)[genes]
    data = anndata.AnnData(storage(values.to_numpy()), frame.drop(columns=["a", "b"]))
    data.var_names = [f"{name}_gene" if gene == "own" else gene for gene in genes]
    data.obs["depth"] = np.arange(len(frame)) + len(name) * 1000  # no feature
    data.obsm["X_pca"] = frame[["a", "b"]].to_numpy()
    data.write_h5ad(f"{name}.h5ad")


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
def test_genes_are_matched_by_name(storage):
    write(LABELLED, "labelled", ["a", "own", "b"], storage)
    write(BATCH, "batch", ["own", "b", "a"], storage)
    result = fit("labelled.h5ad", "batch.h5ad")
    assert result.new_rows == FORTY
    assert "the 2 in every file are used" in result.said
    out = predict("batch.h5ad")
    assert out.right
    assert list(out.rows_out) == ["obs_names", "depth", "prediction", "novelty"]
    assert predict(save(BATCH, "genes.csv")).right


def test_an_embedding_goes_in_and_obs_columns_come_out():
    write(LABELLED, "labelled", ["own"])
    write(BATCH, "batch", ["own"])
    words = ("scan", "labelled.h5ad", "batch.h5ad", "--label", "kind", "-o", "out.h5ad")
    assert "none of the columns" in refusal(*words)
    assert "'X_pca'" in refusal(*words, "--matrix", "X_umap")
    assert run(*words, "--matrix", "X_pca").code == 0
    before, after = anndata.read_h5ad("batch.h5ad"), anndata.read_h5ad("out.h5ad")
    assert is_right(after.obs["prediction"].astype(str))
    pd.testing.assert_frame_equal(after.obs[["depth"]], before.obs)
    assert np.array_equal(after.obsm["X_pca"], before.obsm["X_pca"])
