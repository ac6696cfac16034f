"""What keeps release 0.1.0's private import paths working, for its suites and pickles.

Nothing here is part of the design, and new code imports none of it.
"""
