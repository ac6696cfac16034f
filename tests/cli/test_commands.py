import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file

from eulac.cli import main
from tests.problems import ROOT, blobs

NAMES = np.array(["ant", "<bee>", "cat", "augmented"])
X, Y, TEST, TRUTH = blobs()
FIT = ["fit", "labelled.csv", "unlabelled.csv", "--label", "kind", "--ignore", "id", "-o", "model"]


def table(rows):
    frame = pd.DataFrame(rows.round(4), columns=["width", "height"])
    frame.insert(0, "id", [f"{number:04}" for number in range(len(rows))])
    return frame.assign(site=np.resize(["north", "south", "north", "", "south"], len(rows)))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    table(X[Y >= 0]).assign(kind=NAMES[Y[Y >= 0]]).to_csv("labelled.csv", index=False)
    table(X[Y < 0]).to_csv("unlabelled.csv", index=False)
    table(TEST).to_csv("test.csv", index=False)


def edit(name, change):
    Path(name).write_bytes(change(Path(name).read_text()).encode())


def predicted(data="test.csv", model="model"):
    assert main(["predict", str(model), data, "-o", "out.csv"]) == 0
    return pd.read_csv("out.csv", dtype=str, keep_default_na=False)


@pytest.mark.parametrize("method", ["refined", "eulac"])
def test_fit_and_predict(method, capsys):
    assert main([*FIT, "--method", method, "--report", "page.html"]) == 0
    assert "Estimated share of new rows" in capsys.readouterr().out
    assert "&lt;bee&gt;" in Path("page.html").read_text()
    assert "<bee>" not in Path("page.html").read_text()
    shuffled = table(TEST).iloc[:, ::-1].astype(str)
    shuffled.loc[0, ["width", "site"]] = "NA", "east"
    shuffled.to_csv("test.csv", index=False)
    out = predicted()
    assert list(out) == [*shuffled, "prediction", "novelty"]
    assert out[list(shuffled)].equals(shuffled)
    assert np.mean(out["prediction"] == NAMES[TRUTH]) > 0.93


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "Survey, 2024\n\n" + text.replace("\n", "\n,,,\n", 3),
        lambda text: text.replace("width", " WIDTH ").replace("north", "North", 9),
        lambda text: text.replace("\n", ",\n"),
        lambda text: text.replace("north", "ｎｏｒｔｈ", 3).replace("south", "south.", 3),
    ],
)
def test_files_as_people_save_them(change):
    main(FIT)
    clean = predicted()[["prediction", "novelty"]]
    for name in "labelled.csv", "unlabelled.csv", "test.csv":
        edit(name, change)
    assert main(FIT) == 0
    assert predicted()[["prediction", "novelty"]].equals(clean)


def test_suspicious_spellings_are_pointed_out(capsys):
    edit("labelled.csv", lambda text: text.replace("north", "N").replace("ant", "anr", 1))
    edit("labelled.csv", lambda text: text.replace("cat", "cafe\u0301", 9).replace("cat", "café"))
    assert main(FIT) == 0
    out = capsys.readouterr().out
    assert "no unlabelled row has 'n'" in out
    assert "Only one row has the label 'anr'" in out
    assert out.count("\ncaf") == 1


def test_slips_that_make_known_rows_look_new_are_pointed_out(capsys):
    assert main(FIT) == 0
    predicted()
    assert "Warning" not in "".join(capsys.readouterr())
    table(TEST * [1000, 1]).to_csv("test.csv", index=False)
    predicted()
    assert "column 'width', 100% of the rows lie outside" in capsys.readouterr().err
    edit("unlabelled.csv", lambda text: text.replace("north", "east", 20))
    assert main(FIT) == 0
    assert "no labelled row has 'east'" in capsys.readouterr().out


def test_a_row_number_that_tells_the_files_apart_is_refused(capsys):
    forgetful = [word for word in FIT if word not in ("--ignore", "id")]
    assert main(forgetful) == 0
    assert "'id' is left out: it seems to be a clock or a counter" in capsys.readouterr().out
    edit("unlabelled.csv", lambda text: text.replace("\n0", "\n1"))
    assert main(forgetful) == 1
    assert "'id' seems to number the rows" in capsys.readouterr().err


def test_parquet_equals_csv():
    main(FIT)
    table(TEST).to_parquet("test.parquet")
    assert predicted("test.parquet").equals(predicted())


def test_libsvm_files_may_lack_the_last_columns():
    wider = np.column_stack([X, np.arange(len(X)) == 0])
    for name, rows, labels in (
        ("a", wider[Y >= 0], Y[Y >= 0] - 1),
        ("b", X[Y < 0], Y[Y < 0]),
        ("c", TEST, TRUTH),
    ):
        dump_svmlight_file(rows, labels, name, zero_based=False)
    assert main(["fit", "a", "b", "-o", "model"]) == 0
    assert (
        np.mean(predicted("c")["prediction"] == np.array(["-1", "0", "1", "augmented"])[TRUTH])
        > 0.95
    )


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("labelled.csv", lambda text: text.replace("kind", "class"), "no column 'kind'"),
        ("labelled.csv", lambda text: text.replace("kind", ""), "labels goes first"),
        ("labelled.csv", lambda text: text.replace("ant", "augmented"), "--augmented-label"),
        ("labelled.csv", lambda text: text.replace("ant", "Ant", 1), "--keep-case"),
        ("unlabelled.csv", lambda text: text.replace("width", "breadth"), "no column 'width'"),
        ("unlabelled.csv", lambda text: text + "9,1O,1,north\n", "line 162, column 'width': '1O'"),
        ("unlabelled.csv", lambda text: text + '9,"1,234",1,north\n', "decimals or thousands"),
        ("unlabelled.csv", lambda text: text + "9,inf,1,north\n", "infinite"),
        ("unlabelled.csv", lambda text: "", "no rows"),
    ],
)
def test_errors_are_one_line_and_leave_no_output(name, change, cause, capsys):
    edit(name, change)
    assert main(FIT) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert len(list(Path().iterdir())) == 3


def test_a_real_class_named_augmented():
    edit("labelled.csv", lambda text: text.replace("ant", "augmented"))
    assert main([*FIT, "--augmented-label", "new"]) == 0
    assert set(predicted()["prediction"]) == {"augmented", "<bee>", "cat", "new"}


def test_formulas_stay_text_and_inputs_are_never_overwritten():
    main(FIT)
    edit("test.csv", lambda text: text.replace("\n0000,", "\n=1+1,").replace("\n0001,", "\n-5,"))
    assert predicted()["id"][:2].tolist() == ["'=1+1", "-5"]
    assert main(["predict", "model", "test.csv", "-o", "test.csv"]) == 1


def test_foreign_model_files_are_refused(capsys):
    main(FIT)
    document = json.loads(zipfile.ZipFile("model").read("model.json"))
    with zipfile.ZipFile("newer", "w") as archive:
        archive.writestr("model.json", json.dumps(document | {"format_version": 4}))
    with open("pickled", "wb") as file:
        np.savez(file, array0=np.array([print], dtype=object))
    with zipfile.ZipFile("pickled", "a") as archive:
        archive.writestr("model.json", json.dumps(document))
    for name, cause in (
        ("newer", "upgrade"),
        ("pickled", "not a model"),
        ("test.csv", "not a model"),
    ):
        assert main(["predict", name, "test.csv", "-o", "out.csv"]) == 1
        assert cause in capsys.readouterr().err


def test_init_overwrites_nothing():
    Path("config.yaml").write_text("mine")
    assert main(["init", "."]) == 1
    assert Path("config.yaml").read_text() == "mine"
    assert not Path("Snakefile").exists()


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("", "", None),
        ("return pairwise", "return -pairwise", "negate it"),
        ("        known =", "        X *= 1.01\n        known =", "in place"),
        ("self.quantile)", "self.quantile - np.random.rand() / 2)", None),  # the suite seeds it
        (
            "(axis=1)",
            "(axis=1) + np.random.default_rng().random(len(X)) / 50",
            "two runs with one seed differ",
        ),
        ("> self.threshold, -1", "> self.threshold, 99", "unknown label 99"),
    ],
)
def test_check_says_what_to_fix(old, new, advice, capsys, tmp_path):
    module = tmp_path.name
    Path(f"{module}.py").write_text((ROOT / "examples/centroid.py").read_text().replace(old, new))
    assert main(["check", f"{module}.Centroid"]) == bool(advice)
    assert (advice or "ok    small classes") in capsys.readouterr().out


def test_check_turns_a_file_name_into_a_dotted_path(capsys):
    assert main(["check", "baselines/knn.py"]) == 1
    assert "baselines.knn.YourClass" in capsys.readouterr().err


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "eulac", "--help"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "predict" in result.stdout
    assert "numpy" not in result.stderr
