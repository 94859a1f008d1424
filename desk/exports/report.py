"""An item's report: people's verdicts first, then the model's suggestion and its reasons."""

from collections.abc import Sequence
from datetime import UTC, date

from desk.records import Verdict
from desk.scoring.explaining import attribute
from desk.scoring.predicting import Analysis
from desk.workspace import Workspace
from engine.cases import Case, Pair, Post
from engine.errors import ModelError
from explain.report import Section, pair_sections, post_sections, render


def report(workspace: Workspace, case: Case, analysis: Analysis, verdicts: Sequence[Verdict] = ()) -> str:
    if isinstance(case, Post) and analysis.kind == "post":
        try:
            first, *rest = post_sections(case, analysis, attribute(workspace, case, analysis))
        except ModelError as error:
            first, *rest = *post_sections(case, analysis, None), Section("Words and regions", [str(error)])
    else:
        assert isinstance(case, Pair) and analysis.kind == "pair"
        first, *rest = pair_sections(case, analysis)
    said = [_in_words(verdict) for verdict in verdicts if not verdict.withdrawn_at]
    people = Section(
        "Verdicts", said or ["Nobody has given a verdict. What follows is a model's suggestion."]
    )
    return render([first, people, *rest], f"Made on {date.today()} with the model {analysis.model}.")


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
