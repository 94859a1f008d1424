"""Files as users bring them, turned into rows."""
