from . import baselines as baselines
from . import deep as deep
from . import discovery as discovery
from . import metrics as metrics
from . import selection as selection
from . import theta as theta
from . import toolkit as toolkit
from ._core.exceptions import AssumptionWarning as AssumptionWarning
from ._core.unwrap import is_new as is_new
from ._core.unwrap import novelty_score as novelty_score
from ._monitor.monitor import Monitor as Monitor
from ._refined import RefinedEULAC as RefinedEULAC
from ._scan.api import scan as scan
from ._scan.result import ScanResult as ScanResult
from ._store import load as load
from ._store import save as save
from ._unbiased import EULAC as EULAC

__version__: str
