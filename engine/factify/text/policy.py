"""From a text's probabilities to its label, and to whether that is suggested."""

from engine.predictions import Judgement
from engine.records import Record


class TextPolicy(Record):
    sure: float = 0.75
    """The probability from which a label is suggested."""
    restated_support: float = 0.5
    """Where the document restates the claim, "entailed" needs this probability even to be the label.

    Calling a false claim supported is the worst error, and most claims that get quoted are false.
    """

    def applied(self, judgement: Judgement, restated: bool = False) -> Judgement:
        chances, label = judgement.probabilities, judgement.label
        if label == "entailed" and restated and chances[label] < self.restated_support:
            label = "refuted" if chances["refuted"] > chances["not_entailed"] else "not_entailed"
        suggestion = label if chances[label] >= self.sure else "unsure"
        return Judgement(label=label, probabilities=chances, suggestion=suggestion)
