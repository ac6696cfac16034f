"""Valid ranges of the baselines' arguments, in scikit-learn's notation."""

from numbers import Integral, Real

from eulac.toolkit import Interval, StrOptions

AUTO = StrOptions({"auto"})
POSITIVE = Interval(Real, 0, None, closed="neither")
NON_NEGATIVE = Interval(Real, 0, None, closed="left")
COUNT = Interval(Integral, 1, None, closed="left")
UNIT = Interval(Real, 0, 1, closed="both")
OPEN_UNIT = Interval(Real, 0, 1, closed="neither")
SHARE = Interval(Real, 0, 1, closed="right")
SVM = {"C": [AUTO, POSITIVE], "gamma": [AUTO, POSITIVE]}
