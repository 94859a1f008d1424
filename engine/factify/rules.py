"""From two sub-labels to FACTIFY's five labels, and back (section 3.4 of the UofA-Truth paper)."""

from typing import Literal, TypeAlias

from engine.cases import SubLabel

FactifyLabel: TypeAlias = Literal[
    "Support_Multimodal", "Support_Text", "Insufficient_Multimodal", "Insufficient_Text", "Refute"
]
Rule: TypeAlias = Literal["default", "4A", "4B"]

SUB_LABELS: dict[FactifyLabel, tuple[SubLabel, SubLabel]] = {
    "Support_Multimodal": ("entailed", "entailed"),
    "Support_Text": ("entailed", "not_entailed"),
    "Insufficient_Multimodal": ("not_entailed", "entailed"),
    "Insufficient_Text": ("not_entailed", "not_entailed"),
    "Refute": ("refuted", "refuted"),
}

_DEFINED = {sub_labels: label for label, sub_labels in SUB_LABELS.items()}

# The four combinations that FACTIFY leaves undefined. The default is neither of the paper's rules:
# 4B calls a doctored photo supported, and 4A calls a false caption on a real photo insufficient.
_UNDEFINED: dict[tuple[SubLabel, SubLabel], dict[Rule, FactifyLabel]] = {
    ("entailed", "refuted"): {"4A": "Support_Text", "4B": "Support_Multimodal", "default": "Support_Text"},
    ("not_entailed", "refuted"): {"4A": "Refute", "4B": "Insufficient_Text", "default": "Refute"},
    ("refuted", "entailed"): {"4A": "Insufficient_Multimodal", "4B": "Refute", "default": "Refute"},
    ("refuted", "not_entailed"): {"4A": "Refute", "4B": "Refute", "default": "Refute"},
}


def consolidate(text: SubLabel, image: SubLabel | None, rule: Rule = "default") -> FactifyLabel:
    """The five-way label. A missing picture counts as not entailed."""
    sub_labels = (text, image or "not_entailed")
    return _DEFINED.get(sub_labels) or _UNDEFINED[sub_labels][rule]
