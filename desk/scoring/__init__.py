"""Predictions for cases and for stored items, on this machine or on a cluster."""
