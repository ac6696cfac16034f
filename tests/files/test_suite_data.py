"""Reading the suite's data sets."""

import bz2
import gzip
import io
import tarfile
import zipfile

import numpy as np
import pytest
import yaml
from scipy.io import savemat

from eulac.benchmark.config import load_config
from eulac.benchmark.data.fetch import fetch
from eulac.benchmark.data.prepare import prepare
from eulac.benchmark.paths import DOWNLOADS
from tests.problems import ROOT

CONTENT = b"1,2,a\n3,4,b\n"


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read(files, **entry):
    for name, content in files.items():
        with open(name, "wb") as file:
            file.write(content)
    entry["files"] = [{"path": name} for name in files]
    raw = {"datasets": {"set": entry}, "methods": {}, "experiments": {}}
    data = prepare(load_config(raw).datasets["set"])
    return data.X.tolist(), data.classes[data.y].tolist()


@pytest.mark.parametrize(
    "files",
    [
        {"f.gz": gzip.compress(CONTENT)},
        {"f.bz2": bz2.compress(CONTENT)},
        {"f.zip": zipped(f=CONTENT)},
        {"first": b" 1  2 a \n", "second": b"\n3;4;b\r\n"},
    ],
)
def test_delimited(files):
    assert read(files) == ([[1, 2], [3, 4]], ["a", "b"])


def test_named_columns():
    files = {"f": b"Export\n\nID;Class;x;kind\n7;a;1,5;p\n8;b;2;q\n"}
    assert read(files, label_column="class", ignore_columns=["id"]) == (
        [[1.5, 1, 0], [2, 0, 1]],
        ["a", "b"],
    )


@pytest.mark.parametrize(
    ("content", "entry", "cause"),
    [
        (b"x,y\n1,\n2,\n", {}, "no label in column 'y'; set label_column"),
        (b"1,2,a\n1,2,a\n3,b\n", {}, "line 3: 2 fields"),
        (CONTENT, {"label_column": 5}, "no column 5"),
        (CONTENT, {"format": "idx"}, "not in IDX"),
        (CONTENT, {"format": "libsvm"}, "not in LIBSVM"),
    ],
)
def test_bad_files(content, entry, cause):
    with pytest.raises(ValueError, match=cause):
        read({"f": content}, **entry)


@pytest.mark.parametrize("header", [b"", b"size,colour,kind\n"])
@pytest.mark.parametrize("rows", [b"1,red,a\n0,tan,b\n1,tan,a\n", b"y,red,a\nn,tan,b\ny,tan,a\n"])
def test_the_last_column_is_the_label_under_a_header_too(header, rows):
    X, labels = read({"f": header + rows})
    assert [row[-3:] for row in X] == [[1, 1, 0], [0, 0, 1], [1, 0, 1]]
    assert labels == ["a", "b", "a"]


def test_gaps_codes_ids_and_dates_are_read_as_the_command_reads_them(capsys):
    sizes = ["", "NA", "-9999", *range(27)]
    lines = [f"c{n},2024-01-{n + 1:02},{size},{'ab'[n % 2]}" for n, size in enumerate(sizes)]
    X, labels = read({"f": "\n".join(["id,day,size,kind", *lines, "c,2024-02-01,1,"]).encode()})
    np.testing.assert_array_equal(X, np.c_[[np.nan] * 3 + list(range(27))])
    assert labels == ["a", "b"] * 15
    notes = capsys.readouterr().err
    assert "1 row(s) of f have no label" in notes
    assert "it names each row. text_columns keeps it" in notes


def test_arff():
    head = b"@relation r\n@attribute x real\n@attribute n {1,2}\n@attribute c {a,b}\n@data\n"
    X, labels = read({"f": head + b"?,1,a\n2.5,2,b\n3,?,a\n"}, format="arff")
    np.testing.assert_array_equal(X, [[np.nan, 0, 1, 0], [2.5, 0, 0, 1], [3, 1, 0, 0]])
    assert labels == ["a", "b", "a"]


def test_all_bad_columns_are_named_at_once_with_the_keys_that_mend_them():
    lines = [f"{n or 'oops'},a remark {n},and another {n},{n % 2}" for n in range(60)]
    with pytest.raises(ValueError) as error:
        read({"f": "\n".join(["x,first,second,kind", *lines]).encode()})
    assert all(word in str(error.value) for word in ("'x'", "'first'", "'second'", "ignore_col"))
    assert "--" not in str(error.value)


def test_libsvm_files_share_one_width_and_index_base():
    assert read({"a": b"1 1:5 3:6\n", "b": b"2 2:7\n"}, format="libsvm")[0] == [
        [5, 0, 6],
        [0, 7, 0],
    ]
    assert read({"a": b"1 0:5 2:6\n", "b": b"2 1:7\n"}, format="libsvm")[0] == [
        [5, 0, 6],
        [0, 7, 0],
    ]


def test_cifar_and_svhn_give_channels_first():
    images = np.random.default_rng(0).integers(256, size=(2, 3, 32, 32), dtype=np.uint8)
    expected = (images.reshape(2, -1).tolist(), [0, 4])
    batch = np.column_stack([np.uint8([0, 4]), images.reshape(2, -1)]).tobytes()
    with tarfile.open(fileobj=(cifar := io.BytesIO()), mode="w:gz") as archive:
        for name, content in ("batches/data_batch_1.bin", batch), ("batches/readme.html", b"x"):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    savemat(svhn := io.BytesIO(), {"X": images.transpose(2, 3, 1, 0), "y": [[10], [4]]})
    assert read({"c.tar.gz": cifar.getvalue()}, format="cifar") == expected
    assert read({"s.mat": svhn.getvalue()}, format="svhn") == expected


@pytest.mark.parametrize(
    ("name", "rows", "features", "classes"),
    [
        ("optdigits", 5620, 64, 10),
        ("pendigits", 10992, 16, 10),
        ("satimage", 4435, 36, 6),
        ("landset", 6435, 36, 6),
        ("segment", 2310, 19, 7),
        ("shuttle", 58000, 9, 7),
        ("usps", 9298, 256, 10),
        ("letter", 20000, 16, 26),
        ("mnist", 70000, 784, 10),
        ("fashion-mnist", 70000, 784, 10),
    ],
)
def test_configured_sets(name, rows, features, classes, request, monkeypatch):
    entry = load_config(yaml.safe_load((ROOT / "config.yaml").read_text())).datasets[name]
    if (ROOT / "data/bundled" / entry.files[0].name).parent.exists():
        monkeypatch.delenv("EULAC_DATA_MIRROR", raising=False)
    else:
        request.getfixturevalue("mirror")
    for file in entry.files:
        fetch(file.model_dump(exclude_none=True) | {"urls": []}, DOWNLOADS, ROOT / "data/bundled")
    data = prepare(entry)
    assert (*data.X.shape, len(data.classes)) == (rows, features, classes)
