"""Each architecture as a drawing, whose blocks name the steps that they open."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from engine.khicl.settings import KhiclSettings
from explain.palette import FOCUS, NEUTRAL, translucent

WIDTH, HEIGHT, ACROSS, DOWN = 172, 42, 212, 52
_BLOCK = Markup(
    '<g {pick}><rect x="{x}" y="{y}" width="{width}" height="{height}" rx="6" fill="{fill}" '
    'stroke="{stroke}" stroke-width="{weight}" stroke-dasharray="{dashes}"/><text x="{middle}" y="{top}" '
    'font-size="14" font-weight="600">{block.title}</text><text x="{middle}" y="{bottom}" '
    'font-size="11.5">{block.detail}</text></g>'
)
_PICK = Markup('data-pick="{0}" role="button" tabindex="0" aria-label="{1}" aria-pressed="{2}"')
_ARROW = Markup('<path d="M{0} {1}H{2}V{3}H{4}m-6 -4l6 4l-6 4" fill="none" stroke="{5}"/>')
_FRAME = Markup(
    '<svg viewBox="-2 -2 {width} {height}" fill="currentColor" text-anchor="middle" '
    'style="min-width: 760px; max-width: {width}px; display: block">{parts}</svg>'
)


class Block(NamedTuple):
    title: str
    detail: str
    column: int
    row: float
    feeds: tuple[str, ...] = ()
    """The titles of the blocks that take its output."""
    step: str = ""
    ours: bool = False
    """Whether it is Factloupe's addition to the paper. Those are dashed."""


TOKENS, DICTIONARY, FUSION, PATH, ATTENTION, SUM = POST_STEPS = (
    "1 Tokens and patches",
    "2 Dictionary",
    "3 Compare and Aggregate",
    "4 A path",
    "5 Signed attention",
    "6 The sum",
)
TRANSFORMER, CONTRAST = "Transformer attention", "Attention or attribution"
_SHORT_NAMES = {"deberta": "DeBERTa", "siglip": "SigLIP", "resnet": "ResNet-50", "bert": "BERT"}


def khicl_blocks(settings: KhiclSettings, *, mismatch: bool) -> list[Block]:
    text, image = (
        next((short for key, short in _SHORT_NAMES.items() if key in backbone.name.lower()), "A backbone")
        for backbone in (settings.text_backbone, settings.image_backbone)
    )
    ours = "Overall likeness" if mismatch else "Direct terms"
    added = mismatch or "text" not in settings.off
    detail = "SigLIP's cosine" if mismatch else "text, picture and wording"
    return [
        Block("Text", f"{text}'s tokens", 0, 0, ("Bi-LSTM",), TOKENS if mismatch else TRANSFORMER),
        Block("Picture", f"{image}'s patches", 0, 1, ("Convolution",), TOKENS),
        Block("Entities", "of the text and the picture", 0, 2, ("Graph paths",), PATH),
        Block("Bi-LSTM", "Eq. 1", 1, 0, ("Dictionary",), TOKENS),
        Block("Convolution", "Eq. 2", 1, 1, ("Dictionary",), TOKENS),
        Block("Graph paths", "Eq. 10 to 13", 1, 2, ("Signed attention",), PATH),
        Block("Dictionary", "Eq. 3", 2, 0.5, ("Compare", "Aggregate", "Signed attention"), DICTIONARY),
        Block("Compare", "Eq. 5 and 6", 3, 0, ("Sum",), FUSION),
        Block("Aggregate", "Eq. 7", 3, 1, ("Sum",), FUSION),
        Block("Signed attention", "Eq. 14 and 15", 3, 2, ("Sum",), ATTENTION),
        Block("Sum", "Eq. 16", 4, 1, ("Mismatch" if mismatch else "Rumor score",), SUM),
        *([Block(ours, detail, 3, 3, ("Sum",), SUM, ours=True)] if added else []),
        Block("Mismatch" if mismatch else "Rumor score", "a probability", 5, 1, (), SUM),
    ]


EVIDENCE, READING, ATTRIBUTION, GRID = PAIR_STEPS = ("Evidence", "Attention", "Attribution", "Grid")
FACTIFY_BLOCKS = [
    Block("Claim and document", "two texts", 0, 0, ("Search",), EVIDENCE),
    Block("Search", "sentences and their stances", 1, 0, ("Entailment model",), EVIDENCE, ours=True),
    Block("Entailment model", "reads the best together", 2, 0, ("Text sub-label",), READING),
    Block("Text sub-label", "a linear head", 3, 0, ("Rule",), ATTRIBUTION),
    Block("Two pictures", "the claim's, the document's", 0, 1, ("Alignment",), EVIDENCE),
    Block("Alignment", "by keypoints", 1, 1, ("Comparison",), EVIDENCE, ours=True),
    Block("Comparison", "of pixels, or of scenes", 2, 1, ("Picture sub-label",), EVIDENCE),
    Block("Picture sub-label", "a linear head", 3, 1, ("Rule",), GRID),
    Block("Rule", "a grid of three by three", 4, 0.5, ("Label",), GRID),
    Block("Label", "one of five", 5, 0.5, (), GRID),
]


def diagram_svg(blocks: Sequence[Block], step: str) -> Markup:
    """The blocks of the open `step` are filled."""
    by_title = {block.title: block for block in blocks}
    arrows = [_arrow(block, by_title[title]) for block in blocks for title in block.feeds]
    return _FRAME.format(
        width=max(block.column for block in blocks) * ACROSS + WIDTH + 4,
        height=max(block.row for block in blocks) * DOWN + HEIGHT + 4,
        parts=Markup().join([*arrows, *(_box(block, block.step == step) for block in blocks)]),
    )


def _box(block: Block, opened: bool) -> Markup:
    x, y = block.column * ACROSS, block.row * DOWN
    return _BLOCK.format(
        block=block,
        pick=_PICK.format(block.step, f"Block: {block.title}", str(opened).lower()),
        x=x,
        y=y,
        width=WIDTH,
        height=HEIGHT,
        middle=x + WIDTH / 2,
        top=y + 18,
        bottom=y + 34,
        fill=translucent(FOCUS, 0.3 if opened else 0.04),
        stroke=FOCUS if opened else NEUTRAL,
        weight=2.5 if opened else 1,
        dashes="5 3" if block.ours else "none",
    )


def _arrow(source: Block, target: Block) -> Markup:
    end = target.column * ACROSS
    start, y = source.column * ACROSS + WIDTH, source.row * DOWN + HEIGHT / 2
    return _ARROW.format(start, y, end - (ACROSS - WIDTH) / 2, target.row * DOWN + HEIGHT / 2, end, NEUTRAL)
