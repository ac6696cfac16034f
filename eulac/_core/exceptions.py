"""The package's own exception and warning."""


class DeclinedError(ValueError):
    """The method does not apply to this problem. The suite records the status ``declined``."""


class AssumptionWarning(UserWarning):
    """The data contradict an assumption of the method, so its answers may be wrong."""
