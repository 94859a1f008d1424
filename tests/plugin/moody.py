"""A model that does what a post's first word says."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from engine.architecture import Architecture
from engine.folders import version_of
from engine.predictions import PostPrediction


class MoodyPrediction(PostPrediction):
    architecture: str = "moody"


@dataclass
class MoodyModel:
    version: str
    task = "post"

    def predict(self, cases, context):
        for case in cases:
            order, _, rest = case.text.partition(" ")
            if order == "crash":
                os._exit(139)
            if order == "raise":
                raise KeyError(case.text)
            if order == "hang" and not Path(rest).exists():
                Path(rest).write_text(str(os.getpid()))
                time.sleep(600)
        return [MoodyPrediction(model=self.version, rumor_probability=0.9, suggestion="rumor") for _ in cases]


MOODY = Architecture("moody", "post", lambda folder: MoodyModel(version_of(folder)), MoodyPrediction)
