"""What each kind of column becomes."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.preprocessing import MinMaxScaler

from eulac._features import Encoder
from eulac._tables import read_table

pytestmark = pytest.mark.filterwarnings("error")


def test_numbers_are_filled_and_scaled_as_scikit_learn_does_it():
    values = np.random.default_rng(0).random((50, 3)) * [1, 1e6, 1]
    frame = pd.DataFrame(values, columns=[*"abc"]).mask(np.eye(50, 3, dtype=bool))
    expected = MinMaxScaler().fit_transform(frame.fillna(frame.median()))
    assert Encoder().fit_transform(frame * [1, 1, 1e-20]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "cells", [["10.0.0.1", "10.0.0.2"], ["192.168.100.100", "192.168.100.200"], ["1.2.0", "1.10.3"]]
)
def test_addresses_and_versions_are_categories(cells):
    encoder = Encoder().fit(pd.DataFrame({"x": cells * 5}))
    assert set(encoder.get_feature_names_out()) == {f"x={cell}" for cell in cells}


def test_parquet_types():
    columns = {
        "a": pa.array([0, 30, 120], pa.duration("s")),
        "b": pa.array([0, 1, 2]).cast(pa.decimal128(22, 2)),
        "c": pa.array(["x", "y", "x"], pa.string_view()),
        "d": pa.array(["x", "x", "y"]).dictionary_encode(),
    }
    pq.write_table(pa.table(columns), "types.parquet")
    expected = [[0, 0, 0.3, 0, 0.3, 0], [0.25, 0.5, 0, 0.3, 0.3, 0], [1, 1, 0.3, 0, 0, 0.3]]
    assert Encoder().fit_transform(read_table("types.parquet")) == pytest.approx(np.array(expected))


def test_features_are_named_in_their_order_and_a_bare_matrix_is_in_the_file_s():
    frame = pd.DataFrame({"z": [0, 1, 2], "y": [1, 0, 0]})
    encoder = Encoder().fit(frame)
    rows = pd.DataFrame(encoder.transform(frame.to_numpy()), None, encoder.get_feature_names_out())
    assert rows.to_dict("list") == {"y": [1, 0, 0], "z": [0, 0.5, 1]}


def test_the_state_survives_json():
    frame = pd.DataFrame(
        {"n": [1, 2.5], "c": [*"xy"], "v": [[1, 2], [3, 4]], "t": ["lost card", "late card"]}
    )
    encoder = Encoder(text=["t"], embedder="tfidf").fit(frame)
    restored = Encoder.from_state(json.loads(json.dumps(encoder.state())))
    assert (restored.transform(frame) != encoder.transform(frame)).nnz == 0
    assert restored.n_features_out_ == 5 + 35  # the pieces of " lost ", " late " and " card "


def _trees(**columns):
    return pd.DataFrame({"size": np.arange(40.0) / 3, "city": ["Leeds", "York"] * 20} | columns)


@pytest.mark.parametrize(
    "remarks",
    [
        [f"seen by {n} of us" for n in range(40)],
        ["check"] + [""] * 39,
        [""] * 40,
        ["ok", "no"] * 20,
    ],
)
def test_remarks_in_the_labelled_file_alone_are_left_out(remarks):
    with pytest.warns(UserWarning, match="'remarks' is left out: the table does not have it"):
        assert Encoder().fit([_trees(remarks=remarks), _trees()]).n_features_out_ == 3


@pytest.mark.parametrize("names", [{"city": "town"}, {"size": "height"}])
def test_a_feature_that_was_renamed_is_refused(names):
    with pytest.raises(ValueError, match=f"has no column {next(iter(names))!r}"):
        Encoder().fit([_trees(), _trees().rename(columns=names)])


@pytest.mark.parametrize("empty", ["", None, np.nan, "n/a"])
@pytest.mark.parametrize(("column", "other"), [("city", "size"), ("size", "city")])
def test_a_column_that_is_empty_in_the_batch_is_left_out(column, other, empty):
    with pytest.warns(UserWarning, match=f"'{column}' is left out: .* has no value") as said:
        encoder = Encoder().fit([_trees(), _trees(**{column: empty})])
    assert set(encoder.origins_) == {other} and len(said) == 1


def test_a_column_that_is_seldom_filled_may_be_empty_by_chance():
    encoder = Encoder().fit([_trees(city=["York"] + [""] * 39), _trees(city="")])
    assert "city" in encoder.origins_
