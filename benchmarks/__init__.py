"""Speed, memory and accuracy at scale. Run ``python -m benchmarks``."""
