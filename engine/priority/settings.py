"""What a priority model holds besides its weights."""

from engine.priority.records import Policy
from engine.records import Record

FEWEST_POSTS = 30
LEAST_AUC = 0.7
MOST_CLEARED = 0.04


class LanguageFigures(Record):
    """Measured on the real `dev` posts of one language."""

    name: str
    posts: int
    """How many of them need checking."""
    auc: float
    """Of the priority, between those and the rest."""
    cleared: float
    """The share of those that would be suggested "non-rumor"."""

    @property
    def shown_to_work(self) -> bool:
        return self.posts >= FEWEST_POSTS and self.auc >= LEAST_AUC and self.cleared <= MOST_CLEARED


class PrioritySettings(Record):
    detector: str
    """The version of the claim detector whose readings the weights fit."""
    policy: Policy
    languages: dict[str, LanguageFigures]

    @property
    def proven_languages(self) -> dict[str, str]:
        """The name, by its code, of each language in which a post may be cleared."""
        return {code: figures.name for code, figures in self.languages.items() if figures.shown_to_work}
