"""Scores for classifiers that may answer "augmented"."""

import lazy_loader

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "_RiskScorer":  # where the pickles of release 0.1.0 look for it
        from .._core.scorer import _RiskScorer

        return _RiskScorer
    return _load(name)
