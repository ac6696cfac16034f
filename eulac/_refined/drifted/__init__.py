"""Self-training where the known classes have moved between the samples.

It assumes that a known class moves less than the distance between classes and leaves a hole
where it was, whereas a new class only adds rows.
"""

from .training import train_drifted

__all__ = ["train_drifted"]
