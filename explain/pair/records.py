"""What moved a pair's two scores. Weights are in log-odds, and above zero favour the suggested sub-label."""

from engine.cases import Pair, SubLabel
from engine.records import Record
from explain.marking import Mark, weight_marks
from explain.pair.wording import TEXT_NAMES
from explain.records import Completeness, WordWeight


class PairWords(Record):
    toward: SubLabel
    claim: tuple[WordWeight, ...]
    document: tuple[WordWeight, ...]
    completeness: Completeness

    def marks(self) -> tuple[list[Mark], list[Mark]]:
        """For the claim and for the document, on one scale of colour."""
        largest = max((abs(word.weight) for word in (*self.claim, *self.document)), default=0.0)
        yardstick = WordWeight(start=0, end=0, weight=largest)
        claim, document = (weight_marks([yardstick, *words])[1:] for words in (self.claim, self.document))
        return claim, document

    def sentence(self, pair: Pair) -> str:
        """Names the words that counted most. It quotes the user's text."""
        parts = []
        for side, text, words in (
            ("claim", pair.claim, self.claim),
            ("document", pair.document, self.document),
        ):
            ranked = sorted((word for word in words if word.weight > 0), key=lambda word: -word.weight)
            quoted = [f"“{text[word.start : word.end]}”" for word in ranked if text[word.end - 1].isalnum()]
            if quoted:
                parts.append(f"{', '.join(list(dict.fromkeys(quoted))[:3])} in the {side}")
        toward = f"moved the score toward “{TEXT_NAMES[self.toward]}”"
        return f"The words that most {toward}: {'; '.join(parts)}." if parts else f"No word {toward}."


class PairAttribution(Record):
    words: PairWords | None
    regions: list[list[float]] | None
    """A grid over the claim's picture, row by row."""
