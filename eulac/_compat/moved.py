"""Modules that have moved, served under their old names when nothing else has that name."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_BASELINES = (
    *("bounded_eulac", "ceiling", "evm", "lac_forest", "lacu_svm", "osnn", "ovr_svm"),
    *("pac_iforest", "softmax_threshold", "two_stage", "wsvm", "_constraints", "_isolation"),
    *("_lac_trees", "_simulation", "_supervised", "_svm", "_weibull"),
)
_SUITE = ("closing", "layout", "outputs", "present", "readers", "runner", "scoring", "trials")
MOVED: dict[str, tuple[str, ...]] = {  # each old module, and those that now hold its names
    "eulac._base": ("eulac._core.contract",),
    "eulac._dual": ("eulac._unbiased.dual",),
    "eulac._eulac": ("eulac._unbiased.estimator",),
    "eulac._exact": ("eulac._unbiased.exact",),
    "eulac._exceptions": ("eulac._core.exceptions",),
    "eulac._expansion": ("eulac._kernels.expansion",),
    "eulac._kernel": ("eulac._kernels.distances",),
    "eulac._kernel_classifier": ("eulac._kernels.classifier",),
    "eulac._labels": ("eulac._core.labels",),
    "eulac._landmarks": ("eulac._kernels.landmarks",),
    "eulac._ridge": ("eulac._kernels.ridge",),
    "eulac._risk": ("eulac._core.risk",),
    "eulac._rows": ("eulac._core.rows",),
    "eulac._search": ("eulac._kernels.search",),
    "eulac._shares": ("eulac._core.shares", "eulac.theta._shares"),
    "eulac._sharing": ("eulac._core.reuse",),
    "eulac._smo": ("eulac._kernels.smo",),
    "eulac._streamed": ("eulac._unbiased.streamed",),
    "eulac._unwrap": ("eulac._core.unwrap",),
    **{f"baselines.{name}": (f"eulac.baselines.{name}",) for name in _BASELINES},
    **{f"eulac.benchmark.{name}": ("eulac._compat.suite.scripts",) for name in _SUITE},
    "eulac.benchmark.published": ("eulac.benchmark.reports.publishing",),
    "eulac.benchmark.report": ("eulac.benchmark.reports.page",),
    "eulac.benchmark.store": ("eulac.benchmark.results.store",),
}


class _Forwarder:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for place in MOVED[module.__name__]:
            names = vars(importlib.import_module(place))
            vars(module).update({key: names[key] for key in names if not key.startswith("__")})


sys.meta_path.append(_Forwarder())  # last, so that a suite's own baselines/osnn.py wins
