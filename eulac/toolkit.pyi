from ._base import AugmentedClassifier as AugmentedClassifier
from ._exceptions import DeclinedError as DeclinedError
from ._kernel import median_squared_distance as median_squared_distance
from ._kernel import squared_distances as squared_distances
from ._shares import known_shares as known_shares
from ._sharing import shared as shared
from ._smo import solve_dual as solve_dual
