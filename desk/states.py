"""The database's states, for the layers that may not import it."""

from db.states import UNDER_WAY, WANTING_OPINIONS, JobState, Role, Scoring, Status, StepKind

__all__ = ["UNDER_WAY", "WANTING_OPINIONS", "JobState", "Role", "Scoring", "Status", "StepKind"]
