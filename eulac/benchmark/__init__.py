"""The benchmark suite's engine."""


def rules() -> str:
    """The file that a suite's Snakefile includes."""
    from .paths import INSTALLED

    return str(INSTALLED / "workflow" / "rules" / "suite.smk")
