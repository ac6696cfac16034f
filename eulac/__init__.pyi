from . import baselines as baselines
from . import metrics as metrics
from . import theta as theta
from . import toolkit as toolkit
from ._core.exceptions import AssumptionWarning as AssumptionWarning
from ._core.unwrap import novelty_score as novelty_score
from ._refined import RefinedEULAC as RefinedEULAC
from ._unbiased import EULAC as EULAC
