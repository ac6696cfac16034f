import io
import json
import pickle
import zipfile
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression

import eulac
from eulac._store import plain
from eulac._store.archive import Arrays
from tests.problems import blobs

X, Y, TEST, _ = blobs(30, 40)
NAMES = np.array(["ant", "bee", "cat", "?"])
ESTIMATORS = [eulac.EULAC, eulac.RefinedEULAC, eulac.discovery.NewClassFinder]


@cache
def fitted(kind):
    return kind(random_state=0).fit(X, Y)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model"


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in content.items():
            archive.writestr(name, data)


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def assert_same_answers(a, b, rows):
    for method in "predict", "novelty_score", "decision_function", "predict_proba", "predict_group":
        if hasattr(a, method):
            first, second = getattr(a, method)(rows), getattr(b, method)(rows)
            assert first.dtype == second.dtype
            assert np.array_equal(first, second), method


@pytest.mark.parametrize("kind", ESTIMATORS)
@pytest.mark.parametrize(
    ("convert", "y", "parameters"),
    [
        (np.asarray, Y, {}),
        (np.float32, Y, {"augmented_label": "new", "prior_shift": True}),
        (lambda rows: pd.DataFrame(rows, columns=["a", "b"]), NAMES[Y], {"unlabelled": "?"}),
        (lambda rows: sparse.csr_matrix(np.pad(rows, [(0, 0), (0, 70)])), Y * 1.0, {}),
        (np.asarray, Y, {"theta": {0: 0.25, 1: 0.25, 2: 0.25}}),
    ],
)
def test_a_loaded_estimator_is_the_saved_one(kind, convert, y, parameters, path):
    model = kind(random_state=3, **parameters).fit(convert(X), y)
    eulac.save(model, path)
    loaded = eulac.load(path)
    assert type(loaded) is kind
    assert loaded.get_params() == model.get_params()
    assert_same_answers(model, loaded, convert(np.vstack([TEST, 9 * TEST[:3]])))
    for name in [name for name in vars(model) if name[-1] == "_" and name[0] != "_"]:
        if name != "estimator_":
            np.testing.assert_equal(getattr(loaded, name), getattr(model, name), name)
    first = members(path)
    eulac.save(pickle.loads(pickle.dumps(loaded)), path)
    assert_same_answers(model, eulac.load(path), convert(TEST))
    assert json.loads(first["model.json"])["format_version"] == 3


def test_parameters_that_are_objects(path):
    model = eulac.EULAC(theta=eulac.theta.BBE(random_state=5), unlabelled=np.nan)
    model.set_params(random_state=np.random.RandomState(0)).fit(X, np.where(Y < 0, np.nan, Y))
    with pytest.warns(UserWarning, match="random_state is a RandomState"):
        eulac.save(model, path)
    loaded = eulac.load(path)
    assert loaded.theta.random_state == 5
    assert np.isnan(loaded.unlabelled)


def test_only_fitted_estimators_of_the_registry_are_saved(path):
    with pytest.raises(TypeError, match=r"LogisticRegression, only these: .*RefinedEULAC"):
        eulac.save(LogisticRegression().fit(X, Y), path)
    with pytest.raises(NotFittedError):
        eulac.save(eulac.EULAC(), path)
    assert not path.exists()


def test_plain_values_survive():
    rng = np.random.default_rng(0)
    leaves = [None, True, -3, 2**70, 0.1, np.inf, "", "array", "é\0\ud800", np.arange(3.0)]

    def draw(depth):
        kind, size = rng.integers(3) if depth else 0, rng.integers(4)
        if kind == 0:
            return leaves[rng.integers(len(leaves))]
        keys = rng.choice(["array", "mapping", "number", "x"], size).tolist()
        return (
            {key: draw(depth - 1) for key in keys}
            if kind == 1
            else [*map(draw, [depth - 1] * size)]
        )

    for _ in range(300):
        value, arrays = draw(3), Arrays()
        stored = json.loads(json.dumps(plain.write(value, arrays), allow_nan=False))
        named = {f"array{at}": array for at, array in enumerate(arrays)}
        np.testing.assert_equal(plain.read(stored, named.__getitem__), value)


def with_document(change):
    def damage(content):
        document = json.loads(content["model.json"])
        change(document)
        content["model.json"] = json.dumps(document)

    return damage


def with_coefficients(change):
    def damage(content):
        state = json.loads(content["model.json"])["estimator"]["state"]
        name = state["function"]["coef"]["array"] + ".npy"
        content[name] = change(np.load(io.BytesIO(content[name])))

    return damage


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (with_coefficients(lambda a: npy(a * np.nan)), "function.coef holds NaN"),
        (with_coefficients(lambda a: npy(a[1:])), "function.coef has the length 69 where 70"),
        (with_coefficients(lambda a: npy(a[:, 0])), "has 1 axes"),
        (with_coefficients(lambda a: npy(np.array([print]))), "other things than numbers"),
        (with_coefficients(lambda a: npy(a).replace(b"4), }     ", b"400000), }")), "not as long"),
        (with_document(lambda d: d["estimator"]["classes"]["values"].pop(0)), "length 3 where 2"),
        (with_document(lambda d: d["estimator"].update(kind="os.system")), "does not know"),
        (with_document(lambda d: d["estimator"].update(features=3)), "do not fit together"),
        (with_document(lambda d: d["estimator"]["state"].pop("theta")), "theta is missing"),
        (with_document(lambda d: d.update(format_version=4)), "upgrade"),
        (lambda content: content.update({"model.json": "[" * 10**6}), "nested too deeply"),
        (lambda content: content.update({"model.json": " " * 2**25 + "{}"}), "larger than 32 MB"),
        (lambda content: content.pop("model.json"), "lacks model.json"),
    ],
)
def test_damage_is_named(damage, cause, path):
    eulac.save(fitted(eulac.EULAC), path)
    content = members(path)
    damage(content)
    rewrite(path, content)
    with pytest.raises(ValueError, match=cause):
        eulac.load(path)


def test_one_vote_for_a_group_that_is_not_there(path):
    eulac.save(fitted(eulac.discovery.NewClassFinder), path)
    content = members(path)
    name = json.loads(content["model.json"])["estimator"]["state"]["voters"]["parts"]["array"]
    parts = np.load(io.BytesIO(content[f"{name}.npy"]))
    rewrite(path, content | {f"{name}.npy": npy(np.append(parts[:-1], 9))})
    with pytest.raises(ValueError, match="groups that it does not have"):
        eulac.load(path)


def test_a_file_that_would_fill_the_memory_is_not_unpacked(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("array0.npy", bytes(1000))
        archive.getinfo("array0.npy").file_size = 2 * 10**9  # the directory alone is consulted
    with pytest.raises(ValueError, match=r"unpack to 1\.9 GB"):
        eulac.load(path)


def test_flipped_and_cut_bytes_are_refused_or_harmless(path):
    model, rng = fitted(eulac.EULAC), np.random.default_rng(0)
    eulac.save(model, path)
    whole, refused = path.read_bytes(), 0
    for trial in range(400):
        content, at = bytearray(whole), rng.integers(len(whole))
        content[at] ^= 1 << rng.integers(8)
        path.write_bytes(content if trial % 10 else whole[:at])
        try:
            loaded = eulac.load(path)
        except ValueError as error:
            assert str(error).startswith(f"{path} is not a model")
            refused += 1
        else:
            assert_same_answers(model, loaded, TEST[:20])
    assert refused > 300


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_any_changed_entry_gives_our_message_or_a_model_that_predicts(kind, path):
    eulac.save(fitted(kind), path)
    content, rng = members(path), np.random.default_rng(0)
    others = [None, -1, 0, 1e308, 10**400, "x", [], {}, [[]], {"array": "array0"}, True]
    for _ in range(120):
        document = parent = json.loads(content["model.json"])
        key = "estimator"
        while isinstance(parent[key], dict | list) and parent[key] and rng.random() < 0.9:
            parent = parent[key]
            key = [*(parent if isinstance(parent, dict) else range(len(parent)))]
            key = "state" if "state" in key and rng.random() < 0.7 else key[rng.integers(len(key))]
        parent[key] = others[rng.integers(len(others))]
        rewrite(path, content | {"model.json": json.dumps(document)})
        try:
            loaded = eulac.load(path)
        except ValueError as error:
            assert str(error).startswith(f"{path} is not a model")
        else:
            with np.errstate(all="ignore"):
                assert len(loaded.predict(TEST[:3])) == 3
