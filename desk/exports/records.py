"""An item as one flat record, which every format that can be imported again is made from."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from desk.intake.own import OWN_MARK, VERSION, exported_name
from desk.records import Item
from desk.review.agreement import Agreement
from desk.storage.settings import Settings
from engine.cases import Post
from engine.records import Span


def picture_name(picture: Path) -> str:
    return f"images/{picture.name}"


@dataclass
class Export:
    """What a writer is given, and where it says what it left out."""

    items: Iterable[Item]
    place: Callable[[Path], str] = picture_name
    """Puts a stored picture where the export's reader will look, and says where that is."""
    agreement: Callable[[], list[Agreement]] = list
    settings: Settings = field(default_factory=Settings)
    notes: list[str] = field(default_factory=list)

    def left_out(self, count: int, why: str) -> None:
        if count:
            self.notes.append(f"Left out, {why}: {count:,}.")


def pictures_of(item: Item) -> dict[str, Path | None]:
    """By field. An item's pictures are always files."""
    return {name: side if isinstance(side, Path) else None for name, side in item.case.pictures.items()}


def quotations(text: str, spans: Iterable[Span]) -> list[dict[str, Any]]:
    return [{**dict(span), "text": text[span.start : span.end]} for span in spans]


def record(item: Item, place: Callable[[Path], str], *, analyses: bool = True) -> dict[str, Any]:
    history = item.history.model_dump(mode="json", exclude=None if analyses else {"analyses"})
    verdicts = history.pop("verdicts")
    # Withdrawn verdicts and removed sources stand apart, so that no reader counts them by mistake.
    history["verdicts"] = [verdict for verdict in verdicts if verdict["withdrawn_at"]]
    history["sources"] = [source for source in history["sources"] if source["removed"]]
    history |= {
        "opinions": item.opinions_wanted if item.opinions_wanted > 1 else None,
        "blind": item.blind,
        "blind_columns": list(item.blind_columns),
    }
    history["missing_images"] = isinstance(item.case, Post) and item.case.missing_images
    return {
        "id": item.id,
        "kind": item.kind,
        **item.case.texts,
        **{name: picture and place(picture) for name, picture in pictures_of(item).items()},
        **({"more_images": [place(picture) for picture in item.more_images]} if item.more_images else {}),
        **_labels(item),
        **_casework(item),
        **_suggestion(item),
        "batch": item.batch,
        **{exported_name(name): value for name, value in item.columns.items()},
        "verdicts": [verdict for verdict in verdicts if not verdict["withdrawn_at"]],
        "history": {name: value for name, value in history.items() if value},
        OWN_MARK: VERSION,
    }


def _labels(item: Item) -> dict[str, Any]:
    """The settled verdict's. Until someone gives a verdict, the labels that came in the file stand."""
    verdict = item.settled
    labels = verdict if item.standing else item.given
    fields: dict[str, Any] = {"label": labels and labels.overall}
    if item.kind == "pair":
        fields |= {"text_label": labels and labels.text_label, "image_label": labels and labels.image_label}
    fields["status"] = item.status
    fields["label_source"] = "verdict" if verdict else "file" if labels and any(labels.choice) else None
    if verdict:
        deciding = item.deciding
        fields |= {
            "rating": verdict.rating,
            "reviewers": ", ".join(each.reviewer for each in deciding),
            "note": verdict.note,
            "sources": " ".join(verdict.sources),
            "article_url": verdict.article_url,
            "blind": all(each.blind for each in deciding),
            "bulk": any(each.bulk or each.copied_from is not None for each in deciding),
            "explanation": verdict.explanation,
        }
        if item.kind == "pair":
            fields["evidence"] = quotations(item.case.texts["document"], verdict.evidence)
    return fields


def _casework(item: Item) -> dict[str, Any]:
    sources = [
        source.model_dump(mode="json", exclude={"removed"})
        | {"quotes": quotations(source.text, source.quotes)}
        for source in item.kept_sources
    ]
    fields = {
        "claim_reviewed": item.wording and item.wording.claim,
        "claimant": item.claimant,
        "item_sources": sources,
    }
    return {name: value for name, value in fields.items() if value}


def _suggestion(item: Item) -> dict[str, Any]:
    if (analysis := item.analysis) is None:
        return {}
    return {"suggestion": analysis.suggestion, **analysis.scores, "model": analysis.model}


def json_bytes(value: object) -> bytes:
    """On one line, also for readers that break lines where Unicode does."""
    text = json.dumps(value, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text.encode()
