import csv
import io
import json
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from desk.exports import writing
from desk.exports.formats import Format
from desk.intake.own import OWN_FIELDS
from desk.records import Correction, History, Scored, Source, Verdict, Wording, now
from desk.review.sources import packed_picture
from desk.rows import Row
from desk.storage import store
from desk.storage.adding import add_rows
from desk.storage.loading import every_item, find_item
from desk.storage.settings import Settings, set_review, write_settings
from desk.workspace import Workspace
from engine.cases import Pair, Post
from engine.entities.records import Entity
from engine.errors import FactloupeError
from engine.factify.records import PairAnalysis
from engine.khicl.records import PostAnalysis
from engine.predictions import Judgement
from engine.records import Span
from tests.intake.files import picture, read, take_in, write

SUFFIXES = {"jsonl": "jsonl", "csv": "csv", "xlsx": "xlsx", "bundle": "zip", "label-studio": "json"}
SHARK = Entity(label="shark", source="text", start=0, end=5)


@pytest.fixture
def desk(workspace):
    def history(*verdicts, analysis=None, **more):
        return History(
            verdicts=verdicts, analyses=[Scored(at=now(), analysis=analysis)] if analysis else [], **more
        )

    post = PostAnalysis(
        model="m1", graph="g", rumor_probability=0.8, suggestion="rumor", logit=1.4, blocks=()
    )
    refuted = Judgement(label="refuted", probabilities={"refuted": 0.7})
    pair = PairAnalysis(model="m2", label="Refute", text=refuted, image=None)
    agreed = history(
        Verdict(reviewer="Ann", label="non-rumor", withdrawn_at=now()),
        Verdict(reviewer="Ann", label="rumor", blind=True, rating="true", article_url="https://desk.test/1"),
        Verdict(
            reviewer="Bo",
            label="rumor",
            note="=SUM(A1)",
            rating="true",
            explanation="It is </script><!-- real",
        ),
        analysis=post,
        corrections=[Correction(at=now(), reviewer="Ann", entities=[SHARK])],
        wordings=[Wording(reviewer="Ann", claim="A shark swam", claimant="A blog")],
        sources=[
            Source(reviewer="Bo", text="Wrong one", url="https://removed.test/", removed=True),
            Source(
                reviewer="Ann",
                url="https://s.test/1",
                text="🔥 Seen. More.",
                quotes=[Span(start=2, end=7)],
                stance="entailed",
                picture=packed_picture(picture()),
            ),
        ],
    )
    disputed = history(Verdict(reviewer="Ann", label="rumor"), Verdict(reviewer="Bo", label="non-rumor"))
    judged = history(
        Verdict(
            reviewer="Ann",
            text_label="refuted",
            rating="false",
            copied_from="x",
            evidence=[Span(start=10, end=18)],
        ),
        analysis=pair,
    )
    columns = {"split": "train", "status": "viral", "body": "-1", "url": "https://f.test/1"}
    rows = [
        Row(
            1,
            "1294030472427835393",
            Post("Shark 🔥", picture(), more_images=(picture("blue"),), missing_images=1),
            columns=columns,
            history=agreed,
        ),
        Row(2, "disputed", Post("@home"), label="rumor", history=disputed),
        Row(3, "pair", Pair("+1", "A 🔥 line\r\n" * 9000, None, picture("green")), history=judged),
        Row(4, "scored", Post("=1+1"), history=history(analysis=post, assignee="Bo")),
        Row(5, "given", Post("From a file"), label="non-rumor"),
        Row(
            6,
            "unrated",
            Post("A rumor"),
            history=history(Verdict(reviewer="Ann", label="rumor", bulk=True, counts_from=now())),
        ),
    ]
    add_rows(workspace, rows, "week 1")
    return workspace


def exported(workspace, format):
    writing.export(workspace, Format(format), out := io.BytesIO())
    return out.getvalue()


def contents(workspace, analyses=True):
    """Without what depends on where the workspace lies."""
    items = (item if analyses else replace(item, analyses=()) for item in every_item(workspace))
    return [repr(item).replace(str(workspace.root), "") for item in items]


def moved(source, folder, format):
    path = folder / f"export.{SUFFIXES[format]}"
    writing.export_to(source, Format(format), path)
    target = Workspace(folder / "other")
    _, remarks = take_in(target, path)
    assert not remarks
    return path, target


@pytest.mark.parametrize("format", SUFFIXES)
def test_an_export_imports_elsewhere_with_nothing_lost_and_here_with_nothing_added(desk, tmp_path, format):
    set_review(desk, "week 1", opinions=2, blind=True)
    path, other = moved(desk, tmp_path, format)
    analyses = format in ("jsonl", "bundle")
    assert contents(other, analyses) == contents(desk, analyses)
    again, remarks = take_in(desk, path)
    assert (again.new, again.verdicts, remarks) == (0, 0, [])


TEXT = st.text(
    st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from("'=\"\r\n,; _x"), min_size=1
)
NAME = (
    st.sampled_from([*sorted(OWN_FIELDS), "column.a.", "Text", "=x", "data", "a [continued 1]", "a (2)"])
    | TEXT
)


@pytest.mark.parametrize("format", SUFFIXES)
@settings(max_examples=12)
@given(
    rows=st.lists(st.tuples(TEXT, TEXT, st.dictionaries(NAME, TEXT, max_size=3), st.booleans()), min_size=1)
)
@example(rows=[("1", "a", {"author_id": "7", "attachments": "b"}, False)])
@example(rows=[(" 1", "<r>a & b</r>", {"a": "_x000D_ _x005F_", " b ": " ", "": "c"}, False)])
def test_any_text_survives_export_and_import(tmp_path_factory, format, rows):
    folder = tmp_path_factory.mktemp("trip")
    source = Workspace(folder / "source")
    cases = [
        Row(1, id, Pair(text, text) if pair else Post(text), columns=more) for id, text, more, pair in rows
    ]
    add_rows(source, cases, "batch")
    _, other = moved(source, folder, format)
    here, there = ([(i.id, i.case, i.columns) for i in every_item(each)] for each in (source, other))
    store.close_all()
    assert there == here


def test_the_label_is_the_settled_verdict_and_never_the_models(desk):
    lines = [json.loads(line) for line in exported(desk, "jsonl").splitlines()]
    assert [(line["label"], line["label_source"]) for line in lines] == [
        *[("rumor", "verdict"), (None, None), ("Refute", "verdict")],
        *[(None, None), ("non-rumor", "file"), ("rumor", "verdict")],
    ]
    assert [verdict["blind"] for verdict in lines[0]["verdicts"]] == [True, False]
    assert lines[2]["bulk"]


def test_an_export_without_its_pictures_trains_with_them_at_its_own_desk(desk, tmp_path):
    path = write(tmp_path, "export.jsonl", exported(desk, "jsonl"))
    assert not take_in(desk, path)[1]
    first, _, pair, *_ = read(path)
    assert (first.label, first.case.entities, first.columns["split"]) == ("rumor", (SHARK,), "train")
    assert (pair.text_label, pair.image_label) == ("refuted", None)


def test_a_label_edited_in_an_export_is_not_passed_over_in_silence(desk, tmp_path):
    line = json.loads(exported(desk, "jsonl").splitlines()[3]) | {"label": "rumor"}
    _, (remark,) = take_in(desk, write(tmp_path, "edited.jsonl", [line]))
    assert "edited" in remark.text


def test_only_an_admin_imports_verdicts(desk, tmp_path):
    path = write(tmp_path, "export.jsonl", exported(desk, "jsonl"))
    imported, _ = take_in(Workspace(tmp_path / "other"), path, with_history=False)
    assert (imported.new, imported.verdicts, imported.rejected) == (1, 0, 5)


def test_no_cell_is_a_formula(desk):
    cells = [
        cell for row in csv.reader(io.StringIO(exported(desk, "csv").decode("utf-8-sig"))) for cell in row
    ]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    sheet = openpyxl.load_workbook(io.BytesIO(exported(desk, "xlsx"))).active
    kinds = {cell.value: cell.data_type for row in sheet for cell in row}
    assert kinds["=1+1"] == kinds["=SUM(A1)"] == kinds["1294030472427835393"] == "s"


def test_label_studio_tasks_fit_their_config(desk):
    config = ElementTree.fromstring(exported(desk, "label-studio-config"))
    variables = {tag.get("value")[1:] for tag in config.iter() if tag.get("value", "").startswith("$")}
    allowed = {(q.get("name"), q.get("toName"), c.get("value")) for q in config.iter("Choices") for c in q}
    tasks = json.loads(exported(desk, "label-studio"))
    results = [
        r
        for task in tasks
        for each in task["annotations"] + task["predictions"]
        for r in each["result"]
        if r["type"] == "choices"
    ]
    assert all(variables <= task["data"].keys() for task in tasks)
    assert len(results) == 9
    assert {(each["from_name"], each["to_name"], *each["value"]["choices"]) for each in results} <= allowed


def test_a_prediction_accepted_in_label_studio_comes_back_as_a_verdict(desk, tmp_path):
    tasks = json.loads(exported(desk, "label-studio"))
    tasks[3]["annotations"] = [
        {"id": 9, "completed_by": {"email": "cy@desk.test"}} | tasks[3]["predictions"][0]
    ]
    assert take_in(desk, write(tmp_path, "back.json", json.dumps(tasks)))[0].verdicts == 1
    assert find_item(desk, "scored").settled.reviewer == "cy@desk.test"


def test_claim_review_holds_only_peoples_ratings_and_invents_no_url(desk):
    published, draft = json.loads(exported(desk, "claimreview"))
    assert (published["reviewRating"]["alternateName"], published["url"]) == ("true", "https://desk.test/1")
    assert published["itemReviewed"]["appearance"]["url"] == "https://f.test/1"
    assert (draft["claimReviewed"], draft["creativeWorkStatus"], "url" in draft) == ("+1", "Draft", False)


def test_claim_review_names_the_desk_and_the_claimant_and_can_be_pasted_into_a_page(desk):
    write_settings(desk, Settings(organisation="Harbour Check"))
    content = exported(desk, "claimreview")
    review, _ = json.loads(content)
    assert (review["claimReviewed"], review["itemReviewed"]["author"]["name"]) == ("A shark swam", "A blog")
    assert review["author"] == {"@type": "Organization", "name": "Harbour Check"}
    assert review["reviewRating"]["ratingExplanation"] == "It is </script><!-- real"
    assert review["citation"] == ["https://s.test/1"]
    assert not any(each in content for each in (b"<", b"Ann", b'"Bo"', b"SUM"))


def test_evidence_is_a_label_in_every_format_and_a_change_to_it_in_label_studio_comes_back(desk, tmp_path):
    marked = [{"start": 10, "end": 18, "text": "A 🔥 line"}]
    assert json.loads(exported(desk, "jsonl").splitlines()[2])["evidence"] == marked
    writing.export_to(desk, Format.DATASET, tmp_path / "set")
    assert pq.read_table(tmp_path / "set/pairs.parquet")["evidence"].to_pylist() == [marked]
    tasks = json.loads(exported(desk, "label-studio"))
    region = tasks[2]["annotations"][0]["result"][-1]
    assert (region["to_name"], region["value"]) == ("document", marked[0] | {"labels": ["evidence"]})
    region["value"] |= {"start": 0, "end": 8}
    assert take_in(desk, write(tmp_path, "back.json", json.dumps(tasks)))[0].verdicts == 1
    assert find_item(desk, "pair").verdicts[-1].evidence == (Span(start=0, end=8),)


def test_in_an_export_of_the_first_release_a_later_fields_name_is_a_users_column(workspace, tmp_path):
    columns = {"claimant": "A blog", "evidence": "a photo", "item_sources": "two", "priority": "high"}
    line = {"id": "a", "kind": "post", "text": "A shark", **columns, "verdicts": [], "factloupe_export": 1}
    take_in(workspace, write(tmp_path, "old.jsonl", [line]))
    assert find_item(workspace, "a").columns == columns


def test_the_factify_answer_has_the_models_label(desk):
    assert exported(desk, "factify").split() == [b"Id,Category", b"pair,Refute"]


def test_the_data_set_holds_settled_labels_with_pictures_and_a_card(desk, tmp_path):
    writing.export_to(desk, Format.DATASET, tmp_path / "set")
    posts = pq.read_table(tmp_path / "set/posts.parquet").to_pylist()
    assert [(post["id"], post["label"]) for post in posts] == [
        ("1294030472427835393", "rumor"),
        ("unrated", "rumor"),
    ]
    assert posts[0]["image"]["bytes"] == picture()
    card = (tmp_path / "set/README.md").read_text()
    assert "| post | rumor | 2 |" in card
    assert "Verdicts: 4, of which blind: 1." in card
    assert "| label | 2 | 0.00 | 25% |" in card
    assert "Ann" not in card + str(posts)


def test_a_missing_picture_file_is_reported_and_the_rest_is_exported(desk):
    find_item(desk, "pair").case.document_image.unlink()
    (note,) = writing.export(desk, Format.BUNDLE, out := io.BytesIO())
    assert "missing" in note
    assert len(zipfile.ZipFile(out).namelist()) == 3


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt, KeyboardInterrupt), (OSError(28, "No space left"), FactloupeError)],
)
def test_an_export_that_fails_leaves_the_earlier_file_whole(desk, tmp_path, monkeypatch, fault, raised):
    def failing(*_):
        yield find_item(desk, "given")
        raise fault

    path = write(tmp_path, "out/export.jsonl", "earlier")
    monkeypatch.setattr(writing, "every_item", failing)
    with pytest.raises(raised):
        writing.export_to(desk, Format.JSONL, path)
    assert [each.read_text() for each in path.parent.iterdir()] == ["earlier"]


def test_a_text_that_could_not_be_judged_is_exported_with_no_label_suggested(workspace):
    refuted = Judgement(label="refuted", probabilities={"refuted": 0.7})
    analysis = PairAnalysis(model="m", label="Refute", text=refuted, image=None, doubt="Not English.")
    history = History(analyses=[Scored(at=now(), analysis=analysis)])
    add_rows(workspace, [Row(1, "a", Pair("Die Brücke", "Der Fluss"), history=history)], "batch")
    writing.export(workspace, Format.LABEL_STUDIO, out := io.BytesIO())
    (task,) = json.loads(out.getvalue())
    assert (task["data"]["suggestion"], task["predictions"]) == ("unsure", [])
