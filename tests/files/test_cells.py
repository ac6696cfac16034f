"""AnnData files."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from eulac._features import Encoder
from eulac._tables import RowWriter, read_table
from eulac._tables.notes import DoubtWarning, InputWarning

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


GENES = [f"GENE{at}" for at in range(100)]
COUNTS = np.random.default_rng(0).poisson(np.linspace(0, 60, 100), (30, 100)).astype(float)


def cells(values=COUNTS, genes=GENES):
    with warnings.catch_warnings(action="ignore"):  # of repeated names
        return anndata.AnnData(values, var=pd.DataFrame(index=genes))


def test_output_keeps_the_file_s_compression_and_its_text_columns():
    data = cells(np.zeros((3000, 100)))
    data.obs["donor"] = pd.array([f"d{at}" for at in range(2999)] + [None], "string")
    with anndata.settings.override(allow_write_nullable_strings=True):
        data.write_h5ad("in.h5ad", compression="gzip")
    with RowWriter("out.h5ad") as writer:
        writer.write(read_table("in.h5ad"), {"novelty": np.arange(3000.0)})
    assert Path("out.h5ad").stat().st_size < data.X.nbytes / 3
    expected = anndata.read_h5ad("in.h5ad").obs.assign(novelty=np.arange(3000.0))
    pd.testing.assert_frame_equal(anndata.read_h5ad("out.h5ad").obs, expected)


def test_some_of_the_cells_can_be_written_but_not_two_files():
    cells().write_h5ad("in.h5ad")
    with RowWriter("out.h5ad") as writer:
        writer.write(read_table("in.h5ad").take([7, 2]), {"group": [0, 1]})
    assert np.array_equal(anndata.read_h5ad("out.h5ad").X, COUNTS[[7, 2]])
    with pytest.raises(ValueError, match="one file's cells"), RowWriter("two.h5ad") as writer:
        writer.write(read_table("in.h5ad"), {})
        writer.write(read_table("out.h5ad").drop("group"), {})


def test_repeated_gene_names_all_count():
    with pytest.warns(InputWarning, match="several genes named 'GENE0'"):
        table = read_table(cells(np.log1p(COUNTS), [*GENES[:-1], "GENE0"]))
    assert np.array_equal(Encoder().fit_transform(table), np.log1p(COUNTS))


@pytest.mark.parametrize("raw_first", [False, True])
def test_raw_counts_against_normalised_ones_are_a_doubt(raw_first):
    pair = np.log1p(COUNTS), COUNTS
    first, batch = read_table(cells(pair[raw_first])), cells(pair[not raw_first])
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        encoder = Encoder.from_state(Encoder().fit(first).state())
        encoder.transform(first)
    assert [warning.category for warning in said] == [InputWarning] * raw_first
    with pytest.warns(DoubtWarning, match="the batch .*raw counts"):
        encoder.transform(read_table(batch, name="the batch"))


def test_files_must_share_most_of_their_genes_names():
    def fitted(count, width=100):
        genes = [*GENES[:count], *(f"ENSG{at}" for at in range(count, width))]
        values = np.log1p(COUNTS)
        return Encoder().fit(
            [read_table(cells(values)), read_table(cells(values[:, :width], genes))]
        )

    with pytest.raises(ValueError, match=r"share only 9 of 100 .*'GENE9'.*'ENSG9'"):
        fitted(9)
    with pytest.warns(InputWarning) as said:
        fitted(30)
    assert said[0].category is DoubtWarning
    with pytest.warns(InputWarning) as said:
        assert fitted(9, width=9).n_features_out_ == 9  # a small panel has no others
    assert [warning.category for warning in said] == [InputWarning]
