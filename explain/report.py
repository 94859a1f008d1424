"""One item's finding, and the model's reasons if wanted, as an HTML file that needs nothing else to open."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, field

import jinja2
from markupsafe import Markup
from PIL import Image

from engine.attribution.records import PostAttribution
from engine.cases import Pair, Post
from engine.factify.records import PairAnalysis
from engine.khicl.records import PostAnalysis
from engine.pictures import open_picture
from engine.predictions import PostPrediction
from explain.marking import marked_html, weight_marks
from explain.network import network_html
from explain.overlay import overlaid
from explain.pair.pictures import claim_regions
from explain.pair.quotes import evidence_marks
from explain.pair.wording import details, summary
from explain.palette import signed
from explain.post import figures, mismatch, priority, wording

_templates = jinja2.Environment(loader=jinja2.PackageLoader("explain", "."), autoescape=True)


@dataclass(frozen=True)
class Section:
    title: str
    sentences: Sequence[str] = ()
    markup: Markup = field(default_factory=Markup)
    pictures: Sequence[Image.Image] = ()
    bars: Sequence[tuple[str, float]] = ()


@dataclass(frozen=True)
class Cited:
    """One numbered source."""

    title: str
    url: str | None = None
    remark: str = ""
    quotes: Sequence[str] = ()
    picture: Image.Image | None = None


@dataclass(frozen=True)
class Finding:
    """What people have found. It holds no private note and no reviewer's name."""

    claim: str
    standing: str
    """How far the desk has come with it."""
    claimant: str = ""
    rating: str | None = None
    label: str = ""
    explanation: str = ""
    sources: Sequence[Cited] = ()
    pictures: Sequence[tuple[str, Image.Image]] = ()
    """Each with its caption."""
    original: str = ""
    """The text as it came, if the claim was reworded."""
    link: str | None = None
    article_url: str | None = None
    organisation: str | None = None


def render(finding: Finding, appendix: Sequence[Section], footer: str) -> str:
    return _templates.get_template("report.html").render(
        finding=finding, sections=appendix, footer=footer, inline=_inline, signed=signed
    )


def post_sections(
    post: Post, prediction: PostPrediction, attribution: PostAttribution | None
) -> list[Section]:
    images = [open_picture(post.image)] if post.image else []
    claims = prediction.claims if isinstance(prediction, PostAnalysis) else ()
    said = ", ".join(filter(None, [priority.headline(prediction), priority.figure(prediction)]))
    sections = [
        Section(
            "The post",
            [*(["Its claims are marked."] if claims else []), *prediction.notes],
            marked_html(post.text, priority.claim_marks(claims)),
            [overlaid(image, priority.claim_regions(claims)) for image in images],
        ),
        Section("What the model suggests", [f"{said}. {priority.reason(prediction)}", priority.MEANING]),
    ]
    if isinstance(prediction, PostAnalysis) and (split := prediction.priority_split):
        total = f"Above zero is toward checking. The terms add up to the logit, {split.logit:+.2f}."
        sections.append(Section("What makes the priority", [total], bars=priority.split_rows(split)))
    if isinstance(prediction, PostAnalysis):
        sections += _mismatch_sections(prediction)
    if attribution and (moved := attribution.priority_words):
        text = marked_html(post.text, weight_marks(moved.words))
        lettering = marked_html(moved.lettering, weight_marks(moved.lettering_words))
        sections.append(Section("Words that moved the priority", [priority.LEGEND], text + lettering))
    if prediction.unjudged_because:
        return sections
    if attribution:
        sections.append(
            Section(
                "Words and regions that moved the rumor score",
                [wording.LEGEND, wording.inexact(attribution.completeness) or ""],
                marked_html(post.text, weight_marks(attribution.words)),
                [overlaid(image, weights=attribution.regions) for image in images],
            )
        )
    return sections + (_khicl_sections(prediction) if isinstance(prediction, PostAnalysis) else [])


def _mismatch_sections(analysis: PostAnalysis) -> list[Section]:
    title, said = "Does the picture fit the text?", mismatch.sentence(analysis)
    if (split := analysis.mismatch_split) is None:
        return [Section(title, [said])] if said else []
    total = f"Above zero is toward a mismatch. The terms add up to the logit, {split.logit:+.2f}."
    bars = [(name, value) for name, value, _ in figures.split_rows(split, most_pairs=6)]
    return [Section(title, [said, mismatch.MEANING, total, mismatch.TERMS], bars=bars)]


def _khicl_sections(analysis: PostAnalysis) -> list[Section]:
    total = f"Above zero is toward rumor. The terms add up to the logit, {analysis.logit:+.2f}."
    bars = [(name, value) for name, value, _ in figures.split_rows(analysis, most_pairs=6)]
    sections = [
        Section(
            "What moved the rumor score",
            [wording.MEANING, wording.why(analysis), total, wording.TERMS],
            bars=bars,
        )
    ]
    fit = analysis.mismatch_split
    split, score = (fit, "mismatch") if fit and fit.pairs else (analysis, "rumor score")
    if pairs := [split.pairs[at] for at in figures.paths_to_draw(split, 6)]:
        values, doubtful = (
            [pair.contribution.value for pair in pairs],
            figures.doubtful_nodes(analysis.entities),
        )
        drawn = network_html([pair.path for pair in pairs], values, doubtful)
        legend = f"Orange pairs raise the {score}, and blue ones lower it."
        sections.append(Section("Paths in the knowledge graph", [legend], Markup(drawn)))
    return sections


def pair_sections(pair: Pair, analysis: PairAnalysis) -> list[Section]:
    claimed = (
        [overlaid(open_picture(pair.claim_image), claim_regions(analysis.pictures))]
        if pair.claim_image
        else []
    )
    documented = [overlaid(open_picture(pair.document_image))] if pair.document_image else []
    evidence = evidence_marks(analysis.evidence)
    return [
        Section("The claim", markup=marked_html(pair.claim), pictures=claimed),
        Section("What the model suggests", summary(analysis) + details(pair, analysis)),
        Section(
            "The evidence, best first",
            [f"{mark.tag.capitalize()}: “{pair.document[mark.start : mark.end]}”" for mark in evidence],
        ),
        Section("The document", markup=marked_html(pair.document, evidence), pictures=documented),
    ]


def _inline(image: Image.Image) -> str:
    image.save(content := io.BytesIO(), "JPEG", quality=88)
    return f"data:image/jpeg;base64,{base64.b64encode(content.getvalue()).decode()}"
