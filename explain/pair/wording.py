"""A pair's analysis in plain sentences. They may quote the user's text: escape them where they are shown."""

from engine.cases import Pair, SubLabel
from engine.factify.records import Finding, Overlay, PairAnalysis, Stance
from engine.factify.rules import SUB_LABELS, Rule
from engine.predictions import Judgement

TEXT_NAMES: dict[SubLabel, str] = {"entailed": "supported", "not_entailed": "not shown", "refuted": "refuted"}
PICTURE_NAMES: dict[SubLabel, str] = {
    "entailed": "the same",
    "not_entailed": "different",
    "refuted": "altered",
}
STANCE_NAMES: dict[Stance | None, str] = {
    "supports": "supports",
    "refutes": "refutes",
    "repeats": "only repeats",
    "background": "background",
    None: "nearest",
}
RULE_NAMES: dict[Rule, str] = {
    "default": "Factloupe's rule",
    "4A": "the paper's rule 4A",
    "4B": "the paper's rule 4B",
}
CLOSE_CALL = 0.15

_TEXT: dict[SubLabel, str] = {
    "entailed": "The document supports the claim",
    "not_entailed": "The document neither supports nor refutes the claim",
    "refuted": "The document refutes the claim",
}
_PARTLY = {
    "not_entailed": "The document supports the claim only partly",
    "refuted": "The document partly supports the claim, and partly refutes it",
    "unsure": "Unsure, as the document seems to support the claim only partly",
}
_PICTURE: dict[SubLabel, str] = {
    "entailed": "The pictures are the same",
    "not_entailed": "The pictures are different",
    "refuted": "One of the pictures is altered",
}
_FINDINGS: dict[Finding, str] = {
    "repost": "The pictures are the same photo",
    "doctored": "The pictures are one photo, altered",
    "same_scene": "The pictures seem to be two photos of one scene",
    "unrelated": "The pictures are different photos",
}


def text_headline(analysis: PairAnalysis) -> str:
    if analysis.text is None:
        return "The texts were not compared"
    if analysis.doubt:
        return "The model cannot judge this text"
    if analysis.parts:
        return _PARTLY[analysis.text.suggestion]
    if analysis.text.suggestion == "unsure":
        return "Unsure whether the document supports the claim"
    if analysis.text.label == "not_entailed" and any(each.stance == "repeats" for each in analysis.evidence):
        return "The document repeats the claim without confirming it"
    return _TEXT[analysis.text.label]


def details(pair: Pair, analysis: PairAnalysis) -> list[str]:
    """How the claim's parts fare, and where the evidence has another number, date or name."""
    parts = [
        f"{'Unsure' if part.suggestion == 'unsure' else TEXT_NAMES[part.suggestion].capitalize()}: "
        f"“{pair.claim[part.start : part.end]}”"
        for part in analysis.parts
    ]
    differing = [
        f"Another {each.kind}: “{pair.claim[each.claim.start : each.claim.end]}” in the claim, "
        f"“{pair.document[each.document.start : each.document.end]}” in the document."
        for span in analysis.evidence
        for each in span.discrepancies
    ]
    return [] if analysis.doubt else list(dict.fromkeys(parts + differing))


def picture_headline(analysis: PairAnalysis) -> str:
    if analysis.image is None:
        return "The pictures were not compared"
    if analysis.pictures is None:
        return _PICTURE[analysis.image.label]
    alignment = analysis.pictures.alignment
    return _FINDINGS[analysis.pictures.finding] + (", mirrored" if alignment and alignment.mirrored else "")


def chances(judgement: Judgement, names: dict[SubLabel, str]) -> str:
    """Such as "A close call: supported 48%, not shown 41%, refuted 11%"."""
    ranked = sorted(judgement.probabilities.items(), key=lambda entry: -entry[1])
    listed = ", ".join(f"{names[label]} {_percent(chance)}" for label, chance in ranked)
    return f"A close call: {listed}" if ranked[0][1] - ranked[1][1] < CLOSE_CALL else listed.capitalize()


def picture_warning(analysis: PairAnalysis) -> str | None:
    """Given whenever the pictures do not match, since the five-way label can hide that."""
    if analysis.image is None or analysis.image.label == "entailed":
        return None
    if analysis.image.label == "not_entailed":
        return "The claim's picture is not the document's. Check where it comes from."
    where = " where outlined" if analysis.pictures and analysis.pictures.changes else ""
    return f"The pictures differ{where}, so one may be doctored. Check which is the original."


def overlay_sentence(overlay: Overlay) -> str:
    if overlay.text:
        return f"Only the {overlay.side}'s picture carries the lettering “{overlay.text}”."
    return f"A small mark in a corner of the {overlay.side}'s picture was taken for a logo."


def label_sentence(analysis: PairAnalysis) -> str:
    """The five-way label, and the rule that gave it."""
    if analysis.label is None or analysis.text is None:
        return "There is no FACTIFY label without both texts."
    if analysis.suggestion == "unsure":
        return "No FACTIFY label is suggested, as none is for the text."
    image = analysis.image.label if analysis.image else "not_entailed"
    picture = f"picture {PICTURE_NAMES[image]}" if analysis.image else "no picture to compare"
    source = (
        "FACTIFY's definition"
        if (analysis.text.label, image) in SUB_LABELS.values()
        else RULE_NAMES[analysis.rule]
    )
    return (
        f"FACTIFY label: {analysis.label} (text {TEXT_NAMES[analysis.text.label]}, {picture}; by {source})."
    )


def summary(analysis: PairAnalysis) -> list[str]:
    """All of the above, in the order of the screen."""
    text, image = analysis.text, analysis.image
    sentences = [
        f"{text_headline(analysis)}.",
        analysis.doubt or (text and f"{chances(text, TEXT_NAMES)}."),
        f"{picture_headline(analysis)}.",
        image and f"{chances(image, PICTURE_NAMES)}.",
        picture_warning(analysis),
        *map(overlay_sentence, analysis.pictures.overlays if analysis.pictures else ()),
        label_sentence(analysis),
        *analysis.notes,
    ]
    return [sentence for sentence in sentences if sentence]


def _percent(chance: float) -> str:
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"
