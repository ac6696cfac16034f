"""Feature spaces, the search for neighbours, and graphs over rows."""
