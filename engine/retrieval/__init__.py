"""Finds earlier fact-checks and passages of documents for a post."""
