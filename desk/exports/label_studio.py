"""Tasks for Label Studio, and the labelling config that goes with them."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from desk.exports.json_lines import write_array
from desk.exports.portable import portable
from desk.exports.records import Export, record
from desk.intake.label_studio import annotation_mark, evidence_results
from desk.intake.own import LABEL_FIELDS, TEXT_FIELDS
from desk.intake.values import as_text
from desk.records import Item, Verdict

CONFIG = """\
<View>
  <Text name="text" value="$text"/>
  <Image name="image" value="$image" maxWidth="500px"/>
  <Text name="claim" value="$claim"/>
  <Image name="claim_image" value="$claim_image" maxWidth="500px"/>
  <Text name="document" value="$document"/>
  <Labels name="evidence" toName="document"><Label value="evidence"/></Labels>
  <Image name="document_image" value="$document_image" maxWidth="500px"/>
  <Header size="5" value="For a post: was it unverified when posted?"/>
  <Choices name="label" toName="text" showInline="true">
    <Choice value="rumor"/>
    <Choice value="non-rumor"/>
  </Choices>
  <Header size="5" value="For a pair: does the document bear out the claim?"/>
  <Choices name="text_label" toName="claim" showInline="true">
    <Choice value="entailed"/>
    <Choice value="not_entailed"/>
    <Choice value="refuted"/>
  </Choices>
  <Header size="5" value="For a pair: is it the same picture (entailed), or a doctored one (refuted)?"/>
  <Choices name="image_label" toName="claim" showInline="true">
    <Choice value="entailed"/>
    <Choice value="not_entailed"/>
    <Choice value="refuted"/>
  </Choices>
</View>
"""


def write_config(export: Export, out: IO[bytes]) -> None:
    out.write(CONFIG.encode())


def write_tasks(export: Export, out: IO[bytes]) -> None:
    write_array((_task(item, export) for item in export.items), out)
    export.notes.append("Set up the project with the labelling config, the format label-studio-config.")


def _task(item: Item, export: Export) -> dict[str, Any]:
    def embed(picture: Path) -> str:
        """Inside the task, so that Label Studio needs no file server."""
        found = portable(picture, export)
        return f"data:{found[0]};base64,{base64.b64encode(found[1]).decode()}" if found else ""

    # Label Studio wants every variable of the config in every task.
    data = dict.fromkeys((*TEXT_FIELDS, "image", "claim_image", "document_image"), "")
    data |= {name: as_text(value) for name, value in record(item, embed, analyses=False).items()}
    verdicts = [*item.opinions.values(), *filter(None, [item.adjudication])]
    annotations = [
        {"result": _marked(item, verdict), "ground_truth": verdict.adjudicated} for verdict in verdicts
    ]
    return {"data": data, "annotations": annotations, "predictions": _predictions(item)}


def _marked(item: Item, verdict: Verdict) -> list[dict[str, Any]]:
    """Predictions get no such mark: an annotator who accepts one keeps its ids, and that is a new verdict."""
    choices = verdict.model_dump(include=set(LABEL_FIELDS))
    marked = [
        each | {"id": annotation_mark(each["from_name"], choices[each["from_name"]], verdict.evidence)}
        for each in _results(choices)
    ]
    return marked + evidence_results(item.case.texts.get("document", ""), verdict.evidence)


def _predictions(item: Item) -> list[dict[str, Any]]:
    if not (item.analysis and (usable := item.analysis.usable)):
        return []
    result = _results({question: output.label for question, output in usable.items()})
    score = min(output.probability for output in usable.values())
    return [{"model_version": item.analysis.model, "score": score, "result": result}]


def _results(choices: Mapping[str, str | None]) -> list[dict[str, Any]]:
    return [
        {
            "from_name": name,
            "to_name": "text" if name == "label" else "claim",
            "type": "choices",
            "value": {"choices": [choice]},
        }
        for name, choice in choices.items()
        if choice
    ]
