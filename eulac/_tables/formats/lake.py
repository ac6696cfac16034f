"""Tables whose log says which of their Parquet files count. The others hold deleted rows."""

from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

import pyarrow as pa
import pyarrow.parquet as pq

from ..file import File
from ..notes import optional
from ..table import Table
from . import parquet
from .base import Format

DELTA_LOG = "_delta_log"
LOGS = {"Delta Lake": DELTA_LOG, "Hudi": ".hoodie", "Iceberg": "metadata/*.metadata.json"}


def has_log(names: Iterable[PurePath]) -> bool:
    """Among a folder's files."""
    paths = {own for name in names for own in (name, *name.parents[:-1])}
    return any(path.match(log) for path in paths for log in LOGS.values())


def _recognises(file: File) -> bool:
    if not file.path.is_dir():
        return False
    if (file.path / DELTA_LOG).is_dir():
        return True
    root = file.path.resolve()
    below = {folder for part in file.parts for folder in part.relative_to(file.path).parents}
    for folder in [*root.parents, *(root / inner for inner in sorted(below))]:
        for kind in (kind for kind, log in LOGS.items() if any(folder.glob(log))):
            advice = "Name the table's own folder" if kind == "Delta Lake" else "Export it first"
            raise ValueError(
                f"{file.name} has files of the {kind} table {folder.name!r}, which may hold rows "
                f"that were deleted. {advice}."
            )
    return False


def _snapshot(file: File) -> Path:
    """The present rows as one file, since the library promises no order from pass to pass."""
    deltalake = optional("deltalake", "delta", f"Reading the Delta Lake table {file.name}")
    query = deltalake.QueryBuilder().register("snapshot", deltalake.DeltaTable(file.path))
    query.execute("SET datafusion.execution.target_partitions = 1").read_all()  # nor run to run
    batches = pa.RecordBatchReader.from_stream(query.execute("SELECT * FROM snapshot"))
    with pq.ParquetWriter(path := file.scratch(), batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
    return path


def _read(file: File) -> Iterator[Table]:
    file.learnt = file.learnt or _snapshot(file)
    return parquet.read_parts({file.learnt: {}}, file)


FORMAT = Format("delta", _recognises, _read)
