"""A network's weights: bringing lazy ones into being, and averaging them over the steps."""

import copy
from typing import Any

import torch
from torch import Tensor, nn


def copied(network: nn.Module) -> nn.Module:
    """``deepcopy``, which by itself fails on a lazy layer's buffers."""
    lazy: list[Any] = [*filter(nn.parameter.is_lazy, network.buffers())]
    blanks = {id(buffer): type(buffer)(device=buffer.device, dtype=buffer.dtype) for buffer in lazy}
    return copy.deepcopy(network, blanks)


def materialise(network: nn.Module, inputs: Tensor) -> None:
    """A lazy layer has no weights until it has seen an input."""
    if any(map(nn.parameter.is_lazy, [*network.parameters(), *network.buffers()])):
        with torch.no_grad():
            network.eval()(inputs)


class WeightAverage:
    """``network`` is a copy that follows the trained one over about the last tenth of the steps."""

    def __init__(self, trained: nn.Module):
        self.network = copy.deepcopy(trained).eval()
        states = (model.state_dict().values() for model in (self.network, trained))
        self._pairs = [
            (kept, latest, bool(latest.isfinite().all()))
            for kept, latest in zip(*states, strict=True)
            if latest.is_floating_point()
        ]

    def update(self, step: int) -> None:
        for kept, latest, finite in self._pairs:
            if finite:
                kept.lerp_(latest, 10 / (step + 9))
            else:  # a mask of -inf has no average
                kept.copy_(latest)
