"""Support vector machines on a precomputed kernel, solved by LIBSVM.

Chang, Lin. LIBSVM: A Library for Support Vector Machines. ACM TIST 2(3), 2011.

The package ``libsvm-official`` does the work. Where it is not installed, as on macOS,
scikit-learn's copy of LIBSVM gives the same machines more slowly. Shrinking is off in both, as it
does not pay at this size.
"""

import ctypes

import numpy as np
from sklearn.svm import SVC, OneClassSVM

try:
    from libsvm import svm
except ModuleNotFoundError:
    svm = None

Machine = tuple[np.ndarray, float]  # a coefficient for each row that it was trained on; the offset


class _Official:
    """The C interface. ``svm_problem`` would convert the kernel in Python for every machine."""

    def __init__(self, kernel: np.ndarray, tol: float):
        self._options, size = f"-q -t 4 -h 0 -e {tol}", len(kernel)
        # A row is its 1-based number, its kernel values and an end mark.
        self._nodes = np.zeros((size, size + 2), dtype=np.dtype(svm.svm_node))
        self._nodes["index"] = np.append(np.arange(size + 1), -1)
        self._nodes["value"][:, 0] = np.arange(1, size + 1)
        self._nodes["value"][:, 1:-1] = kernel

    def _train(self, rows: np.ndarray, y: np.ndarray, options: str) -> Machine:
        pointers = (self._nodes.ctypes.data + rows * self._nodes.strides[0]).astype(np.uintp)
        problem = svm.svm_problem.__new__(svm.svm_problem)
        problem.l = len(rows)
        problem.y = y.ctypes.data_as(ctypes.POINTER(ctypes.c_double))
        problem.x = pointers.ctypes.data_as(ctypes.POINTER(ctypes.POINTER(svm.svm_node)))
        settings = svm.svm_parameter(f"{self._options} {options}")
        model = svm.toPyModel(svm.libsvm.svm_train(problem, settings))
        coef = np.zeros(len(rows))
        coef[np.array(model.sv_indices[: model.l], int) - 1] = model.sv_coef[0][: model.l]
        return coef, -model.rho[0]

    def binary(self, rows: np.ndarray, positive: np.ndarray, C: float) -> Machine:
        return self._train(rows, np.where(positive, 1.0, -1.0), f"-s 0 -c {C}")

    def one_class(self, rows: np.ndarray, nu: float) -> Machine:
        return self._train(rows, np.ones(len(rows)), f"-s 2 -n {nu}")


class _ScikitLearn:
    def __init__(self, kernel: np.ndarray, tol: float):
        self._kernel = kernel
        self._options = {"kernel": "precomputed", "shrinking": False, "tol": tol}

    def _train(self, model: SVC | OneClassSVM, rows: np.ndarray, y: np.ndarray | None) -> Machine:
        model.fit(self._kernel[np.ix_(rows, rows)], y)
        coef = np.zeros(len(rows))
        coef[model.support_] = model.dual_coef_[0]
        return coef, model.intercept_[0]

    def binary(self, rows: np.ndarray, positive: np.ndarray, C: float) -> Machine:
        # The solver's path depends on which class comes first, and W-SVM's tails on that path.
        # SVC draws a seed that it does not use, by default from NumPy's global generator.
        coef, offset = self._train(SVC(C=C, random_state=0, **self._options), rows, ~positive)
        return -coef, -offset

    def one_class(self, rows: np.ndarray, nu: float) -> Machine:
        return self._train(OneClassSVM(nu=nu, **self._options), rows, None)


class Solver:
    """Any number of machines on the rows of one kernel matrix."""

    def __init__(self, kernel: np.ndarray, tol: float = 1e-3):
        self._size = len(kernel)
        self._library = (_ScikitLearn if svm is None else _Official)(kernel, float(tol))

    def one_versus_rest(
        self, codes: np.ndarray, rows: np.ndarray, C: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Coefficients (all rows × classes) and offsets of machines trained on ``rows``."""
        coef, offset = np.zeros((self._size, codes.max() + 1)), np.zeros(codes.max() + 1)
        for code in range(len(offset)):
            own = codes[rows] == code
            if own.all() or not own.any():  # there is nothing to separate
                offset[code] = 1 if own.any() else -1
            else:
                coef[rows, code], offset[code] = self._library.binary(rows, own, float(C))
        return coef, offset

    def one_class(self, rows: np.ndarray, nu: float) -> tuple[np.ndarray, float]:
        """Coefficients (all rows) and the offset of a ν-one-class machine on ``rows``."""
        coef = np.zeros(self._size)
        coef[rows], offset = self._library.one_class(rows, float(nu))
        return coef, offset
