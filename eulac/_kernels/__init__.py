"""Kernels, fitted functions and the solvers that several estimators share."""
