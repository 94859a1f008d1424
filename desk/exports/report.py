"""An item's report: what people have found and, as an appendix, the model's reasons."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date

from PIL import Image

from desk.exports.claim_review import post_link
from desk.records import Item, Source, Verdict
from desk.review.sources import pairs_of, picture_of
from desk.scoring.explaining import attribute
from desk.states import Status
from desk.storage.loading import find_item
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from engine.attribution.records import PostAttribution
from engine.cases import Case, Pair
from engine.errors import ModelError, PictureError
from engine.factify.records import PairAnalysis
from engine.pictures import open_picture, resized_within
from engine.predictions import Prediction
from engine.records import Picture
from explain.findings import label_name
from explain.report import Cited, Finding, Section, pair_sections, post_sections, render

PICTURE_SIDE = 1280

_LABELS = {"rumor": "it needed checking", "non-rumor": "there was nothing to check"}


def report(
    workspace: Workspace, case: Case, analysis: Prediction | None = None, item: Item | None = None
) -> str:
    """`item` is the case as it is stored, if it is. Only with an `analysis` is there an appendix."""
    appendix = _appendix(workspace, case, analysis) if analysis else []
    model = f" The appendix is by the model {analysis.model}." if analysis else ""
    return render(_finding(workspace, case, item), appendix, f"Made with Factloupe on {date.today()}.{model}")


def _finding(workspace: Workspace, case: Case, item: Item | None) -> Finding:
    pictures, organisation = list(_pictures(case)), read_settings(workspace).organisation
    if item is None:
        return Finding(case.text, _standing(item), pictures=pictures, organisation=organisation)
    verdict = None if item.status == Status.DISPUTED else item.settled
    deciding = item.deciding if verdict else []
    return Finding(
        item.claim,
        _standing(item),
        claimant=item.claimant,
        rating=verdict.rating if verdict else None,
        label=_label(verdict) if verdict else "",
        explanation=verdict.explanation if verdict else "",
        sources=list(_sources(workspace, item, verdict)),
        pictures=pictures,
        original=item.text if item.text != item.claim else "",
        link=post_link(item),
        article_url=next((each.article_url for each in reversed(deciding) if each.article_url), None),
        organisation=organisation,
    )


def _standing(item: Item | None) -> str:
    if item is None or not item.deciding:
        return "Nobody has given a verdict."
    if item.status == Status.DISPUTED:
        said = "; ".join(sorted({each.rating or each.in_words for each in item.deciding}))
        return f"The reviewers disagree ({said}), and nothing is settled."
    day, count = f"{item.deciding[-1].at.astimezone(UTC):%Y-%m-%d}", len(item.deciding)
    if item.status == Status.SECOND:
        return f"Provisional: on {day} it had {count} of the {item.opinions_wanted} opinions wanted."
    if item.adjudication:
        return f"Adjudicated on {day}."
    how = (
        " in bulk"
        if not item.considered
        else " as a copy of another item" * bool(item.deciding[-1].copied_from)
    )
    return f"Agreed by {count} reviewers on {day}." if count > 1 else f"Judged{how} on {day}."


def _label(verdict: Verdict) -> str:
    meaning = f", meaning that {_LABELS[verdict.label]}" if verdict.label else ""
    return f"Label: {verdict.in_words}{meaning}."


def _sources(workspace: Workspace, item: Item, verdict: Verdict | None) -> Iterator[Cited]:
    if isinstance(item.case, Pair) and (document := item.case.document).strip():
        quotes = [document[span.start : span.end] for span in verdict.evidence] if verdict else []
        opening = document[:300] + "…" * (len(document) > 300)
        yield Cited(
            "The document",
            remark="" if quotes else f"No evidence was marked. It reads: {opening}",
            quotes=quotes,
        )
    yield from (_cited(workspace, source) for source in item.kept_sources)
    known = {source.url for source in item.kept_sources}
    for pair in pairs_of(workspace, item.id):
        stance = pair.settled.text_label if pair.settled and pair.status == Status.DONE else None
        known.add(origin := pair.columns.get("source", "A pasted text"))
        yield Cited(origin, remark=_stance(stance))
    links = (link for each in item.deciding for link in each.sources) if verdict else ()
    yield from (Cited("", link) for link in dict.fromkeys(links) if link not in known)


def _cited(workspace: Workspace, source: Source) -> Cited:
    title, url = source.title, source.url
    if source.cites and (other := find_item(workspace, source.cites)):
        finding = other.settled if other.status == Status.DONE else None
        rated = f", rated {finding.rating}" if finding and finding.rating else ""
        title, url = (
            f"Our check of “{(other.claim if finding else other.text)[:200]}”{rated}",
            finding.article_url if finding else None,
        )
    elif source.cites:
        title = "An earlier check of ours, which the desk no longer holds"
    picture = picture_of(source)
    remark = " ".join(filter(None, [_stance(source.stance), source.remarks if source.quotes else ""]))
    return Cited(
        title or ("" if url else "A pasted text"),
        url,
        remark,
        source.quoted,
        _opened(picture) if picture else None,
    )


def _stance(label: str | None) -> str:
    return f"By this source, the claim is {label_name('text_label', label)}." if label else ""


def _pictures(case: Case) -> Iterator[tuple[str, Image.Image]]:
    captions = {
        "image": "The post's picture",
        "claim_image": "The claim's picture",
        "document_image": "The document's picture",
    }
    named = [(captions[name], picture) for name, picture in case.pictures.items()]
    for caption, picture in (*named, *(("A further picture of the post", each) for each in case.more_images)):
        if picture and (image := _opened(picture)):
            yield caption, image


def _opened(picture: Picture) -> Image.Image | None:
    with suppress(PictureError):
        image = resized_within(open_picture(picture), PICTURE_SIDE)
        return image
    return None


def _appendix(workspace: Workspace, case: Case, prediction: Prediction) -> list[Section]:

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
