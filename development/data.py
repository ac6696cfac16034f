"""The data sets that the drift tasks are cut from, read from the suite's downloads."""

import gzip
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import rdata
from joblib import Memory
from scipy import sparse
from sklearn.datasets import load_svmlight_file

INTENT_ROWS = 3000


class Data(NamedTuple):
    X: np.ndarray
    y: np.ndarray

    def where(self, rows: np.ndarray) -> "Data":
        return Data(self.X[rows], self.y[rows])


def load(folder: Path, cache: Path) -> dict[str, Data]:
    """Where a set has two sources, their names end in A and B."""

    def table(name: str, separator: str = ",", label: int = -1) -> Data:
        cells = pd.read_csv(folder / name, sep=separator, header=None).dropna(axis=1)
        labels = cells.pop(cells.columns[label])
        return Data(cells.to_numpy(float), pd.factorize(labels, sort=True)[0])

    sets = {
        "pendigits A": table("pendigits/pendigits.tra"),
        "pendigits B": table("pendigits/pendigits.tes"),
        "optdigits A": table("optdigits/optdigits.tra"),
        "optdigits B": table("optdigits/optdigits.tes"),
        "usps A": table("usps/zip.train.gz", " ", 0),
        "usps B": table("usps/zip.test.gz", " ", 0),
        "satimage": table("satimage/sat.trn", " "),
        "segment": table("segment/segment.dat", " "),
        "shuttle": table("shuttle/shuttle.tst", " "),
        "letter": table("letter/letter-recognition.data", label=0),
    }
    for name in ("mnist", "fashion-mnist"):
        pixels, labels = (
            np.frombuffer(gzip.decompress((folder / name / file).read_bytes()), np.uint8)
            for file in ("t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz")
        )
        sets[name] = Data(pixels[16:].reshape(-1, 784) / 255, labels[8:].astype(int))
    for batch in (1, 2, 3, 4, 5, 6, 8, 9):
        X, y = load_svmlight_file(folder / f"gas-drift/batch{batch}.dat")
        sets[f"gas {batch}"] = Data(X.toarray(), y.astype(int))
    for name, classes in (("banking", 25), ("clinc", 30), ("stackoverflow", 20)):
        file = folder / "intents" / name / "train.tsv"
        sets[name] = Data(*Memory(cache, verbose=0).cache(_embedded)(file, classes))
    return sets | _pancreas(folder) | _traffic(folder)


def _embedded(file: Path, classes: int) -> tuple[np.ndarray, np.ndarray]:
    from sentence_transformers import SentenceTransformer

    rows = pd.read_csv(file, sep="\t", keep_default_na=False).sample(frac=1, random_state=0)
    rows = rows[rows.label.isin(rows.label.unique()[:classes])][:INTENT_ROWS]
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    return model.encode(list(rows.text)).astype(float), pd.factorize(rows.label)[0]


def _pancreas(folder: Path) -> dict[str, Data]:
    with warnings.catch_warnings(action="ignore"):  # rdata has no class for R's sparse matrices
        (stored,) = rdata.read_rda(folder / "pancreas/scClassify_example.rda").values()

    def cells(study: str) -> pd.DataFrame:
        matrix = stored[f"exprsMat_{study}_subset"]
        values = sparse.csr_array((matrix.x, matrix.i, matrix.p), tuple(matrix.Dim[::-1]))
        return pd.DataFrame(values.toarray(), columns=matrix.Dimnames[0])

    xin, wang = cells("xin"), cells("wang")
    types = np.concatenate([np.asarray(stored[f"{study}_cellTypes"]) for study in ("xin", "wang")])
    y = np.split(pd.factorize(types)[0], [len(xin)])
    return {"xin": Data(xin[wang.columns].to_numpy(), y[0]), "wang": Data(wang.to_numpy(), y[1])}


def _traffic(folder: Path) -> dict[str, Data]:
    names = "KDDTrain+_20Percent.txt", "KDDTest+.txt"
    parts = [pd.read_csv(folder / "nsl-kdd" / name, header=None) for name in names]
    cells = pd.concat(parts)
    X = pd.get_dummies(cells.iloc[:, :41], columns=[1, 2, 3]).to_numpy(float)
    both, first = Data(X, pd.factorize(cells[41])[0]), np.arange(len(X)) < len(parts[0])
    return {"nsl-kdd A": both.where(first), "nsl-kdd B": both.where(~first)}
