"""Rows in memory give what their file gives, and stay as they were."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from eulac._features import Encoder
from eulac._tables import ReadOptions, Source, read_label_list, read_labels, read_table, same_data

from .weekly import LABELLED, save

FRAME = LABELLED.assign(shop=["north", "south", None] * 30, count=[1, None, 3] * 30)
FRAME.index = FRAME.index[::-1] * 7


FRAMES = {
    "pandas": lambda: FRAME.copy(),
    "nullable": lambda: FRAME.convert_dtypes(),
    "arrow-backed": lambda: FRAME.convert_dtypes(dtype_backend="pyarrow"),
    "categories": lambda: FRAME.astype({"shop": "category", "kind": "category"}),
    "objects": lambda: FRAME.astype(object),
    "sparse columns": lambda: FRAME.astype({"a": pd.SparseDtype(float, 0)}),
    "arrow": lambda: pa.Table.from_pandas(FRAME, preserve_index=True),
    "polars": lambda: pl.from_pandas(FRAME.astype({"shop": "category"})),
    "lazy": lambda: pl.from_pandas(FRAME).lazy(),
    "views": lambda: pa.table(pl.from_pandas(FRAME.astype({"shop": "category"}))),
}


def _encoded(table, label="kind"):
    encoder = Encoder(label=label).fit(table.take(np.arange(len(table))))
    values = encoder.transform(table)
    return values.toarray() if sparse.issparse(values) else values


@pytest.mark.parametrize("make", FRAMES.values(), ids=FRAMES)
def test_a_frame_is_read_as_its_file(make):
    expected, table = read_table(save(FRAME, "rows.csv"), ["kind"]), read_table(make())
    assert np.array_equal(_encoded(table), _encoded(expected))
    assert np.array_equal(read_labels(table, "kind"), FRAME["kind"])


def test_a_frame_keeps_its_index_and_is_called_by_the_given_name():
    source = Source(FRAME.assign(a=np.inf), name="the batch")
    assert source.index.equals(FRAME.index) and source.rows == 90 and source.path is None
    with pytest.raises(ValueError, match="the batch, row 1, column 'a': the number is infinite"):
        _encoded(source.read())


@pytest.mark.parametrize(
    "kind", [np.array, np.ma.array, np.ndarray.tolist, sparse.csr_array, sparse.coo_matrix]
)
def test_a_matrix_is_read_as_its_file(kind):
    np.save("rows.npy", values := FRAME[["a", "b"]].to_numpy())
    assert np.array_equal(_encoded(read_table(kind(values))), _encoded(read_table("rows.npy")))


def test_an_array_with_text_is_a_table_with_no_header():
    expected = read_table(save(FRAME, "rows.csv", header=False), ["2"])
    assert np.array_equal(_encoded(read_table(FRAME.to_numpy()), 2), _encoded(expected, 2))


def test_no_input_is_changed():
    unsorted = sparse.csr_matrix(([1.0, 2, 3], [1, 0, 1], [0, 3]), (1, 2))
    for data in (FRAME.copy(), np.ones((3, 2)), unsorted):
        before = pickle.dumps(data)
        _encoded(read_table(data))
        assert pickle.dumps(data) == before
    assert _encoded(read_table(unsorted)).tolist() == [[2, 4]]


@pytest.mark.extra("anndata")
@pytest.mark.parametrize("matrix", [None, "logs", "X_pca", "raw/X"])
def test_anndata_is_read_as_its_file(matrix):
    import anndata

    values, names = FRAME[["a", "b"]].to_numpy(), [f"cell {at}" for at in range(90)]
    cells = anndata.AnnData(sparse.csc_matrix(values), FRAME[["kind"]].set_axis(names))
    cells.layers["logs"], cells.obsm["X_pca"], cells.raw = np.log(values), values[:, :1], cells
    before, options = cells.obs.copy(), ReadOptions(matrix=matrix)
    view = Source(cells[10:], options=options)
    cells[10:].copy().write_h5ad("cells.h5ad")
    expected = read_table("cells.h5ad", options=options)
    backed = Source(anndata.read_h5ad("cells.h5ad", backed="r"), options=options)
    for source in (view, backed):
        assert np.array_equal(_encoded(source.read()), _encoded(expected))
        assert source.read().vectors["X"].names == expected.vectors["X"].names
        assert list(source.index) == names[10:]
    pd.testing.assert_frame_equal(cells.obs, before)


@pytest.mark.parametrize(
    "kind", [list, np.array, pd.Series, pd.Categorical, pa.array, pd.DataFrame, np.vstack]
)
def test_labels_may_be_any_array(kind):
    assert read_labels(*read_label_list(kind([7, 7, 8, 8]), ReadOptions())).tolist() == [*"7788"]


def test_vectors_stand_beside_a_file_s_columns():
    vectors = np.arange(270.0).reshape(90, 3)
    assert np.array_equal(_encoded(Source("labelled.csv", vectors=vectors).read()), vectors)
    with pytest.raises(ValueError, match="more rows, and there are 89 vectors"):
        Source("labelled.csv", vectors=vectors[1:]).read()
    with pytest.raises(ValueError, match="89 rows, and there are 90 vectors"):
        Source(FRAME[1:], vectors=vectors).read()


@pytest.mark.parametrize(
    ("data", "cause"), [({"a": [1]}, "not dict"), (None, "not NoneType"), (FRAME[:0], "no rows")]
)
def test_other_objects_are_refused(data, cause):
    with pytest.raises(ValueError, match=f"the batch .*{cause}"):
        read_table(data, name="the batch")


def test_one_input_named_twice(tmp_path):
    (tmp_path / "link.csv").hardlink_to("batch.csv")
    assert same_data("batch.csv", tmp_path / "link.csv") and same_data(FRAME, FRAME)
    assert not same_data("batch.csv", "labelled.csv") and not same_data(FRAME, FRAME.copy())
