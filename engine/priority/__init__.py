"""Joins what is known of a post into one number, which orders the queue and decides the suggestion."""
