"""Explanations of a post's score."""
