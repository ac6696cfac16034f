"""The unbiased risk for PyTorch networks."""

try:
    import torch  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "eulac.deep needs PyTorch. Run `pip install torch`, or install the extra `deep`.",
        name="torch",
    ) from error

from ._estimator import DeepEULAC
from ._loss import LACLoss
from ._sampler import MixedBatchSampler

__all__ = ["DeepEULAC", "LACLoss", "MixedBatchSampler"]
