"""Where a network runs, and its random numbers there."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

CPU = torch.device("cpu")


def chosen_device(name: str) -> torch.device:
    return at_hand(torch.device("cuda")) if name == "auto" else torch.device(name)


def at_hand(device: torch.device) -> torch.device:
    """The device if this machine has it, or else the CPU."""
    backend = getattr(torch, device.type)
    there = backend.is_available() and (device.index or 0) < backend.device_count()
    return device if there else CPU


@contextmanager
def seeded(device: torch.device, seed: int) -> Iterator[None]:
    """Seed the CPU and this device for a while. ``torch.manual_seed`` would reseed every device."""
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.default_generator.manual_seed(seed)
        if device.type == "cuda":
            with torch.cuda.device(device):
                torch.cuda.manual_seed(seed)
        elif device.type != "cpu":
            getattr(torch, device.type).manual_seed(seed)
        yield
