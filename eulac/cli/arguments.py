"""The arguments of ``scan``, ``fit``, ``predict`` and ``monitor``."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from .._tables.address import location


def share(text: str) -> float:
    value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    if not 0 <= value < 1:
        raise ArgumentTypeError(f"{text} is not a share from 0 to below 1, such as 0.05 or 5%")
    return value


def rate(text: str) -> float:
    if not (value := share(text)):
        raise ArgumentTypeError("the rate must be above 0")
    return value


def count(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError(f"{text} is not a number of rows")
    return int(text)


def seed(text: str) -> int:
    if int(text) < 0:
        raise ArgumentTypeError("a seed cannot be negative")
    return int(text)


def port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise ArgumentTypeError(f"{text} is not a port from 0 to 65535")
    return int(text)


def _repeatable(group: Any, flag: str, metavar: str, text: str, kind: type = str) -> None:
    group.add_argument(
        flag, action="append", default=[], type=kind, metavar=metavar, help=f"{text}; repeatable"
    )


def _json(group: Any) -> None:
    group.add_argument("--json", action="store_true", help="print one JSON object")


def _gate(parser: ArgumentParser) -> Any:
    group = parser.add_argument_group("the answer")
    _json(group)
    group.add_argument(
        "--fail-above",
        type=share,
        metavar="SHARE",
        help="exit with 3 if more than this is new, and with 4 if that cannot be ruled out",
    )
    return group


def _answer(parser: ArgumentParser) -> Any:
    group = _gate(parser)
    group.add_argument(
        "--augmented-label", metavar="NAME", help="what new rows are called (default: augmented)"
    )
    return group


def _keep_prediction(group: Any) -> None:
    group.add_argument(
        "--keep-prediction",
        metavar="COLUMN",
        help="keep your own classifier's answers, and only add the new rows",
    )


def _scheduler(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="a Dask cluster passes over the rows, and writes them as a folder of Parquet files",
    )


def _reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("where a file is ambiguous").add_argument
    add("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ','")
    add("--delimiter", metavar="MARK", help="between cells")
    add("--encoding", metavar="NAME", help="such as cp1252")
    add("--header", action="store_const", const=True, help="the first row names the columns")
    add("--no-header", action="store_const", const=False, dest="header", help="they are 0, 1, ...")
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--matrix", metavar="KEY", help="an obsm key or a layer of .h5ad, or a key of .npz")


def _labelled(parser: ArgumentParser) -> Any:
    """Gives the group of the options on labels."""
    parser.add_argument(
        "labelled",
        metavar="LABELLED",
        help="CSV, TSV, Parquet, xlsx, JSON Lines, npy, npz, h5ad, ARFF, LIBSVM, or images",
    )
    group = labels = parser.add_argument_group("labels")
    group.add_argument("--label", metavar="COLUMN", help="the class column, or a file of labels")
    _repeatable(group, "--unlabelled-as", "VALUE", "a label that stands for none")
    group.add_argument(
        "--keep-case", action="store_true", help="names that differ only in case are different"
    )
    group.add_argument(
        "--prior-shift", action="store_true", help="the known classes' shares may differ"
    )
    group = parser.add_argument_group("columns")
    _repeatable(group, "--text", "COLUMN", "holds free text")
    _repeatable(group, "--image", "COLUMN", "holds the paths of images")
    _repeatable(group, "--ignore", "COLUMN", "is no feature, and stays out of every summary")
    _repeatable(group, "--show", "COLUMN", "show it in the examples, as an ignored ID")
    _repeatable(
        group, "--vectors", "COLUMN|FILE", "your own embeddings; --text then only describes"
    )
    _repeatable(group, "--categorical", "COLUMN", "holds categories")
    group.add_argument(
        "--embedder", metavar="MODEL", help="a Hugging Face model, a folder, or for text tfidf"
    )
    group.add_argument("--image-embedder", metavar="MODEL", help="for images beside text")
    return labels


def _files(group: Any) -> None:
    group.add_argument(
        "--report", type=location, metavar="FILE.html", help="write a page to read and decide on"
    )
    group.add_argument(
        "--to-label", type=count, metavar="N", help="write the N rows most worth labelling"
    )
    group.add_argument(
        "--audit", type=count, metavar="N", help="or N random rows, whose labels settle the share"
    )
    group.add_argument(
        "--to-label-file", type=location, metavar="FILE", help="where (default: to_label.csv)"
    )


def _learning(parser: ArgumentParser, batch: str) -> Any:
    group = _labelled(parser)
    parser.add_argument(
        "batches",
        nargs="*",
        default=[],
        metavar=batch,
        help="unlabelled rows; without any, the rows of LABELLED whose label is empty",
    )
    _repeatable(
        group, "--labels", "FILE", "rows that came back labelled, or a batch with true labels"
    )
    group = _answer(parser)
    _files(group)
    group.add_argument(
        "--fdr", type=rate, metavar="RATE", help="flag new rows, with at most this share false"
    )
    _reading(parser)
    parser.add_argument(
        "--sample",
        type=count,
        metavar="ROWS",
        help="fit on at most this many rows of each file (default: 100,000, or fewer wide ones)",
    )
    parser.add_argument("--seed", type=seed, default=0, metavar="N")
    _scheduler(parser)
    return group


def _rows(group: Any) -> None:
    group.add_argument(
        "-o",
        "--output",
        type=location,
        dest="rows",
        metavar="FILE",
        help="write the batch with prediction, novelty, best_known and group",
    )


def _classifier(group: Any) -> None:
    _keep_prediction(group)
    group.add_argument("--confidence", metavar="COLUMN", help="your classifier's top probability")


def scan(parser: ArgumentParser) -> None:
    _rows(group := _learning(parser, "BATCH"))
    _classifier(group)
    group.add_argument("--model", type=location, metavar="FILE", help="also save the model")


def fit(parser: ArgumentParser) -> None:
    group = _learning(parser, "UNLABELLED")
    group.add_argument(
        "-o", "--output", type=location, required=True, dest="model", metavar="MODEL"
    )
    parser.add_argument("--method", choices=["refined", "eulac"], default="refined", type=str.lower)


def predict(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=location, metavar="MODEL")
    parser.add_argument("data", metavar="DATA")
    group = _answer(parser)
    group.add_argument(
        "-o",
        "--output",
        type=location,
        required=True,
        metavar="FILE",
        help="its ending tells the format; - is standard output",
    )
    group.add_argument("--groups", action="store_true", help="also add best_known and group")
    _keep_prediction(group)
    _repeatable(parser, "--embedder", "MODEL", "a copy of the fitted embedder, if that has moved")
    _reading(parser)
    _scheduler(parser)


def monitor(parser: ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", required=True)

    def step(name: str, text: str, *numbers: str) -> ArgumentParser:
        own = steps.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")
        own.add_argument("folder", metavar="DIR", help="the monitor's folder")
        for number in numbers:
            own.add_argument(number, type=int, metavar=number.upper(), help="its number")
        return own

    own = step("init", "make a monitor of the known classes; the options hold for every batch")
    _labelled(own)
    _classifier(_answer(own))
    _reading(own)
    own.add_argument("--seed", type=seed, default=0, metavar="N")

    add = step("add", "scan a batch, say what changed, and remember it")
    add.add_argument("data", metavar="BATCH")
    _repeatable(add, "--embedder", "MODEL", "a copy of the monitor's embedder, if that has moved")
    again = step("scan", "scan a stored batch again, with all that was decided since")
    again.add_argument("batch", type=int, nargs="?", metavar="BATCH", help="default: the latest")
    for own in add, again:
        _rows(group := _gate(own))
        _files(group)

    status = step("status", "show the batches, the groups with their trends, and the decisions")
    name = step("name", "make a group a class from now on", "group")
    name.add_argument("name", metavar="CLASS", help="new or known")
    mute = step("mute", "keep counting a group, but raise no alarm for it", "group")
    unmute = step("unmute", "let a muted group count as new again", "group")
    merge = step("merge", "make GROUP a part of INTO", "group", "into")
    label = step("label", "take back labelled rows, or an audit")
    label.add_argument("data", metavar="FILE")
    undo = step("undo", "take back a decision")
    undo.add_argument("decision", type=int, nargs="?", metavar="N", help="default: the latest")
    forget = step("forget", "erase a batch's rows for good", "batch")
    for own in status, name, mute, unmute, merge, label, undo, forget:
        _json(own)
    for own in add, label:
        own.add_argument("--vectors", metavar="FILE", help="the rows' matrix, if init had one")

    own = step("export", "write all labelled rows, or the current model")
    own.add_argument("-o", "--output", type=location, dest="rows", metavar="FILE", help="the rows")
    own.add_argument("--model", type=location, metavar="FILE")


def review(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="made by `eulac monitor init`")
    parser.add_argument("--port", type=port, default=0, metavar="N", help="default: a free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
