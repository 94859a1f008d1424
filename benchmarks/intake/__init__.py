"""Measures reading, writing and matching."""
