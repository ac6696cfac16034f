from ._calibration import calibration_error as calibration_error
from ._classification import macro_f1 as macro_f1
from ._classification import risk_scorer as risk_scorer
from ._groups import matched_accuracy as matched_accuracy
from ._ranking import fpr_at_95 as fpr_at_95
from ._ranking import oscr as oscr
