"""KhiCL, the mismatch model, the claim detector and the priority, as one model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from assets import ASSETS
from engine.attribution.records import PostAttribution
from engine.backbones.twins import twin_of
from engine.cases import Post, PostExample, Task
from engine.claims.detector import ClaimDetector
from engine.contract import Context
from engine.khicl.doubt import unreadable_because
from engine.khicl.model import KhiclModel
from engine.khicl.records import PostAnalysis
from engine.khicl.settings import Recipe
from engine.khicl.training.fitting import require_both_labels
from engine.priority.model import PriorityModel
from engine.priority.records import Evidence, Priority
from engine.registry import load_with
from engine.triage.mismatch import with_mismatch
from engine.triage.pictures import PostLettering, post_lettering

PRIORITY = "priority"
"""The subfolder of a model that has adapted the priority. Any other model uses the shipped one."""


@dataclass(frozen=True)
class TriageModel:
    rumor: KhiclModel
    own_priority: PriorityModel | None = None
    task: Task = "post"

    @classmethod
    def load(cls, folder: Path) -> Self:
        own = PriorityModel.load(folder / PRIORITY) if (folder / PRIORITY).exists() else None
        return cls(KhiclModel.load(folder), own)

    def save(self, folder: Path, card: str) -> None:
        self.rumor.save(folder, card)
        if self.own_priority:
            self.own_priority.save(folder / PRIORITY, card)

    @property
    def version(self) -> str:
        return self.rumor.version

    @property
    def detector(self) -> ClaimDetector:
        return load_with(ClaimDetector.load, ASSETS / "models" / "claims")

    @property
    def priority(self) -> PriorityModel:
        return self.own_priority or load_with(PriorityModel.load, ASSETS / "models" / PRIORITY)

    def predict(self, cases: Sequence[Post], context: Context) -> list[PostAnalysis]:
        analyses = self._analyses(cases, context)
        lettering = self._lettering(cases, context)
        evidence = self._evidence(cases, analyses, lettering)
        return list(map(_joined, analyses, lettering, evidence, self.priority.predict(evidence)))

    def fit(self, examples: Sequence[PostExample], context: Context) -> Self:
        """A copy whose priority has learned from all the examples, and whose KhiCL from those it can read."""
        require_both_labels(examples, 1)
        posts, language = [example.case for example in examples], self.rumor.settings.language
        evidence = self._evidence(posts, self._analyses(posts, context), self._lettering(posts, context))
        _, group_of, sizes = np.unique(
            [each.group for each in examples], return_inverse=True, return_counts=True
        )
        weights = [each.weight / size for each, size in zip(examples, sizes[group_of], strict=True)]
        priority = self.priority.fit(evidence, [example.label for example in examples], weights)
        readable = [
            each for each in examples if not (each.case.text and unreadable_because(each.case.text, language))
        ]
        learns = len({example.label for example in readable}) == 2
        return replace(
            self,
            rumor=self.rumor.fit(readable, context) if learns else twin_of(self.rumor),
            own_priority=priority,
        )

    def attribute(self, case: Post, prediction: PostAnalysis, context: Context) -> PostAttribution:
        """The priority's words are left out if another priority than this one made the prediction."""
        from engine.priority.attribution import attribute_priority

        attribution = self.rumor.attribute(case, prediction, context)
        if prediction.priority_split is None or prediction.priority_split.model != self.priority.version:
            return attribution
        (lettering,) = self._lettering([case], context)
        words = attribute_priority(self.detector, self.priority, case.text, lettering.lines)
        return attribution.model_copy(update={"priority_words": words})

    def _analyses(self, posts: Sequence[Post], context: Context) -> list[PostAnalysis]:
        return with_mismatch(posts, self.rumor.predict(posts, context), context)

    def _evidence(
        self, posts: Sequence[Post], analyses: Sequence[PostAnalysis], lettering: Sequence[PostLettering]
    ) -> list[Evidence]:
        readings = self.detector.predict(
            [(post.text, own.lines) for post, own in zip(posts, lettering, strict=True)]
        )
        return [
            Evidence(
                reading=reading.model_copy(update={"claims": tuple(map(own.placed, reading.claims))}),
                rumor_logit=None if analysis.unjudged_because else analysis.logit,
                mismatch_logit=analysis.mismatch_split.logit if analysis.mismatch_split else None,
                unread=own.unread,
            )
            for reading, analysis, own in zip(readings, analyses, lettering, strict=True)
        ]

    def _lettering(self, posts: Sequence[Post], context: Context) -> list[PostLettering]:
        """A post whose text makes no claim may be cleared, so its pictures are searched thoroughly."""
        found = []
        for done, post in enumerate(posts):
            context.progress("Reading the lettering", done / len(posts))
            claimless = bool(post.image) and not self.detector.predict([(post.text, ())])[0].claims
            found.append(post_lettering(post, thorough=claimless))
        return found


@dataclass(frozen=True)
class TriageRecipe:
    """Fits KhiCL from the backbones. The priority stays the shipped one."""

    rumor: Recipe

    def fit(self, examples: Sequence[PostExample], context: Context) -> TriageModel:
        return TriageModel(self.rumor.fit(examples, context))


def _joined(
    analysis: PostAnalysis, lettering: PostLettering, evidence: Evidence, split: Priority
) -> PostAnalysis:
    whole = next(iter(lettering.by_picture), ())
    read = {
        "claims": evidence.reading.claims,
        "language": evidence.reading.language,
        "lettering": whole or analysis.lettering,
        "notes": (*analysis.notes, *filter(None, [lettering.unread])),
    }
    return analysis.prioritised(split).model_copy(update=read)
