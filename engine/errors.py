"""Errors whose message is written for the user, and is shown without a traceback."""


class FactloupeError(Exception):
    """Says what happened and what to do about it."""


class PictureError(FactloupeError):
    """A picture is missing, damaged or too large."""


class ModelError(FactloupeError):
    """A model cannot be found, downloaded, loaded or run."""
