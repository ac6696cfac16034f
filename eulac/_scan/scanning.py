"""The steps of a scan, in order. Each can be called apart."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from .._tables.notes import DoubtWarning
from .cluster import connected
from .encoding import encode
from .findings import Doubt
from .fitting import fit
from .gathering import Gathered
from .judging import judge
from .outputs import Outputs
from .request import Request
from .result import ScanResult


def run(request: Request, outputs: Outputs | None = None) -> ScanResult:
    """Warnings are not raised, but kept in the result."""
    outputs = outputs or Outputs()
    outputs.check_paths(request.inputs, in_parts=bool(request.scheduler))
    with noting() as caught:
        if request.scheduler:
            with connected(request.scheduler):  # a wrong address is told before the fit
                pass
        gathered = Gathered(request)
        outputs.check_contents(gathered)
        fitted = fit(encode(gathered))
        result = ScanResult(judge(fitted, doubts_among(caught)), fitted)
        result.warnings = messages(caught)
        outputs.write(result)
    result.warnings = messages(caught)
    return result


@contextmanager
def noting() -> Iterator[list[warnings.WarningMessage]]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield caught


def messages(caught: list[warnings.WarningMessage]) -> list[str]:
    return list(dict.fromkeys(" ".join(str(warning.message).split()) for warning in caught))


def doubts_among(caught: list[warnings.WarningMessage]) -> list[Doubt]:
    grave = [warning for warning in caught if issubclass(warning.category, DoubtWarning)]
    doubts = [Doubt(getattr(w.category, "code", "input"), messages([w])[0]) for w in grave]
    return list(dict.fromkeys(doubts))
