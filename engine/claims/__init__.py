"""Finds the claims in a post, in many languages."""
