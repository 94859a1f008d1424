"""A whole model, as another package would add one: the longer a post, the likelier a rumor."""

from dataclasses import dataclass

from engine.architecture import Architecture
from engine.folders import read_manifest, version_of
from engine.predictions import PostPrediction, likelier


class LengthPrediction(PostPrediction):
    architecture: str = "lengths"
    words: int


@dataclass
class LengthModel:
    version: str
    longest: int
    task = "post"

    def predict(self, cases, context):
        return [self._predict(len(case.text.split())) for case in cases]

    def _predict(self, words):
        share = min(words / self.longest, 1)
        return LengthPrediction(
            model=self.version, rumor_probability=share, suggestion=likelier(share), words=words
        )


def load(folder):
    return LengthModel(version_of(folder), read_manifest(folder).settings["longest"])


LENGTHS = Architecture("lengths", "post", load, LengthPrediction)
