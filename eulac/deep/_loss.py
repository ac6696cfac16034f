"""The unbiased risk as a PyTorch loss."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

ONE_VERSUS_REST: dict[str, Callable[[Tensor], Tensor]] = {
    "squared": lambda z: (1 - z) ** 2 / 4,
    "logistic": lambda z: functional.softplus(-z),
    "sigmoid": lambda z: torch.sigmoid(-z),
}
LOSSES = (*ONE_VERSUS_REST, "cross_entropy", "gce")
CORRECTIONS = (None, "non_negative", "nrpr")


class LACLoss(nn.Module):
    """The unbiased risk of a batch.

        R = θ·E_labelled[Ψ(f, y)] + R_ac,   R_ac = E_unlabelled[Ψ(f, ac)] - θ·E_labelled[Ψ(f, ac)]

    Call it as ``loss(logits, y)``, with K + 1 logits a row (the augmented one last) and y in
    0..K-1, or -1 on unlabelled rows. R_ac needs both kinds of row: a batch with no unlabelled row
    gives the first term alone, and one with no labelled row gives 0. ``MixedBatchSampler`` avoids
    both.

    Parameters
    ----------
    theta : float, or one share per known class
        The known classes' share of the unlabelled rows. With shares, a batch should hold every
        class; a missing one counts as augmented.
    loss : {"squared", "logistic", "sigmoid", "cross_entropy", "gce"}, default="squared"
        The first three are one-versus-rest. "gce" is (1 - p^q)/q; from a cold start it can collapse
        to calling everything augmented, so take some steps of "cross_entropy" first.
    correction : {None, "non_negative", "nrpr"}, default=None
        What to do when R_ac < 0, which only overfitting can cause. "non_negative" counts it as 0
        and steps so as to raise it (Kiryo et al., NeurIPS 2017). "nrpr" adds ``rho·(-R_ac)^t`` (Shu
        et al., AAAI 2023).
    q : float, default=0.7
        The exponent of "gce", in (0, 1].
    rho : float, default=1.2
        The weight of "nrpr".
    t : float, default=1.0
        The exponent of "nrpr", at least 1.

    Examples
    --------
    >>> LACLoss(theta=0.5)(torch.zeros(2, 3), torch.tensor([0, -1]))
    tensor(0.7500)
    """

    theta: Tensor

    def __init__(
        self,
        theta: float | Sequence[float] | Mapping[int, float] | np.ndarray | Tensor,
        loss: str = "squared",
        correction: str | None = None,
        q: float = 0.7,
        rho: float = 1.2,
        t: float = 1.0,
    ):
        super().__init__()
        if isinstance(theta, Mapping):
            theta = [theta[code] for code in range(len(theta))]
        shares = torch.as_tensor(theta, dtype=torch.float64)
        if shares.ndim > 1 or not ((shares >= 0).all() and 0 < shares.sum() <= 1 + 1e-6):
            raise ValueError(f"theta, or the sum of its shares, must lie in (0, 1]; got {theta}.")
        if loss not in LOSSES:
            raise ValueError(f"loss must be one of {LOSSES}; got {loss!r}.")
        if correction not in CORRECTIONS:
            raise ValueError(f"correction must be one of {CORRECTIONS}; got {correction!r}.")
        if not (0 < q <= 1 and rho >= 0 and t >= 1):
            raise ValueError(f"Expected 0 < q ≤ 1, rho ≥ 0 and t ≥ 1; got {q}, {rho} and {t}.")
        self.register_buffer("theta", shares)
        self.loss, self.correction, self.q, self.rho, self.t = loss, correction, q, rho, t

    def _costs(self, logits: Tensor) -> Tensor:
        """Ψ(f, k) for every row and every class k."""
        if psi := ONE_VERSUS_REST.get(self.loss):
            rejections = psi(-logits)
            return psi(logits) - rejections + rejections.sum(dim=1, keepdim=True)
        logs = logits.log_softmax(dim=1)
        return -logs if self.loss == "cross_entropy" else -torch.expm1(self.q * logs) / self.q

    def _check(self, logits: Tensor, y: Tensor) -> None:
        if logits.ndim != 2 or y.shape != logits.shape[:1]:
            raise ValueError(
                f"Expected logits (rows, K + 1) and y (rows,); got {logits.shape} and {y.shape}."
            )
        classes = logits.shape[1] - 1
        if self.theta.ndim and len(self.theta) != classes:
            raise ValueError(
                f"theta has {len(self.theta)} shares, but there are {classes} + 1 logits."
            )
        if ((y < -1) | (y >= classes)).any():
            raise ValueError(
                f"With {classes} + 1 logits, y must be 0 to {classes - 1}, or -1 where unlabelled."
            )

    def forward(self, logits: Tensor, y: Tensor) -> Tensor:
        """The risk of one batch.

        Parameters
        ----------
        logits : Tensor of shape (rows, K + 1)
            The augmented class's come last.
        y : Tensor of shape (rows,)
            0..K-1, or -1 on unlabelled rows.

        Returns
        -------
        Tensor
            A scalar.
        """
        self._check(logits, y)
        labelled, costs, theta = y >= 0, self._costs(logits), self.theta.to(logits)
        classes, known, hidden = y[labelled].long(), costs[labelled], costs[~labelled, -1]
        if theta.ndim:
            weights = theta[classes] / classes.bincount()[classes]
        else:
            weights = theta / max(len(classes), 1)
        supervised = (weights * known.gather(1, classes[:, None])[:, 0]).sum()
        if not len(classes) or not len(hidden):
            return supervised
        augmented = hidden.mean() - (weights * known[:, -1]).sum()
        if self.correction is None or augmented >= 0:
            return supervised + augmented
        if self.correction == "nrpr":
            return supervised + augmented + self.rho * (-augmented) ** self.t
        return supervised.detach() + (augmented.detach() - augmented)
