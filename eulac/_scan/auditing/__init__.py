"""An audit in a scan: drawing its rows, and reading their labels when they come back."""
