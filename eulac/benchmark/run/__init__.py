"""What the jobs do. Each is a function of its record in ``eulac.benchmark.plan.jobs``."""
