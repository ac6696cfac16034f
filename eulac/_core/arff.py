"""liac-arff, whose kept copy is the one that scikit-learn reads OpenML's files with."""

from sklearn.externals import _arff as arff

__all__ = ["arff"]
