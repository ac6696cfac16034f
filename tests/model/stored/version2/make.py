"""What wrote this folder. It ran once, under release 0.2.0, and must not be run again."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import eulac
from eulac.cli import main
from eulac.discovery import NewClassFinder

CENTRES = np.array([[0.2, 0.2, 0.5], [0.8, 0.2, 0.5], [0.2, 0.8, 0.5], [0.8, 0.8, 0.5], [0, 0, 0]])
NAMES = np.array(["ant", "bee", "cat", "?"])
METHODS = ["predict", "novelty_score", "decision_function", "predict_proba", "predict_group"]
ATTRIBUTES = [
    "classes_",
    "n_features_in_",
    "feature_names_in_",
    "theta_",
    "theta_interval_",
    "class_shares_",
    "lam_",
    "gamma_",
    "norm_",
    "drift_detected_",
    "drift_",
    "new_share_",
    "n_new_",
    "groups_",
    "labels_",
    "scattered_",
]


def plain(value):
    if dataclasses.is_dataclass(value):
        return dataclasses.asdict(value)
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def facts(estimator):
    found = {name: getattr(estimator, name) for name in ATTRIBUTES if hasattr(estimator, name)}
    return found | ({"suggested": estimator.suggest(5)} if hasattr(estimator, "suggest") else {})


def write():
    rng = np.random.default_rng(0)
    kinds, y = np.r_[np.arange(60) % 3, np.arange(100) % 5], np.r_[np.arange(60) % 3, [-1] * 100]
    X = (CENTRES[kinds] + 0.04 * rng.normal(size=(160, 3))).round(3)
    rows = np.vstack([CENTRES, rng.uniform(-0.2, 1.2, (6, 3)), [[9, 9, 9]]]).round(2)
    moved, expected = X + np.multiply([0.1, -0.1, 0.08], (y < 0)[:, None]), {}
    forms = {
        "array": np.asarray,
        "frame": lambda values: pd.DataFrame(values, columns=[*"abc"]),
        "sparse": lambda values: sparse.csr_matrix(np.pad(values, [(0, 0), (0, 70)])),
    }
    for name, estimator, form, values, labels in [
        ("eulac", eulac.EULAC(theta=eulac.theta.BBE(random_state=5)), "array", X * [1, 9, 1], y),
        ("eulac-sparse", eulac.EULAC(prior_shift=True), "sparse", X, y),
        ("refined", eulac.RefinedEULAC(unlabelled="?"), "frame", X, NAMES[y]),
        ("refined-sparse", eulac.RefinedEULAC(theta={0: 0.2, 1: 0.2, 2: 0.2}), "sparse", X, y),
        ("refined-drift", eulac.RefinedEULAC(), "array", moved, y),
        ("finder", NewClassFinder(), "array", X, y),
        ("finder-drift", NewClassFinder(), "array", moved, y),
    ]:
        estimator.set_params(random_state=0).fit(forms[form](values), labels)
        eulac.save(estimator, f"{name}.model")
        asked = rows * [1, 9, 1] if name == "eulac" else rows
        methods = [method for method in METHODS if hasattr(estimator, method)]
        answers = {method: getattr(estimator, method)(forms[form](asked)) for method in methods}
        expected[name] = {"form": form, "rows": asked, "answers": answers}
        expected[name]["facts"] = facts(estimator)

    words = np.array(["lost card", "late parcel", "wrong bill", "cold soup", "loud music"])
    table = pd.DataFrame(X, columns=[*"abc"]).assign(
        site=np.resize(["north", "south"], 160), note=words[kinds], kind=NAMES[y]
    )
    table.replace({"kind": {"?": ""}}).to_csv("both.csv", index=False)
    asked = table[60:72].drop(columns="kind").reset_index(drop=True)
    asked.loc[10, "a"], asked.loc[11, "b"] = np.nan, 50
    asked.to_csv("rows.csv", index=False)
    for name, options in {
        "scan": "scan --ignore note --model",
        "scan-text": "scan --text note --embedder tfidf --model",
        "fit-eulac": "fit --ignore note --method eulac --augmented-label other -o",
    }.items():
        command, *options = options.split()
        assert main([command, "both.csv", "--label", "kind", *options, f"{name}.model"]) == 0
        model = eulac.load(f"{name}.model")
        answers = model.annotate(asked).drop(columns=asked.columns).to_dict("list")
        expected[name] = {"form": "table", "answers": answers, "facts": facts(model.estimator)}
    Path("both.csv").unlink()
    lines = (f"{json.dumps(k)}: {json.dumps(v, default=plain)}" for k, v in expected.items())
    Path("expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    write()
