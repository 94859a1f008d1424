"""Measures how well and how fast the library finds, and fits its weights."""
