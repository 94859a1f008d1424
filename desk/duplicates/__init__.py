"""Near-copies among the desk's items."""
