"""A scan, from files or frames to its result. ``scanning.run`` strings the steps together."""
