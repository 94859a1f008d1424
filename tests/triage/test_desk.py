"""The priority at a desk, with the shipped models."""

import io
import json
from dataclasses import replace

import pytest
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from desk.duplicates.groups import group_some
from desk.duplicates.index import index_some
from desk.exports.formats import Format
from desk.exports.report import report
from desk.exports.writing import export
from desk.intake.importing import import_rows
from desk.intake.readers import read_rows
from desk.intake.samples import samples
from desk.learning.lineage import Lineage, save_model
from desk.review.queue import Filters, list_items
from desk.scoring.backlog import score_waiting
from desk.scoring.catalogue import SLOTS, shipped_folder
from desk.scoring.explaining import attribute
from desk.scoring.predicting import predict, predict_one
from desk.storage.erasure import erase_item
from desk.storage.loading import find_item
from desk.workspace import Workspace
from engine.cases import Post, PostExample
from engine.contract import Context
from engine.entities.lettering import read_lettering
from engine.registry import load_model
from explain.post.priority import figure, headline, reason
from tests.desks import add_cases, judge, picture

CLAIM = "A new study shows that a spoon of millet a day protects against the flu virus."
CHAT = "Good morning everyone, I hope you all have a lovely weekend"


def lettered(text):
    image = Image.new("RGB", (900, 200), "white")
    ImageDraw.Draw(image).text((20, 70), text, "black", ImageFont.truetype(findfont("DejaVu Sans"), 30))
    image.save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def test_the_queue_goes_by_priority_and_the_screen_says_why_in_words(workspace):
    add_cases(workspace, chat=Post(CHAT), claim=Post(f"{CHAT}. {CLAIM}"))
    score_waiting(workspace)
    first, last = (item.analysis for item in list_items(workspace, Filters()))
    assert [f"{CHAT}. {CLAIM}"[each.start : each.end] for each in first.claims] == [CLAIM]
    assert (headline(first), headline(last)) == ("This needs checking", "No claim to check was found")
    assert "makes a claim worth checking" in reason(first)
    assert sum(term.value for term in first.priority_split.terms) == pytest.approx(first.priority_split.logit)
    assert {"priority", "claims", "rumor_probability"} <= first.line().keys()


def test_a_claim_in_any_picture_is_found(workspace):
    meme = lettered("Garlic water cures the virus in 24 hours, doctors say")
    alone, second = predict(workspace, [Post("", meme), Post(CHAT, picture(1), more_images=(meme,))])
    assert [(each.suggestion, each.claims[0].picture) for each in (alone, second)] == [
        ("rumor", 0),
        ("rumor", 1),
    ]


@pytest.mark.parametrize(
    ("unread", "why"), [({"missing_images": 1}, "not downloaded"), ({"more_images": (b"cut",)}, "damaged")]
)
def test_a_post_with_a_picture_unread_is_never_cleared(workspace, unread, why):
    prediction = predict_one(workspace, replace(Post(CHAT), **unread))
    assert (prediction.suggestion, why in prediction.unsure_because) == ("unsure", True)


def test_a_picture_that_did_not_come_is_remembered_through_import_and_export(workspace, tmp_path):
    rows = [
        {"id": "url", "text": CHAT, "image": "https://example.org/a.jpg"},
        {"id": "file", "text": CHAT, "image": "a.png"},
    ]
    (table := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def missing(desk, file):
        with read_rows(file) as read:
            import_rows(desk, read, "b", lambda remark: None)
        return [find_item(desk, id).case.missing_images for id in ("url", "file")]

    assert missing(workspace, table) == [1, 1]
    with (tmp_path / "export.jsonl").open("wb") as exported:
        export(workspace, Format.JSONL, exported)
    assert missing(Workspace(tmp_path / "other"), tmp_path / "export.jsonl") == [1, 1]
    (tmp_path / "a.png").write_bytes(picture(1))
    assert missing(workspace, table) == [1, 0]


def test_the_rumor_score_of_a_language_that_khicl_cannot_judge_is_shown_nowhere(workspace):
    post = replace(samples()["spanish"].case, image=None)
    prediction = predict_one(workspace, post)
    assert (prediction.suggestion, prediction.language, prediction.scores["rumor_probability"]) == (
        "rumor",
        "es",
        None,
    )
    assert "rumor" not in [term.name for term in prediction.priority_split.terms]
    assert figure(prediction).startswith("priority")
    assert "rumor score" not in report(workspace, post, prediction)
    assert attribute(workspace, post, prediction).priority_words.words


def test_near_copies_move_a_post_up_until_it_is_judged_and_erasing_them_moves_it_back(workspace):
    add_cases(workspace, first=Post(CLAIM), judged=Post(f"RT @a: {CLAIM}"), other=Post(CHAT))
    score_waiting(workspace)
    before, judged = find_item(workspace, "first").analysis, judge(workspace, "judged").analysis
    add_cases(workspace, late=Post(f"{CLAIM} https://example.org/b"))
    while index_some(workspace) or group_some(workspace):
        pass
    after = find_item(workspace, "first").analysis
    assert (before.copies, after.copies, find_item(workspace, "other").analysis.copies) == (1, 2, 0)
    assert after.priority > before.priority
    assert [item.id for item in list_items(workspace, Filters(risk=(after.priority, 1)))] == ["first"]
    assert find_item(workspace, "judged").analysis == judged
    erase_item(workspace, "late")
    assert find_item(workspace, "first").analysis == before


def test_verdicts_adapt_the_priority_even_where_khicl_can_learn_nothing(workspace):
    towns = ["Lugo", "Soria", "Cuenca", "Teruel", "Zamora", "Huesca", "Toledo", "Burgos", "Segovia", "Cádiz"]
    wordings = {
        "non-rumor": "El equipo de {} ganó el partido por dos goles",
        "rumor": "Qué raro sabe hoy el agua de {}",
    }
    examples = [
        PostExample(Post(wording.format(town)), label, f"{label} {town}")
        for label, wording in wordings.items()
        for town in towns
    ]
    shipped = load_model(shipped_folder(SLOTS["en"]))
    version = shipped.version
    save_model(shipped.fit(examples, Context()), workspace.models / "own", "posts", Lineage())
    unseen = [Post(wording.format("Valencia")) for wording in wordings.values()]
    (match, water), (own_match, own_water) = predict(workspace, unseen), predict(workspace, unseen, "own")
    assert own_water.priority - own_match.priority > water.priority - match.priority + 0.2
    assert own_match.rumor_probability == pytest.approx(match.rumor_probability)
    assert (shipped.version, own_match.model[:4]) == (version, "own@")


def test_lettering_in_a_script_that_cannot_be_read_is_told_from_a_plain_photo():
    cyrillic, cup = read_lettering([lettered("Чеснок лечит вирус за сутки"), samples()["seeds"].case.image])
    assert (cyrillic, cup) == (((), True), ((), False))
