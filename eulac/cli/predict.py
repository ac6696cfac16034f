"""``eulac predict``: a file's rows with two columns added."""

from argparse import Namespace

from ..io.atomic import replacing
from ..io.spreadsheet import write_csv
from . import model_file
from .fit import check_augmented_label
from .inputs import check_output, read_input


def run(options: Namespace) -> None:
    check_output(options.output, [options.model, options.data])
    model = model_file.load(options.model)
    names = model.label_names(options.augmented_label)
    check_augmented_label(names[-1], model.classes)
    data = read_input(options.data, model.features.names)
    for name in {"prediction", "novelty"} & set(data.frame.columns):
        raise ValueError(f"{data.source} already has a column {name!r}; rename it.")
    X = model.features.transform(data, options.decimal)
    predicted = model.estimator.predict(X)
    rows = data.frame.assign(
        prediction=names[predicted], novelty=model.estimator.novelty_score(X).round(6)
    )
    ending = options.output.suffix.lower()
    if ending == ".parquet":
        with replacing(options.output) as scratch:
            rows.to_parquet(scratch, index=False)
    else:
        write_csv(rows, options.output, sep="\t" if ending == ".tsv" else ",")
    print(f"{options.output}: {len(rows)} rows, of which {(predicted < 0).sum()} are {names[-1]}")
