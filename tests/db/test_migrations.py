"""From the released tables to today's, on both databases."""

import json

import pytest
from alembic import command, config
from sqlalchemy import create_engine, inspect, make_url, text

from desk.review.history import HistoryQuery, find_verdicts
from desk.review.queue import Filters, list_items, next_item
from desk.review.undoing import undo
from desk.storage import store
from desk.storage.loading import find_item
from tests.desks import add_posts, assert_counters_are_right

SURELY_REFUTED = {
    "label": "refuted",
    "probabilities": {"entailed": 0.02, "not_entailed": 0.03, "refuted": 0.95},
}


@pytest.fixture
def released(workspace):
    """Three pairs as 0.1.0 stored them: one judged, one that could not be, and one since erased."""
    workspace.root.mkdir()
    where = store.location(workspace)
    url = (
        make_url(where).set(drivername="postgresql+psycopg")
        if isinstance(where, str)
        else f"sqlite:///{where}"
    )
    engine = create_engine(url)
    with engine.begin() as connection:
        options = config.Config(attributes={"connection": connection})
        options.set_main_option("script_location", "db:migrations")
        command.upgrade(options, "0001")
        connection.execute(text("INSERT INTO batches (name) VALUES ('b')"))
        connection.execute(text("INSERT INTO tallies VALUES ('b', 'pair', 'open', 'scored', 2)"))
        for id in ("judged", "foreign", "erased"):
            connection.execute(
                text(
                    "INSERT INTO items (id, batch, kind, added_at, risk, doubt, scoring, extra, text,"
                    " document) VALUES (:id, 'b', 'pair', '2026-01-01 00:00:00', 0.95, 0.075, 'scored',"
                    " '{}', '', '')"
                ),
                {"id": id},
            )
        connection.execute(text("DELETE FROM items WHERE id = 'erased'"))
        for key, doubt in ((1, None), (2, "Not English.")):
            analysis = {
                "kind": "pair",
                "model": "m",
                "label": "Refute",
                "text": SURELY_REFUTED,
                "image": None,
            }
            connection.execute(
                text("INSERT INTO analyses (item, at, analysis) VALUES (:key, '2026-01-01 00:00:00', :json)"),
                {"key": key, "json": json.dumps(analysis | {"doubt": doubt})},
            )
        connection.execute(text("INSERT INTO holds VALUES (2, 'Ben', '2026-01-01 00:00:00')"))
        connection.execute(
            text(
                "INSERT INTO verdicts (item, token, at, reviewer, text_label, sources, note, blind,"
                " adjudicated) VALUES (1, 't', '2026-01-01 00:00:00', 'Ada', 'refuted', '[]', 'See the café',"
                " false, false)"
            )
        )
        connection.execute(text("INSERT INTO reviewers VALUES ('Ada', 1)"))
        indexes = {
            each["name"]: each.get("column_sorting") for each in inspect(connection).get_indexes("items")
        }
    engine.dispose()
    indexes.pop("ix_items_words", None)  # Another table has taken over the search.
    return indexes


def test_a_pair_that_could_not_be_judged_is_sorted_as_doubtful(workspace, released):
    assert [item.id for item in list_items(workspace, Filters(order="doubt"))] == ["foreign", "judged"]
    assert [item.id for item in list_items(workspace, Filters(risk=(0.5, 1)))] == ["judged"]
    analysis = find_item(workspace, "foreign").analysis
    assert (analysis.risk, analysis.uncertainty, analysis.suggestion) == (0, 1, "unsure")


def test_keys_indexes_and_foreign_keys_outlast_the_migration(workspace, released):
    add_posts(workspace, 1)
    assert find_item(workspace, "p0").key == 4
    undo(workspace, "Ada", "t")
    assert_counters_are_right(workspace)
    with store.writing(workspace) as connection:
        found = inspect(connection).get_indexes("items")
        assert released.items() <= {each["name"]: each.get("column_sorting") for each in found}.items()
        connection.execute(text("DELETE FROM items WHERE id = 'judged'"))
        assert connection.scalar(text("SELECT count(*) FROM analyses")) == 1


def test_an_earlier_note_is_private_and_searchable_and_an_item_stays_in_hand(workspace, released):
    ((_, verdict),) = find_verdicts(workspace, HistoryQuery(search="cafe"), "Ben", 10)
    assert (verdict.note, verdict.explanation) == ("See the café", "")
    assert next_item(workspace, "Ben", Filters()).id == "foreign"
