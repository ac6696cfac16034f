"""``eulac fit``: two files in, a model and a summary out."""

import sys
import warnings
from argparse import Namespace
from collections import Counter

import numpy as np
import pandas as pd
from scipy import sparse

from ..io.atomic import write_text
from ..io.delimited import find_column, fold
from ..io.markup import Table
from . import cells, model_file, one_line
from .features import Features
from .inputs import Input, check_output, read_input
from .model_file import METHODS, Model


def check_augmented_label(name: str, classes: list[str]) -> None:
    if fold(name) in map(fold, classes):
        raise ValueError(
            f"{name!r} is a known class; give new rows another name with --augmented-label."
        )


def _labels(data: Input, column: str, keep_case: bool) -> np.ndarray:
    labels = cells.labels(data.frame[column])
    if (labels == "").any():
        raise ValueError(
            f"{data.source}, line {data.frame.index[labels == ''][0]}: the label is empty. Fill it "
            "in, or move the row to the unlabelled file."
        )
    spellings: dict[str, str] = {}
    for label in dict.fromkeys(labels):
        if spellings.setdefault(fold(label), label) != label and not keep_case:
            raise ValueError(
                f"{data.source} has the labels {spellings[fold(label)]!r} and {label!r}. Spell "
                "them alike or, if they are different classes, pass --keep-case."
            )
    if len(set(labels)) > max(20, len(labels) // 2):
        raise ValueError(f"column {column!r} has a different value in most rows; is it the label?")
    if single := [label for label, count in Counter(labels).items() if count == 1]:
        warnings.warn(f"Only one row has the label {single[0]!r}; is it misspelled?", stacklevel=1)
    return labels


def _read(options: Namespace) -> tuple[list[Input], np.ndarray, Features]:
    labelled = read_input(options.labelled, [options.label] if options.label else [])
    frame, source = labelled.frame, labelled.source
    if labelled.matrix is None and options.label is None:
        raise ValueError(f"name the class column of {source} with --label.")
    try:
        label = str(find_column(frame, options.label if labelled.matrix is None else 0, source))
    except ValueError as error:
        raise ValueError(f"{error} The file with the labels goes first.") from None
    ignored, categorical = (
        [str(find_column(frame, name, source)) for name in names]
        for names in (options.ignore, options.categorical)
    )
    # A column with no name is the row number that pandas and R write.
    columns = [name for name in frame.columns if name not in (label, "", *ignored)]
    inputs = [labelled, read_input(options.unlabelled, columns)]
    for name in columns:
        if fold(name) not in map(fold, inputs[1].frame.columns):
            raise ValueError(
                f"{inputs[1].source} has no column {name!r}. If it is no feature, leave it out "
                "with --ignore."
            )
    labels = _labels(labelled, label, options.keep_case)
    return inputs, labels, Features.learn(inputs, columns, categorical, options.decimal)


def _summary(model: Model, y: np.ndarray, predicted: np.ndarray) -> Table:
    estimator, names = model.estimator, model.label_names()
    share = f"Estimated share of new rows: {1 - estimator.theta_:.1%}"
    if hasattr(estimator, "theta_interval_"):
        low, high = estimator.theta_interval_
        share += f" (95% interval {1 - high:.1%} to {1 - low:.1%})"
    else:
        share += " (this method gives no interval)"
    rows = [
        [names[code], str(np.sum(y == code) if code >= 0 else ""), str(np.sum(predicted == code))]
        for code in estimator.classes_
    ]
    return Table(share, ["Class", "Labelled rows", "Unlabelled rows (predicted)"], rows)


def run(options: Namespace) -> None:
    check_output(options.output, [options.labelled, options.unlabelled])
    if options.report:
        check_output(options.report, [options.labelled, options.unlabelled, options.output])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default", UserWarning)
        inputs, labels, features = _read(options)
        codes, classes = pd.factorize(labels, sort=True)
        augmented_label = options.augmented_label or "augmented"
        check_augmented_label(augmented_label, list(classes))
        known, hidden = (features.transform(data, options.decimal) for data in inputs)
        X = (sparse.vstack if sparse.issparse(known) else np.vstack)([known, hidden])
        y = np.append(codes, np.full(hidden.shape[0], -1))
        estimator = METHODS[options.method](
            prior_shift=options.prior_shift, random_state=options.seed, verbose=sys.stderr.isatty()
        ).fit(X, y)
    model = Model(options.method, estimator, features, list(classes), augmented_label)
    predicted = estimator.predict(hidden)
    summary = _summary(model, y, predicted)
    summary.notes = list(dict.fromkeys(f"Warning: {one_line(w.message)}" for w in caught))
    if options.report:
        from .report import report

        write_text(options.report, report(model, summary, X, y, predicted, inputs[1]))
    model_file.save(model, options.output)
    print(summary.text())
    print("Wrote", " and ".join(str(path) for path in (options.output, options.report) if path))
