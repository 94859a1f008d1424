"""The downloads under way. Apart from `hub`, so that a page can show them without loading torch."""

DOWNLOADS: dict[str, float] = {}
"""The share received so far, by the model's name."""
