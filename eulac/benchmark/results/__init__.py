"""The stored form of a run: ``trials.csv`` and ``provenance.json``."""
