"""The command's work: from files to a fitted model, findings in plain words, and a page."""
