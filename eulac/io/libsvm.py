"""LIBSVM's sparse text format."""

import io

import numpy as np
from scipy import sparse
from sklearn.datasets import load_svmlight_file


def read_libsvm(content: bytes, source: str) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Rows and labels, with feature i in column i.

    Guessing the index base file by file would shift a file that never uses index 0. Read this
    way, a 1-based file merely has an empty first column.
    """
    try:
        return load_svmlight_file(io.BytesIO(content), zero_based=True)
    except ValueError as error:
        raise ValueError(f"{source} is not in LIBSVM format: {error}") from None


def widened(X: sparse.csr_matrix, columns: int) -> sparse.csr_matrix:
    """A file may lack the last columns, which are then zero."""
    return sparse.csr_matrix((X.data, X.indices, X.indptr), shape=(X.shape[0], columns))
