"""A network trained on the unbiased risk, as a scikit-learn classifier."""

import copy
import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
import torch
from scipy import sparse, special
from sklearn.utils.validation import check_is_fitted
from torch import nn
from tqdm.auto import trange

from .._core.constraints import Interval, StrOptions
from .._core.contract import AugmentedClassifier, novelty
from .._core.risk import unbiased_risk
from .._core.rows import Rows, block_slices
from .._core.scorer import risk_scorer
from .._drift import warn_of_drift
from .._kernels.classifier import project_on_simplex
from ..theta._ratio import bounded, tail_ratio
from ..theta._shares import known_shares
from ._devices import at_hand, chosen_device, seeded
from ._loss import CORRECTIONS, LOSSES, LACLoss
from ._networks import NETWORKS
from ._sampler import mixed_batches
from ._weights import WeightAverage, copied, materialise

COUNT = Interval(Integral, 1, None, closed="left")
AUTO_STEPS, WARM_STEPS = 2500, 200
LEAST_ROWS_FOR_THETA = 500  # held-out rows of each kind


class DeepEULAC(AugmentedClassifier):
    """A network with K + 1 outputs that minimises ``LACLoss`` with Adam.

    X holds rows, or images as (n, height, width) or (n, channels, height, width). Inputs are
    standardised. The model kept is a running average of the weights, from the epoch with the least
    unbiased squared risk on held-out rows. A network extrapolates freely, so a far cluster ranks as
    novel only if it is among the unlabelled rows.

    A subclass may replace ``_first_shares``, ``_held_out_risk`` and ``_finish``, and read the
    network's outputs with ``_logits``, as ``eulac.baselines.SoftmaxThreshold`` does.

    Parameters
    ----------
    network : {"auto", "mlp", "cnn", "vgg16"}, torch.nn.Module or callable, default="auto"
        "auto" is the small CNN for images and the perceptron for rows. A module is copied and needs
        K + 1 outputs. A callable gets one input's shape and that number.
    theta : "auto", float, mapping from class to share, or estimator, default="auto"
        "auto" starts from ``eulac.theta.BBE``. Where 500 rows of each kind are held out, it falls
        to the network's own tail ratio once that is clearly lower.
    loss : {"squared", "logistic", "sigmoid", "cross_entropy", "gce"}, default="cross_entropy"
        As for ``LACLoss``. "gce" starts with 200 steps of "cross_entropy".
    correction : {None, "non_negative", "nrpr"}, default="nrpr"
        As for ``LACLoss``.
    image_shape : tuple or None, default=None
        (channels, height, width), if the images come as flat rows.
    epochs : "auto" or int, default="auto"
        The most passes over the larger kind of row. "auto" is about 2500 steps, in 5 to 100 epochs.
    batch_size : int, default=256
        Rows a step: half labelled, half unlabelled.
    learning_rate : float, default=2e-3
        Adam's.
    validation_share : float, default=0.1
        The share of rows held out. With 0, the last epoch is kept.
    patience : int, default=15
        Stop after this many epochs with no better held-out risk.
    device : str, default="auto"
        PyTorch's name for it. "auto" is CUDA where there is one.
    verbose : bool, default=False
        Show a progress bar.
    unlabelled : object, default=-1
        What y holds where the label is hidden.
    augmented_label : object, default=-1
        What ``predict`` answers for a row of no known class.
    random_state : int, Generator, RandomState or None, default=None
        Seeds every random choice.

    Attributes
    ----------
    classes_ : ndarray of shape (K + 1,)
        The sorted known classes, then ``augmented_label``.
    network_ : torch.nn.Module
        The network that was kept.
    theta_ : float
        The known share that was used.
    class_shares_ : ndarray of shape (K,)
        Each known class's part of it.
    n_epochs_ : int
        The epoch that was kept.
    training_risk_ : float
        The kept network's uncorrected risk on its training rows. Below 0 it has overfitted.

    References
    ----------
    Zhang, Zhao, Ma, Zhou. An Unbiased Risk Estimator for Learning with Augmented Classes. NeurIPS
    2020.
    """

    _dense: ClassVar[bool] = False
    _parameter_constraints: ClassVar[dict] = {
        "network": [StrOptions({"auto", *NETWORKS}), callable],
        "loss": [StrOptions(set(LOSSES))],
        "correction": [StrOptions({name for name in CORRECTIONS if name}), None],
        "epochs": [StrOptions({"auto"}), COUNT],
        "batch_size": [Interval(Integral, 2, None, closed="left")],
        "learning_rate": [Interval(Real, 0, None, closed="neither")],
        "validation_share": [Interval(Real, 0, 1, closed="left")],
        "patience": [COUNT],
    }

    def __init__(
        self,
        network: Any = "auto",
        theta: Any = "auto",
        loss: str = "cross_entropy",
        correction: str | None = "nrpr",
        image_shape: tuple[int, ...] | None = None,
        epochs: int | str = "auto",
        batch_size: int = 256,
        learning_rate: float = 2e-3,
        validation_share: float = 0.1,
        patience: int = 15,
        device: str = "auto",
        verbose: bool = False,
        unlabelled: Any = -1,
        augmented_label: Any = -1,
        random_state: Any = None,
    ):
        self.network, self.theta, self.loss, self.correction = network, theta, loss, correction
        self.image_shape, self.epochs, self.batch_size = image_shape, epochs, batch_size
        self.learning_rate, self.validation_share = learning_rate, validation_share
        self.patience, self.device, self.verbose = patience, device, verbose
        self.unlabelled, self.augmented_label = unlabelled, augmented_label
        self.random_state = random_state

    def _rows(self, X: Any, reset: bool = False) -> Rows:
        shape = tuple(getattr(X, "shape", ())[1:])
        X = super()._rows(X.reshape(len(X), -1) if len(shape) > 1 else X, reset)
        if reset:
            shape = tuple(self.image_shape or (shape if len(shape) > 1 else X.shape[1:]))
            if math.prod(shape) != X.shape[1]:
                raise ValueError(f"image_shape {shape} does not hold {X.shape[1]} features.")
            self._shape = (1, *shape) if len(shape) == 2 else shape
        return X

    def _fit(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> None:
        self.class_shares_ = self._first_shares(X, codes, rng)
        held = np.zeros(len(codes), bool)
        for code in np.unique(codes):
            rows = rng.permutation(np.flatnonzero(codes == code))
            held[rows[: int(self.validation_share * len(rows))]] = True
        self._standardise_by(X[np.sort(rng.permutation(len(codes))[:4000])])
        self._device = chosen_device(self.device)
        with seeded(self._device, int(rng.integers(2**31))):
            network = self._new_network().to(self._device)
            materialise(network, self._inputs(X[:2]))
            self._train(network, X, codes, held, rng)
        self.theta_ = min(1.0, round(float(self.class_shares_.sum()), 12))
        self._finish(X, codes, held)

    def _first_shares(self, X: Rows, codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        warn_of_drift(self, X, codes, isinstance(self.theta, Mapping))
        return known_shares(self.theta, X, codes, self.classes_[:-1], rng)

    def _finish(self, X: Rows, codes: np.ndarray, held: np.ndarray) -> None:
        rows = np.flatnonzero(~held)[:: 1 + len(held) // 20_000]
        logits = torch.from_numpy(self._logits(X[rows]))
        self.training_risk_ = float(
            self._objective(self.loss, None)(logits, torch.tensor(codes[rows]))
        )

    def _standardise_by(self, sample: Rows) -> None:
        sample = np.asarray(sample.toarray() if sparse.issparse(sample) else sample, dtype=float)
        overall = np.sqrt(sample.var(axis=0).mean()) or 1.0
        if len(self._shape) > 1:
            self._mean, self._unit = sample.mean(), overall
        else:  # the floor keeps a nearly constant column, such as a corner pixel, from exploding
            spread = np.ptp(sample, axis=0)
            unit = np.maximum(sample.std(axis=0), spread / 4)
            self._mean, self._unit = sample.mean(axis=0), np.where(spread > 0, unit, overall)

    def _inputs(self, rows: Rows) -> torch.Tensor:
        rows = (rows.toarray() if sparse.issparse(rows) else rows) - self._mean
        inputs = torch.from_numpy((rows / self._unit).astype(np.float32))
        return inputs.reshape(-1, *self._shape).to(self._device)

    def _new_network(self) -> nn.Module:
        if isinstance(self.network, nn.Module):
            return copied(self.network)
        choices = {**NETWORKS, "auto": NETWORKS["cnn" if len(self._shape) == 3 else "mlp"]}
        build = choices[self.network] if isinstance(self.network, str) else self.network
        return build(self._shape, len(self.classes_))

    def _objective(self, loss: str, correction: str | None) -> LACLoss:
        per_class = isinstance(self.theta, Mapping) or getattr(self.theta, "prior_shift", False)
        return LACLoss(
            self.class_shares_ if per_class else self.class_shares_.sum(), loss, correction
        )

    def _train(
        self,
        network: nn.Module,
        X: Rows,
        codes: np.ndarray,
        held: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        kinds = [np.flatnonzero(kind & ~held) for kind in (codes >= 0, codes < 0) if kind.any()]
        steps = len(mixed_batches(kinds, self.batch_size, rng))
        epochs = np.clip(AUTO_STEPS // steps, 5, 100) if self.epochs == "auto" else self.epochs
        validates = all((kind & held).any() for kind in (codes >= 0, codes < 0) if kind.any())
        optimiser = torch.optim.Adam(network.parameters(), self.learning_rate, fused=True)
        average = WeightAverage(network.train())
        self.network_ = average.network
        step, least_risk, first_shares = 0, np.inf, self.class_shares_
        for epoch in trange(1, int(epochs) + 1, desc="Epoch", disable=not self.verbose):
            warming = self.loss == "gce" and step < min(WARM_STEPS, int(epochs) * steps // 2)
            objective = self._objective("cross_entropy" if warming else self.loss, self.correction)
            for rows in mixed_batches(kinds, self.batch_size, rng):
                logits, step = network(self._inputs(X[rows])), step + 1
                if logits.shape[1:] != (len(self.classes_),):
                    raise ValueError(
                        f"The network must have {len(self.classes_)} outputs, one per known class "
                        f"and one for augmented; it has {tuple(logits.shape[1:])}."
                    )
                optimiser.zero_grad()
                objective(logits, torch.tensor(codes[rows], device=self._device)).backward()
                optimiser.step()
                average.update(step)
            if not validates:
                self.n_epochs_ = epoch
                continue

            scores = self._scores(X[held])
            if not np.isfinite(scores).all():
                raise FloatingPointError("Training diverged; lower learning_rate.")
            # Every epoch is judged with the first θ, as the risk falls when θ grows.
            risk = self._held_out_risk(scores, codes[held], first_shares)
            if risk < least_risk:
                least_risk, self.n_epochs_ = risk, epoch
                best_state = copy.deepcopy(self.network_.state_dict())
            elif epoch >= self.n_epochs_ + self.patience and not warming:
                break
            self._revise_theta(scores, codes[held] < 0, first_shares)
        if validates:
            self.network_.load_state_dict(best_state)

    def _held_out_risk(self, scores: np.ndarray, codes: np.ndarray, shares: np.ndarray) -> float:
        return unbiased_risk(scores, codes, shares, "squared")

    def _revise_theta(self, scores: np.ndarray, hidden: np.ndarray, first: np.ndarray) -> None:
        if self.theta == "auto" and min(hidden.sum(), (~hidden).sum()) >= LEAST_ROWS_FOR_THETA:
            margins = -novelty(scores)
            ratio, error = tail_ratio(margins[~hidden], margins[hidden], (0.05, 0.1, 0.3, 0.5))
            self.class_shares_ = first * min(1, bounded(ratio + 2 * error) / first.sum())

    def _logits(self, X: Rows) -> np.ndarray:
        with torch.no_grad():
            parts = [self.network_(self._inputs(X[rows])) for rows in block_slices(X.shape[0], 512)]
        return torch.cat(parts).cpu().double().numpy()

    def _scores(self, X: Rows) -> np.ndarray:
        """2·P(class | x) - 1, which is EULAC's scale whatever the loss."""
        logits = self._logits(X)
        if self.loss == "squared":
            return 2 * project_on_simplex((logits + 1) / 2) - 1
        one_versus_rest = self.loss in ("logistic", "sigmoid")
        return 2 * special.softmax(special.log_expit(logits) if one_versus_rest else logits, 1) - 1

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            Any rows.

        Returns
        -------
        ndarray of shape (rows, K + 1)
            In the order of ``classes_``; each row sums to 1.
        """
        return (self.decision_function(X) + 1) / 2

    def score(self, X: Any, y: Any) -> float:
        """Minus the unbiased squared risk; y must have both kinds of row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (rows, features)
            The labelled and the unlabelled rows, stacked in any order.
        y : array-like of shape (rows,)
            The classes, and ``unlabelled`` where the label is hidden.

        Returns
        -------
        float
            Larger is better.
        """
        check_is_fitted(self)
        shares = dict(zip(self.classes_[:-1].tolist(), self.class_shares_, strict=True))
        return risk_scorer(shares)(self, X, y)

    def __getstate__(self) -> dict[str, Any]:
        """Weights travel on the CPU, so that a machine with no accelerator can load them."""
        state = dict(super().__getstate__())
        if "network_" in state and self._device.type != "cpu":
            state["network_"] = copy.deepcopy(self.network_).cpu()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "network_" in state:
            self._device = at_hand(self._device)
            self.network_.to(self._device)
