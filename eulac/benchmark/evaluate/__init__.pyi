from .evidence import Fit as Fit
from .evidence import Truth as Truth
from .scoring import write_scores as write_scores
