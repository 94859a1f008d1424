"""An item's report: people's verdicts first, then the model's suggestion and its reasons."""

from collections.abc import Sequence
from datetime import UTC, date

from desk.records import Verdict
from desk.scoring.explaining import attribute
from desk.workspace import Workspace
from engine.attribution.records import PostAttribution
from engine.cases import Case, Pair
from engine.errors import ModelError
from engine.factify.records import PairAnalysis
from engine.predictions import Prediction
from explain.report import Section, pair_sections, post_sections, render


def report(workspace: Workspace, case: Case, analysis: Prediction, verdicts: Sequence[Verdict] = ()) -> str:
    first, *rest = _sections(workspace, case, analysis)
    said = [_in_words(verdict) for verdict in verdicts if not verdict.withdrawn_at]
    people = Section(
        "Verdicts", said or ["Nobody has given a verdict. What follows is a model's suggestion."]
    )
    return render([first, people, *rest], f"Made on {date.today()} with the model {analysis.model}.")


def _sections(workspace: Workspace, case: Case, prediction: Prediction) -> list[Section]:
    if isinstance(case, Pair):
        assert prediction.kind == "pair"
        return pair_sections(case, PairAnalysis.of(prediction))
    assert prediction.kind == "post"
    try:
        attribution = attribute(workspace, case, prediction)
    except ModelError as error:
        return [*post_sections(case, prediction, None), Section("Words and regions", [str(error)])]
    assert isinstance(attribution, PostAttribution)
    return post_sections(case, prediction, attribution)


def _in_words(verdict: Verdict) -> str:
    labels = {
        "": verdict.label,
        "text ": verdict.text_label,
        "picture ": verdict.image_label,
        "rated ": verdict.rating,
    }
    finding = ", ".join(side + label.replace("_", " ") for side, label in labels.items() if label)
    who = verdict.reviewer + (", adjudicating" if verdict.adjudicated else "")
    head = f"{who}, {verdict.at.astimezone(UTC):%Y-%m-%d %H:%M} UTC: {finding}."
    return "\n".join(filter(None, [head, verdict.note, *verdict.sources, verdict.article_url]))
