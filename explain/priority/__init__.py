"""Explanations of the priority of a post."""
