"""Measurements of the rumor models."""
