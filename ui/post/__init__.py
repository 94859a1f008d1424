"""A post on the screen."""
