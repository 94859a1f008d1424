"""A claim and its document on the screen."""
