"""The settings of a fit under drift, which were chosen on ``development/drift_tasks.py``."""

from ..settings import Kernel

MOST_ROWS = 4500  # the fit is cubic in them; all other rows are judged by its result
ROUNDS = 3  # of aligning and measuring anew; more let early mistakes confirm themselves
CAUTION = 1.5  # log-odds added when choosing rows to learn from, as a new row among them does harm
SHARPNESS = 8.0  # of the soft labels

DIMENSIONS = (40, 128)  # principal directions: two for each class, within these limits
HEADING_COLUMNS = 8  # with fewer, a row's direction says little
SHRINKAGE = 0.5  # of the within-class covariance, in units of its mean eigenvalue
MOST_GAIN = 3.0
ANCHOR = 0.2  # the share of both samples at one value that keeps a column from being aligned

NEIGHBOURS = 4  # in the other sample, if the samples are of one size
LINKS = 10  # of a row to its own sample, along which its signs are averaged
FLOOR = 0.25  # of a class's radius; shorter distances are noise

NAMER = Kernel(0.5, 0.03, laplace=True)  # heavy tails, as it must reach rows that have moved
FINAL = Kernel(2, 0.05, laplace=True)
FINAL_ROUNDS = 6
FIRST_OPINION = 0.4  # the weight that the namer keeps in self-training

LEAN = 0.6  # log-odds towards "new": F1 peaks where a row's chance is about half the F1
DOUBT = 2.0  # log-odds either side of the cut, within which a row may be new or known
NEW_STYLES = 0.02  # of the rows may look surely new, and be known classes in another style
# Logs of the drift over the gap between classes. Within one gap, the assumption holds.
A_GAP, NEARLY_A_GAP = -0.05, -0.2
HELP = 0.12  # by which aligning must shorten a longer drift; unrelated rows gain less
BETTER_START = 0.03  # by which a second start must shorten the drift that is left
MOST_ROWS_FIT = 0.55  # the share that a second start must explain to overrule "all are new"
SQUEEZE = 0.25  # a smaller gain is taken for all classes being laid on one cluster
# Rows this far off, as a log of the drift over their spacing, that still fall into this share of
# the classes are those classes.
ELSEWHERE, MOST_CLASSES = 0.85, 0.6
