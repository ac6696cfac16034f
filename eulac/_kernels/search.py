"""Searching a logarithmic grid that grows where its edge wins."""

from collections.abc import Callable, Iterable


def minimise_on_grid(cost: Callable[[int], float], start: Iterable[int], limits: range) -> int:
    """Walk on from the best step while one of its neighbours is untried.

    Parameters
    ----------
    cost : callable
        From a step to its cost.
    start : iterable of int
        The steps to try first.
    limits : range
        The steps that may be tried.

    Returns
    -------
    int
        The step with the least cost.
    """
    costs = {step: cost(step) for step in start}
    while True:
        best = min(costs, key=costs.__getitem__)
        untried = [step for step in (best - 1, best + 1) if step in limits and step not in costs]
        if not untried:
            return best
        costs.update({step: cost(step) for step in untried})


def choose_lam(risk: Callable[[float], float]) -> float:
    """The best λ in half decades from 10⁻⁶ to 10⁻¹, and beyond if an edge wins."""
    step = minimise_on_grid(lambda step: risk(10 ** (step / 2)), range(-12, -1), range(-16, 3))
    return 10 ** (step / 2)


def choose_gamma(
    cost: Callable[[float], float], median: float, start: Iterable[int] = (0, 1, 2)
) -> float:
    """Search for a kernel's γ, with γ·median in powers of 3.

    Parameters
    ----------
    cost : callable
        From γ to its cost.
    median : float
        As from ``median_squared_distance``.
    start : iterable of int, default=(0, 1, 2)
        The exponents to try first. The search may go on from -3 to 7.

    Returns
    -------
    float
        The γ with the least cost.
    """
    step = minimise_on_grid(lambda step: cost(3.0**step / median), start, range(-3, 8))
    return 3.0**step / median
