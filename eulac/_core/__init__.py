"""What every estimator stands on: the contract, labels, the risk and blocks of rows."""
