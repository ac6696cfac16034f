"""Getting and reading data sets."""
