"""How each model has fared against the desk's own labels."""

from collections import defaultdict
from dataclasses import dataclass, field

from desk.learning.comparison import Answer, answers
from desk.storage.loading import every_item
from desk.workspace import Workspace


@dataclass
class Scorecard:
    answers: list[Answer] = field(default_factory=list)
    overruled: list[tuple[str, Answer]] = field(default_factory=list)
    """By the item's id. An "unsure" is not overruled."""


def scorecards(workspace: Workspace) -> dict[str, Scorecard]:
    """By the model's version, from the analyses that were stored before the label was given."""
    cards: defaultdict[str, Scorecard] = defaultdict(Scorecard)
    for item in every_item(workspace, judged=True):
        if not (label := item.settled):
            continue
        # A model that scored an item only later may have been trained on its label.
        first = min(verdict.at for verdict in item.verdicts)
        fair = [
            s
            for s in item.analyses
            if s.at <= first or s.analysis.model in (label.model, item.analyses[0].analysis.model)
        ]
        for version, analysis in {scored.analysis.model: scored.analysis for scored in fair}.items():
            found = answers(*label.choice, analysis)
            cards[version].answers += found
            if analysis.suggestion != "unsure":
                cards[version].overruled += [(item.id, each) for each in found if each.said != each.truth]
    return dict(cards)
