"""Parquet's many types, folders whose parts disagree, and tables with a log."""

import base64
import json
import struct
import sys
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from eulac._features import Encoder
from eulac._tables import RowWriter, Source, read_table
from eulac._tables.cells import texts

from .weekly import BATCH, predict, refusal

pytestmark = pytest.mark.filterwarnings("ignore::eulac._tables.InputWarning")
IDS = [uuid.UUID(int=2**127 + at) for at in range(30)]
VECTORS = np.arange(120.0).reshape(30, 2, 2)


@pytest.mark.parametrize("in_memory", [False, True])
def test_extension_types_mean_what_they_hold_and_come_out_whole(in_memory):
    columns = {
        "id": pa.array([own.bytes for own in IDS], pa.uuid()),
        "month": pa.array(pd.Series(pd.period_range("2024-01", periods=30, freq="M"))),
        "band": pa.array(pd.Series(pd.IntervalIndex.from_tuples([(0, 1), (1, 2)] * 15))),
        "patch": pa.FixedShapeTensorArray.from_numpy_ndarray(VECTORS),
    }
    pq.write_table(cells := pa.table(columns), "rows.parquet")
    table = read_table(cells if in_memory else "rows.parquet").take(np.arange(30))
    encoder = Encoder().fit(table)
    assert encoder.origins_ == ["band"] * 2 + ["patch"] * 4
    assert np.array_equal(encoder.transform(table)[:, 2:], VECTORS.reshape(30, 4))
    for ending in "csv", "jsonl", "xlsx", "parquet":
        with RowWriter(f"out.{ending}") as writer:
            writer.write(table, {})
        assert texts(read_table(f"out.{ending}", ["id"]), "id").tolist() == [*map(str, IDS)]
    assert pq.read_table("out.parquet").equals(cells)


def _parts(*columns):
    Path("lake").mkdir()
    for at, column in enumerate(columns):
        pd.DataFrame({"x": column}).to_parquet(f"lake/{at}.parquet")
    return read_table("lake")


@pytest.mark.parametrize(
    "columns",
    [
        [pd.Categorical([f"{part}{n}" for n in range(100)]) for part in "ab"],
        [pd.Categorical(["a"]), pd.Categorical([f"b{n}" for n in range(300)])],
        [pd.Categorical(["a", "b"], ordered=True), pd.Categorical(["c"])],
        [pd.Categorical(["a", "b"]), ["c"]],
        [[7, 8], ["9b"]],
    ],
)
def test_parts_may_store_a_column_in_different_ways(columns):
    expected = [str(value) for column in columns for value in column]
    assert texts(_parts(*columns).take(np.arange(len(expected))), "x").tolist() == expected


def test_a_list_in_one_part_and_a_number_in_another_is_refused():
    with pytest.raises(ValueError, match="parts of lake, column 'x' holds list"):
        _parts([[1, 2]], [3])


@pytest.mark.parametrize("keys", [["007", "7"], ["a/b", "c d", None], [-1, 10]])
def test_the_keys_of_partitions_stay_what_they_were(keys):
    pq.write_to_dataset(pa.table({"row": range(len(keys)), "key": keys}), "lake", ["key"])
    assert read_table("lake").cells.sort_by("row")["key"].to_pylist() == keys


@pytest.mark.extra("deltalake")
@pytest.mark.parametrize("settings", [{}, {"delta.columnMapping.mode": "name"}])
def test_a_delta_table_is_read_without_its_deleted_rows(model, settings):
    import deltalake

    rows = BATCH.assign(row=range(160), shop=["north", "south"] * 80)
    for mode, part in ("error", rows + rows), ("overwrite", rows[:99]), ("append", rows[99:]):
        options = {"mode": mode, "partition_by": ["shop"], "configuration": settings}
        deltalake.write_deltalake("lake", part.reset_index(drop=True), **options)
    deltalake.DeltaTable("lake").delete("row >= 150")
    first, second = (predict("lake").rows_out for _ in range(2))
    assert first.equals(second)
    first = first.sort_values("row", key=pd.to_numeric, ignore_index=True)
    assert first["prediction"].equals(predict().rows_out["prediction"][:150])
    assert first["shop"].tolist() == rows["shop"][:150].tolist()


@pytest.mark.extra("deltalake")
def test_rows_in_a_deletion_vector_are_gone():
    import deltalake

    settings = {"delta.enableDeletionVectors": "true"}
    deltalake.write_deltalake("lake", pa.table({"row": range(5)}), configuration=settings)
    # Rows 1 and 3 as the protocol's inline bitmap, in Z85: the library itself writes none.
    bitmap = struct.pack("<IQIIIHHIHH", 1681511377, 1, 0, 12346, 1, 0, 1, 16, 1, 3)
    letters = "abcdefghijklmnopqrstuvwxyz"
    b85 = f"0123456789{letters.upper()}{letters}!#$%&()*+-;<=>?@^_`{{|}}~"
    z85 = f"0123456789{letters}{letters.upper()}.-:+=^!/*?&<>()[]{{}}@%$#"
    inline = base64.b85encode(bitmap).decode().translate(str.maketrans(b85, z85))
    vector = {"storageType": "i", "pathOrInlineDv": inline, "sizeInBytes": 36, "cardinality": 2}
    (log,) = Path("lake/_delta_log").glob("*.json")
    actions = [json.loads(line) for line in log.read_text().splitlines()]
    next(action["add"] for action in actions if "add" in action)["deletionVector"] = vector
    log.write_text("\n".join(map(json.dumps, actions)))
    assert read_table("lake").array("row").to_pylist() == [0, 2, 4]


@pytest.mark.parametrize(
    ("log", "named", "cause"),
    [
        ("_delta_log/0.json", "lake", "Delta Lake table 'sales'"),
        ("_delta_log/0.json", "lake/sales/data", "Delta Lake table 'sales'"),
        (".hoodie/hoodie.properties", "lake/sales", "Hudi table"),
        ("metadata/v1.metadata.json", "lake/sales", "Iceberg table"),
        ("metadata/v1.metadata.json", "lake/sales/data", "Iceberg table"),
    ],
)
def test_files_under_a_log_that_is_not_read_are_refused(log, named, cause):
    Path("lake/sales/data").mkdir(parents=True)
    BATCH.to_parquet("lake/sales/data/0.parquet")
    (path := Path("lake/sales", log)).parent.mkdir()
    path.touch()
    with pytest.raises(ValueError, match=f"{cause}.* deleted"):
        Source(named)


def test_without_its_library_a_delta_table_is_refused(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "deltalake", None)
    Path("lake/_delta_log").mkdir(parents=True)
    BATCH.to_parquet("lake/0.parquet")
    assert "eulac[delta]" in refusal("predict", "model", "lake", "-o", "out.csv")
