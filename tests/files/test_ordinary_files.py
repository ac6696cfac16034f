"""Files as other programs save them give what a clean one does."""

import bz2
import csv
import gzip
import json
import lzma
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from .weekly import BATCH, FORTY, LABELLED, LABELS, fit, is_right, predict, refusal, run, save


def as_r_does(frame, name):
    named = frame.set_axis([str(n + 1) for n in range(len(frame))])
    save(named, name, index=True, index_label=False, sep=" ", quoting=csv.QUOTE_NONNUMERIC)


def as_excel_does(frame, name):
    with pd.ExcelWriter(f"{name}.xlsx") as book:
        pd.DataFrame({"About": ["A survey of trees"]}).to_excel(book, sheet_name="About")
        frame.to_excel(book, sheet_name="Trees", startrow=2, startcol=1, index=False)
        book.sheets["Trees"]["A1"] = "Survey, 2024"
    Path(f"{name}.xlsx").rename(name)


def in_parts(frame, name, write):
    Path(name).mkdir()
    Path(name, "_SUCCESS").touch()
    write(frame[:50], f"{name}/part-0")
    write(frame[50:].iloc[:, ::-1], f"{name}/part-1")


def packed(codec):
    return lambda frame, name: Path(name).write_bytes(
        codec.compress(frame.to_csv(index=False).encode())
    )


def zipped(frame, name):
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("rows.csv", frame.to_csv(index=False))


WAYS = {
    "write.table": as_r_does,
    "write.table, tabs": lambda f, name: save(f, name, index=True, index_label=False, sep="\t"),
    "write.csv": lambda f, name: save(f, name, index=True, quoting=csv.QUOTE_NONNUMERIC),
    "Unicode text": lambda f, name: save(f, name, sep="\t", encoding="utf-16"),
    "decimal commas": lambda f, name: save(f, name, sep=";", decimal=",", lineterminator="\r\n"),
    "another order": lambda f, name: save(f.iloc[:, ::-1].rename(columns=str.upper), name),
    "names of rows": lambda f, name: save(f.assign(tag=f"{name}-" + f.index.astype(str)), name),
    "old Mac": lambda f, name: save(f, name, lineterminator="\r"),
    "gzip": packed(gzip),
    "bzip2": packed(bz2),
    "xz": packed(lzma),
    "zip": zipped,
    "xlsx": as_excel_does,
    "JSON Lines": lambda f, name: f.to_json(name, orient="records", lines=True),
    "JSON": lambda f, name: f.to_json(name, orient="records", indent=2),
    "Parquet": lambda f, name: f.to_parquet(name),
    "Parquet folder": lambda f, name: in_parts(f, name, pd.DataFrame.to_parquet),
    "CSV folder": lambda f, name: in_parts(f, name, save),
    "named fields": lambda f, name: (
        np.save("x.npy", f.to_records(index=False, column_dtypes={"kind": "U9"})),
        Path("x.npy").rename(name),
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_file_with_no_ending_gives_the_same_model(model, way):
    clean = predict().rows_out[["prediction", "novelty"]]
    WAYS[way](LABELLED, "first")
    WAYS[way](BATCH, "second")
    fit("first", "second")
    assert predict("second").rows_out[["prediction", "novelty"]].equals(clean)
    assert is_right(clean["prediction"])


@pytest.mark.parametrize("label", ["2", "-1"])
def test_no_header(label):
    save(LABELLED, "labelled.csv", header=False)
    save(BATCH, "batch.csv", header=False)
    assert fit(label=label).new_rows == FORTY
    assert predict().right


def test_no_header_is_the_cause_where_a_name_is_given(model):
    save(LABELLED, "labelled.csv", header=False)
    assert "no header" in refusal("fit", "labelled.csv", "batch.csv", "--label", "kind", "-o", "m")
    result = predict(save(BATCH, "batch.csv", header=False))
    assert result.right
    assert "no header" in result.said


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_accents(encoding):
    save(LABELLED.replace("ash", "frêne €"), "labelled.csv", encoding=encoding)
    assert ("--encoding" in fit().said) == (encoding == "cp1252")
    assert "frêne €" in set(predict().rows_out["prediction"])


def test_another_encoding_is_named_by_the_user():
    save(LABELLED.replace("ash", "ясень"), "labelled.csv", encoding="koi8-r")
    fit("--encoding", "koi8-r")
    assert "ясень" in set(predict().rows_out["prediction"])


def test_grouped_digits_and_percentages(model):
    def dressed(frame):
        a = frame["a"].map(lambda v: f"{1000 * v:,.1f}".replace(",", "\xa0").replace(".", ","))
        return frame.assign(a=a, b=frame["b"].map("{:.2%}".format))

    save(dressed(LABELLED), "labelled.csv", sep=";")
    save(dressed(BATCH), "batch.csv", sep=";")
    assert fit().new_rows == FORTY
    assert predict(save(BATCH.assign(a=(1000 * BATCH["a"]).round()), "plain.csv")).right


@pytest.mark.parametrize("first", ["parquet", "csv"])
def test_booleans_mean_the_same_in_parquet_and_csv(first):
    for name, frame in ("labelled", LABELLED), ("batch", BATCH):
        frame = frame.assign(tall=frame["b"] > 1.6)
        frame.to_parquet(f"{name}.parquet")
        save(frame, f"{name}.csv")
    fit(f"labelled.{first}", f"batch.{first}")
    results = predict("batch.csv"), predict("batch.parquet")
    assert results[0].rows_out.equals(results[1].rows_out)
    assert (results[0].right, results[0].said) == (True, "")


def test_a_partitioned_parquet_folder_gives_its_folders_names_as_a_column():
    LABELLED.to_parquet("lake", partition_cols=["kind"])
    Path("lake/README.md").write_text("Trees")
    result = fit("lake", "batch.csv")
    assert result.new_rows == FORTY
    assert "README.md" in result.said


def as_lists(frame):
    return frame.drop(columns=["a", "b"]).assign(embedding=frame[["a", "b"]].to_numpy().tolist())


def test_embeddings_in_any_format_serve_one_model():
    np.save("labelled.npy", LABELLED[["a", "b"]])
    np.save("labels.npy", LABELS.astype(str))
    np.savez("labelled.npz", X=LABELLED[["a", "b"]], y=LABELS.astype(str))
    as_lists(LABELLED).to_parquet("labelled.parquet")
    np.save("batch.npy", BATCH.to_numpy(np.float32))
    np.savez_compressed("batch.npz", embeddings=BATCH)
    sparse.save_npz("sparse.npz", sparse.csr_matrix(BATCH))
    as_lists(BATCH).to_parquet("batch.parquet")
    as_lists(BATCH).to_json("batch.jsonl", orient="records", lines=True)
    for first, label in ("npy", "labels.npy"), ("npz", None), ("parquet", "kind"):
        assert fit(f"labelled.{first}", f"batch.{first}", label=label).new_rows == FORTY
        for name in "batch.npy", "batch.npz", "sparse.npz", "batch.parquet", "batch.jsonl":
            assert predict(name).right


def test_a_list_of_labels_may_be_a_text_file():
    np.save("labelled.npy", LABELLED[["a", "b"]])
    np.save("batch.npy", BATCH)
    for header in "", "kind\n":
        Path("labels.txt").write_text(header + "\n".join(LABELS) + "\n")
        assert fit("labelled.npy", "batch.npy", label="labels.txt").new_rows == FORTY


def test_a_text_column_that_is_empty_blames_its_own_file():
    save(LABELLED.assign(remark=""), "labelled.csv")
    save(BATCH.assign(remark=[f"remark {n}" for n in range(160)]), "batch.csv")
    result = fit()
    assert result.new_rows == FORTY
    assert "'remark' is left out: labelled.csv has no value there" in result.said
    words = ("fit", "labelled.csv", "batch.csv", "--label", "kind", "--text", "remark", "-o", "m")
    assert "labelled.csv has no text" in refusal(*words)


def test_nested_objects_give_their_fields_and_come_out_whole():
    def nested(frame, name):
        place = [{"a": a, "more": {"b": b}} for a, b in zip(frame["a"], frame["b"], strict=True)]
        frame = frame.drop(columns=["a", "b"]).assign(at=place, meta=[{"file": name}] * len(frame))
        frame.to_json(name, orient="records", lines=True)
        return place

    nested(LABELLED, "first")
    place = nested(BATCH, "second")
    assert not fit("first", "second", "--ignore", "meta").warnings
    assert predict(save(BATCH.set_axis(["at.a", "at.more.b"], axis=1), "flat.csv")).right
    run("predict", "model", "second", "-o", "out.jsonl")
    assert [json.loads(line)["at"] for line in Path("out.jsonl").read_text().splitlines()] == place


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n3,4\n5", "line 4: 1 fields, expected 2"),
        ("a,b\n1,2\n# a remark\n3,4\n5,6\n", "line 3: 1 fields, expected 2"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "line 4: 3 fields, expected 2"),
        ('// today\n{"a": 1, "b": 2}\n', "line 1: not JSON"),
        ('{"a": {"0": 1}, "b": {"0": 2}}', "is one JSON object"),
        ("1 1:1 2:2\n\n1 2:1 1:2\n", "line 3 is not in LIBSVM format"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(model, text, cause):
    Path("bad").write_text(text)
    assert cause in refusal("predict", "model", "bad", "-o", "out.csv")
