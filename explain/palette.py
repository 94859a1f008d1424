"""The colours of every figure. Orange and blue stay apart for colour-blind readers, on light and dark."""

from PIL.ImageColor import getrgb

WARM = "#d9660b"
"""Above zero: toward rumor, or toward whatever is being explained."""
COOL = "#2b83c6"
"""Below zero."""
NEUTRAL = "#8a8f98"
FOCUS = "#9467bd"
"""Where the model looked, and what it found or the user chose. It carries no sign."""


def signed(value: float) -> str:
    return WARM if value > 0 else COOL


def translucent(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {:.2f})".format(*getrgb(colour), opacity)
