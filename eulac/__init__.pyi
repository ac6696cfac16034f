from . import metrics as metrics
from . import theta as theta
from ._eulac import EULAC as EULAC
from ._exceptions import AssumptionWarning as AssumptionWarning
from ._refined import RefinedEULAC as RefinedEULAC
from ._unwrap import novelty_score as novelty_score
