import threading

import sklearn  # noqa: F401 (it loads OpenMP)
from threadpoolctl import ThreadpoolController, threadpool_limits

from eulac._core import rows


def test_blocks_run_on_openmp_s_threads_where_blas_tells_none(monkeypatch):
    """As with Apple's Accelerate."""
    without_blas = ThreadpoolController().select(user_api="openmp")
    monkeypatch.setattr(rows, "ThreadpoolController", lambda: without_blas)
    monkeypatch.setattr(rows, "_blas", rows._blas.__wrapped__)
    for threads in 1, 2:
        with threadpool_limits(threads, "openmp"):
            used = set(rows.map_blocks(lambda _: threading.get_ident(), range(4)))
        assert (threading.get_ident() in used) == (threads == 1)
