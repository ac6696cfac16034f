"""``eulac predict``: a file's rows with the model's answers added."""

from argparse import Namespace
from dataclasses import replace

from .._scan import destinations, parts
from .._scan.gathering import open_source
from .._scan.labels import check_augmented_label
from .._scan.predicting import predict
from .._store import load
from .._store.model import Model
from .._tables import ReadOptions
from .common import finish, read_options


def run(options: Namespace) -> int:
    inputs, scheduler = [options.model, options.data], options.scheduler
    if scheduler:
        parts.check_place(options.output, inputs)
    else:
        destinations.check_paths([options.output], inputs, options.json)
    model = load(options.model)
    if not isinstance(model, Model):
        raise ValueError(
            f"{options.model} holds an estimator that was saved from Python, and does not say how "
            "a file's columns become its features. Use eulac.load, or fit with the command."
        )
    model.classes_[-1] = new = options.augmented_label or model.augmented_label
    check_augmented_label(new, model.classes_[:-1])
    model.encoder.set_params(decimal=options.decimal)
    added = ["prediction", "novelty", *["best_known", "group"] * options.groups]
    for embedder in options.embedder:
        model.use_embedder(embedder)
    image = [*model.encoder.image_columns_, ReadOptions.image][0]
    reading = replace(read_options(options), image=image, subfolders=False)
    source = open_source(
        options.data, model.encoder.columns_, reading, "batch", None, bool(scheduler)
    )
    result = predict(
        model, source, options.output, added, options.keep_prediction, options.fail_above, scheduler
    )
    text = f"{options.output}: {result.rows} rows, of which {result.new_rows} are {new}"
    return finish(result, text, options)
