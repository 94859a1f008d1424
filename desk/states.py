"""The database's states, for the layers that may not import it."""

from db.states import WANTING_OPINIONS, Role, Scoring, Status

__all__ = ["WANTING_OPINIONS", "Role", "Scoring", "Status"]
