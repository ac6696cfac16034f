"""Predicting on a Dask cluster with a model that ``eulac fit`` or ``eulac scan --model`` saved.

    python examples/dask_predict.py MODEL ROWS.parquet OUTPUT [SCHEDULER]

ROWS and OUTPUT are folders of Parquet files, or whatever else Dask reads and writes as such. Every
worker needs eulac installed. Without a scheduler's address, two local processes do the work.
"""

import sys

import dask
import dask.dataframe as dd
import pandas as pd
from distributed import Client

import eulac


def annotate(partition: pd.DataFrame, model) -> pd.DataFrame:
    answered = model.annotate(partition)
    # Dask derives the output's schema from the dtypes, and `object` names no Parquet type.
    class_columns = answered.drop(columns=partition.columns).select_dtypes(exclude="number")
    return answered.astype(dict.fromkeys(class_columns, "string"))


def predict(model_file: str, source: str, output: str) -> None:
    """Write the rows with ``prediction``, ``novelty``, ``best_known`` and ``group`` added."""
    model, rows = eulac.load(model_file), dd.read_parquet(source)
    # Dask would otherwise guess the columns from made-up rows.
    columns = annotate(rows.head(0), model)
    # As a task of its own, the model travels once to each worker, and not with each partition.
    shared = dask.delayed(model, traverse=False)
    rows.map_partitions(annotate, shared, meta=columns).to_parquet(output)


if __name__ == "__main__":
    model_file, source, output, *scheduler = sys.argv[1:]
    local = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2}
    with Client(*scheduler) if scheduler else Client(**local, threads_per_worker=1):
        predict(model_file, source, output)
