"""Scripts that chose the library's fitted constants. They are not installed."""
