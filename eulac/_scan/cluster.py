"""Passes over all rows on a Dask cluster, with a task for each piece."""

import pickle
import secrets
import threading
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

from tqdm import tqdm

from .._tables import Source, Table
from .._tables.address import Location
from .._tables.notes import optional
from .._tables.partitioned import Partitioned
from .._tables.pieces import Piece
from .._tables.source import naming
from .passes import Columns, Tally, Work, worked
from .writing import write_blocks

CONNECT_SECONDS, WORKER_SECONDS = 10, 120  # how long to wait for the scheduler, and for a worker
TASKS_A_THREAD = 3  # in flight; enough to keep workers busy, and a bound on memory
ONE_AT_A_TIME = threading.Lock()  # neither catching warnings nor embedding is safe in threads


@dataclass
class Sent:
    """Rows that only this machine can read, so they travel with their task."""

    block: Table
    start: int

    @property
    def rows(self) -> int:
        return len(self.block)

    def blocks(self) -> list[Table]:
        return [self.block]


@dataclass
class Task:
    piece: Piece | Sent
    tally: Any
    part: Location | None  # where its rows are written; without one, the columns come back
    first: Table | None  # has the columns that they are written in


@dataclass
class Done:
    tally: Any
    columns: list[Columns]
    said: list[tuple[str, type[UserWarning]]]


def _pieces(source: Source) -> Iterator[Piece | Sent]:
    if isinstance(source, Partitioned):
        yield from source.pieces
        return
    start = 0
    for block in source.blocks():
        origin = replace(block.origin, folder=block.origin.folder.absolute())
        yield Sent(replace(block, origin=origin), start)
        start += len(block)


def _read(piece: Piece | Sent) -> Iterator[Table]:
    if isinstance(piece, Sent):
        yield from piece.blocks()
        return
    try:
        with naming(piece.origin.name):
            yield from piece.blocks()
    except FileNotFoundError:
        raise ValueError(
            f"a worker does not find {piece.part}. Every worker must reach the batch and the "
            "output under the same names, as on a shared disk or in an object store."
        ) from None


def _load(wanted: str, work: bytes) -> Work | Exception:
    if version("eulac") != wanted:
        return ValueError(f"a worker has eulac {version('eulac')}, and this machine {wanted}.")
    return pickle.loads(work)


def _run(work: Work | Exception, packed: bytes) -> Done | Exception:
    """An error is handed back, as Dask would log it on the worker with the cells that it quotes."""
    if isinstance(work, Exception):
        return work
    task, columns = pickle.loads(packed), []
    with ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            blocks = worked(work, _read(task.piece), task.tally, task.piece.start)
            if task.part is None:
                columns = [own for _, own in blocks]
            else:
                write_blocks(task.part, blocks, task.first)
        except (OSError, ValueError) as error:
            return error
    said = [(str(w.message), w.category) for w in caught if issubclass(w.category, UserWarning)]
    return Done(task.tally, columns, said)


class Cluster:
    def __init__(self, client: Any):
        self._client, self._name = client, f"eulac-{secrets.token_hex(4)}"

    def run(
        self,
        doing: str,
        work: Work,
        source: Source,
        tally: Tally,
        parts: Iterator[Location] | None = None,
        first: Table | None = None,
    ) -> list[Columns]:
        """Adds to ``tally``. With ``parts``, each piece's rows are written to the next of them."""
        tasks = (
            Task(piece, tally.blank(), next(parts) if parts else None, first)
            for piece in _pieces(source)
        )
        columns = []
        with tqdm(
            desc=doing, total=source.rows, unit=" rows", unit_scale=True, leave=False, disable=None
        ) as bar:
            for rows, done in self._finished(work, tasks):
                tally.merge(done.tally)
                columns += done.columns
                for message, category in done.said:
                    warnings.warn(message, category, stacklevel=1)
                bar.update(rows)
        source.check_unchanged()
        return columns

    def _finished(self, work: Work, tasks: Iterable[Task]) -> Iterator[tuple[int, Done]]:
        """In order. The scheduler keeps each task's input, so a lost worker's are run again."""
        import cloudpickle  # a user's classifier may be defined in a notebook

        shared = self._submit(_load, version("eulac"), cloudpickle.dumps(work))
        flying = deque[tuple[int, Any]]()
        try:
            for task in tasks:
                flying.append((task.piece.rows, self._submit(_run, shared, pickle.dumps(task))))
                while len(flying) > TASKS_A_THREAD * max(1, self._threads()):
                    yield self._result(*flying.popleft())
            while flying:
                yield self._result(*flying.popleft())
        finally:
            self._client.cancel([future for _, future in flying])

    def _threads(self) -> int:
        return sum(self._client.nthreads().values())

    def _submit(self, function: Any, *arguments: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            key = f"{self._name}-{secrets.token_hex(8)}"
            return self._client.submit(function, *arguments, key=key)

    def _result(self, rows: int, future: Any) -> tuple[int, Done]:
        was_empty = False
        while True:
            try:
                done = future.result(WORKER_SECONDS / 2)
                break
            except TimeoutError:
                if (is_empty := not self._threads()) and was_empty:
                    raise ValueError(
                        f"the cluster has had no worker for {WORKER_SECONDS:g} s."
                    ) from None
                was_empty = is_empty
        if isinstance(done, Exception):
            raise done
        return rows, done


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    distributed = optional("distributed", "dask", "--scheduler")
    from distributed.client import FutureCancelledError
    from distributed.comm import CommClosedError

    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(f"no Dask scheduler answers at {address} ({error}).") from None
    with client:
        try:
            yield Cluster(client)
        except distributed.KilledWorker:
            raise ValueError(
                "workers die on one piece of the rows, perhaps for lack of memory. Give them more, "
                "or write the batch in smaller row groups."
            ) from None
        except (FutureCancelledError, CommClosedError) as error:
            raise ValueError(f"the scheduler at {address} was lost ({error}).") from None
