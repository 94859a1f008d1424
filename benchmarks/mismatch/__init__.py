"""Trains and measures the model that asks whether a picture fits its text."""
