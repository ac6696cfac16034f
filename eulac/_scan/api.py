"""``eulac.scan``."""

import os
import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from .._tables import InputWarning, ReadOptions, is_path
from .request import Request
from .result import ScanResult
from .scanning import run

Names = str | int | Iterable[str | int]


def scan(
    labelled: Any,
    batch: Any = None,
    *,
    label: Any = None,
    labels: Any = None,
    unlabelled_as: Names = (),
    keep_case: bool = False,
    prior_shift: bool = False,
    text: Names = (),
    image: Names = (),
    vectors: Any = None,
    ignore: Names = (),
    show: Names = (),
    categorical: Names = (),
    embedder: str | os.PathLike | None = None,
    image_embedder: str | os.PathLike | None = None,
    keep_prediction: str | None = None,
    confidence: str | None = None,
    classifier: Any = None,
    augmented_label: str | None = None,
    fdr: float | None = None,
    fail_above: float | None = None,
    sample: int | None = None,
    seed: int = 0,
    scheduler: str | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    matrix: str | None = None,
) -> ScanResult:
    """Say whether a batch holds new classes, what they are, and how far to trust that.

    This is the command ``eulac scan``, with its options as keywords. It writes no file, and
    changes no input.

    Parameters
    ----------
    labelled : path, DataFrame, Arrow table, array or AnnData
        Rows of the known classes. Frames may be of pandas or Polars, and arrays may be sparse.
        A folder of images has a subfolder for each class, and needs no ``label``.
    batch : the same, or a list of them, optional
        Unlabelled rows from where the classifier works. A label column in them is not used. By
        default, the rows of ``labelled`` whose label is empty.
    label : str or array, optional
        The class column of ``labelled``, or a label for each of its rows, or a file of them.
    labels : path, DataFrame, or a list of them, optional
        Rows that came back labelled, as from ``ScanResult.to_label``, or each round of
        ``ScanResult.draw_audit``. Give the batch itself to use the labels in it.
    unlabelled_as : str or list of str, optional
        Labels that stand for none.
    keep_case : bool, default=False
        Whether labels and categories that differ only in case are different.
    prior_shift : bool, default=False
        Take it as given that the known classes' shares differ between the inputs.
    text : str or list of str, optional
        Columns of free text.
    image : str or list of str, optional
        Columns of the paths of images, relative to the table's file or else the working directory.
    vectors : str or list of arrays, optional
        Your own embeddings: a column of lists, or one matrix for ``labelled`` and one for each
        batch. They are then the features, and ``text`` and ``image`` only describe the groups.
    ignore : str or list of str, optional
        Columns that are no features. The result, the page and the model hold none of their cells.
    show : str or list of str, optional
        Columns to show in the examples, such as an ignored identifier.
    categorical : str or list of str, optional
        Columns of categories, even if these are numbers.
    embedder : str or path, optional
        A model on the Hugging Face hub, a folder that holds one, or for text "tfidf". By default,
        whichever tells the labelled texts' classes apart best; for images, DINOv2-small.
    image_embedder : str or path, optional
        The model for images, where ``embedder`` is that for text.
    keep_prediction : str, optional
        The column with your own classifier's answers, which ``answers`` keeps for known rows.
        The result's ``classifier`` then tells its accuracy on the batch.
    confidence : str, optional
        The column with that classifier's top probability.
    classifier : object, optional
        Instead of those two columns, a fitted classifier with ``predict``, and perhaps
        ``predict_proba``. It gets the columns in its ``feature_names_in_``, or else the matrix,
        the one text column as a list, or the feature columns as an array.
    augmented_label : str, optional
        What new rows are called, in place of "augmented".
    fdr : float, optional
        Flag new rows, with at most this share of false flags on average.
    fail_above : float, optional
        The share that the result's ``exit_code`` is about.
    sample : int, optional
        Fit on at most this many rows of each input. By default 100,000, or fewer wide ones.
    seed : int, default=0
        Equal seeds give equal results.
    scheduler : str, optional
        The address of a Dask cluster, which then samples Parquet batches and makes ``answers``.
    decimal, delimiter, encoding : str, optional
        Where a file is ambiguous: its decimal mark, the mark between cells, and its text encoding.
    header : bool, optional
        Whether a file's first row names the columns.
    sheet : str, optional
        Of a workbook.
    matrix : str, optional
        An ``obsm`` key or a layer of AnnData, or a key of ``.npz``.

    Returns
    -------
    ScanResult
        With ``verdict``, ``interval``, ``groups``, each row's ``answers``, and more.

    Raises
    ------
    ValueError
        For bad input, with the message that the command gives.

    Examples
    --------
    >>> import eulac
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(600, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    >>> known = y[:300] < 2
    >>> result = eulac.scan(X[:300][known], X[300:], label=y[:300][known])
    >>> result.verdict, len(result.groups)
    ('new_classes', 1)
    """
    request = Request(
        labelled=labelled,
        batches=_inputs(batch),
        label=str(label) if isinstance(label, Integral) else label,
        labels=_inputs(labels),
        unlabelled_as=as_names(unlabelled_as),
        keep_case=keep_case,
        reading=ReadOptions(encoding, delimiter, header, sheet, matrix),
        ignore=as_names(ignore),
        show=as_names(show),
        categorical=as_names(categorical),
        text=as_names(text),
        image=as_names(image),
        vectors=_inputs(vectors),
        embedder=None if embedder is None else str(embedder),
        image_embedder=None if image_embedder is None else str(image_embedder),
        decimal=decimal,
        keep_prediction=keep_prediction,
        confidence=confidence,
        classifier=classifier,
        prior_shift=prior_shift,
        augmented_label=None if augmented_label is None else str(augmented_label),
        fdr=fdr,
        fail_above=fail_above,
        sample=sample,
        seed=seed,
        scheduler=scheduler,
    )
    result = run(request)
    for message in result.warnings:
        warnings.warn(message, InputWarning, stacklevel=2)
    return result


def as_names(given: Names | None) -> list[str]:
    if given is None:
        return []
    return (
        [*map(str, given)] if isinstance(given, Iterable) and not is_path(given) else [str(given)]
    )


def _inputs(given: Any) -> list[Any]:
    """A list of rows is one input, and a list of paths, frames or matrices is several."""
    if given is None:
        return []
    if not isinstance(given, list | tuple):
        return [given]
    is_row = [isinstance(own, list | tuple) or getattr(own, "ndim", 2) < 2 for own in given]
    return [given] if given and all(is_row) else list(given)
