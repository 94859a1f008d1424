"""Adding to the library and removing from it, on both databases. No model runs here."""

import shutil
import subprocess
import sys
import uuid

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from db import library
from db.states import EntryKind
from desk.library import entries, words
from desk.library.entries import EntriesAdded, add_entries, is_empty, remove_source, sources
from desk.library.indexing import pending
from desk.storage import store
from engine.errors import FactloupeError
from engine.retrieval.records import Document, FactCheck
from engine.retrieval.terms import terms_of
from tests.db.conftest import postgres_url, sqlite, workspace  # noqa: F401
from tests.servers import ROOT

QUAY = FactCheck(
    id="1", publisher="Harbour Checks", claim="The quay will close", url="https://h.example/1", rating="False"
)


def stored(workspace, kind=EntryKind.CHECK):
    with store.reading(workspace) as connection:
        return library.texts_with(connection, library.text_stamps(connection, kind))


def found(workspace, text, kind=EntryKind.CHECK):
    stamps = words.word_index(workspace, kind).search(terms_of(text), 10)
    texts = {row["stamp"]: row["text"] for row in stored(workspace, kind)}
    return [texts[stamp] for stamp in stamps]


def counts(workspace):
    return {source.name: (source.checks, source.documents) for source in sources(workspace)}


def changed(entry, **fields):
    return entry.model_copy(update=fields)


def test_asking_about_no_workspace_creates_none(sqlite):
    assert (sources(sqlite), is_empty(sqlite), pending(sqlite)) == ([], True, 0)
    with pytest.raises(FactloupeError, match="no source named feed"):
        remove_source(sqlite, "feed")
    assert add_entries(sqlite, "feed", "", [FactCheck(claim="  ")]) == EntriesAdded()
    assert not sqlite.root.exists()


def test_the_server_can_import_the_library_without_torch():
    modules = "desk.library.entries, desk.library.indexing, desk.library.search, engine.retrieval.evidence"
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; sys.exit('torch' in sys.modules)"],
        cwd=ROOT,
        check=True,
    )


def test_adding_again_updates_and_doubles_nothing(workspace):
    assert add_entries(workspace, "feed", "https://h.example/feed", [QUAY, QUAY]) == EntriesAdded(1, 0, 1)
    (before,) = stored(workspace)
    assert add_entries(workspace, "feed", "", [changed(QUAY, rating="True")]) == EntriesAdded(0, 1, 0)
    assert stored(workspace) == [dict(before) | {"rating": "True"}]  # The same stamp, so it keeps its vector.
    add_entries(workspace, "feed", "", [changed(QUAY, claim="The pier will close")])
    assert (found(workspace, "quay"), found(workspace, "piers")) == ([], ["The pier will close"])
    assert (counts(workspace), pending(workspace)) == ({"feed": (1, 0)}, 1)


@pytest.mark.parametrize("order", [1, -1])
def test_a_check_without_its_id_is_known_by_link_and_claim(workspace, order):
    for source, check in [("rich", QUAY), ("poor", FactCheck(claim=QUAY.claim, url=QUAY.url))][::order] * 2:
        add_entries(workspace, source, "", [check])
    assert [(row["id"], row["rating"]) for row in stored(workspace)] == [("1", "False")]


def test_like_ids_and_like_claims_of_others_stay_apart(workspace):
    add_entries(
        workspace, "a", "", [QUAY, changed(QUAY, publisher="Other", url=""), FactCheck(id="1", claim="A")]
    )
    add_entries(
        workspace, "b", "", [FactCheck(id="1", claim="B"), FactCheck(claim=QUAY.claim, publisher="Third")]
    )
    assert len(stored(workspace)) == 5


def test_removing_a_source_keeps_what_another_brought(workspace):
    add_entries(
        workspace, "a", "", [QUAY, FactCheck(claim="Gulls are drones"), Document(text="Tide tables.")]
    )
    add_entries(workspace, "b", "", [QUAY])
    assert counts(workspace) == {"a": (2, 1), "b": (1, 0)}
    remove_source(workspace, "a")
    assert (counts(workspace), found(workspace, "quay gulls")) == ({"b": (1, 0)}, [QUAY.claim])
    remove_source(workspace, "b")
    assert is_empty(workspace) and not stored(workspace) and not pending(workspace)


def test_removed_checks_do_not_make_their_words_seem_common(sqlite):
    add_entries(sqlite, "a", "", [QUAY, *(FactCheck(claim=f"Quay {number}") for number in range(50))])
    add_entries(sqlite, "b", "", [QUAY])
    remove_source(sqlite, "a")
    index = words.word_index(sqlite, EntryKind.CHECK)
    assert (len(index), index.frequency("quay"), index.lingering()) == (1, 1, 0)


def test_a_document_is_known_by_its_id_within_its_source_or_by_its_content(workspace):
    report = Document(id="report.pdf", text="The dredging is late. " * 100)
    for source in "aab":
        add_entries(workspace, source, "", [report, Document(text="Tide tables.")])
    assert len(stored(workspace, EntryKind.DOCUMENT)) == 3 + 3 + 1
    add_entries(workspace, "a", "", [changed(report, text="The dredging is done.")])
    assert len(stored(workspace, EntryKind.DOCUMENT)) == 1 + 3 + 1
    assert found(workspace, "done", EntryKind.DOCUMENT) == ["The dredging is done."]


def test_what_a_database_refuses_is_replaced(workspace):
    add_entries(
        workspace,
        "a\x00",
        "\ud800",
        [FactCheck(claim="Quay\x00 \ud83d", rating="\x00"), Document(text="\ud800 x")],
    )
    assert found(workspace, "quay") == ["Quay\ufffd \ufffd"]
    remove_source(workspace, "a\x00")


def test_an_interrupted_addition_is_searchable_and_can_be_repeated(workspace, monkeypatch):
    monkeypatch.setattr(entries, "CHUNK_ENTRIES", 2)
    checks = [FactCheck(claim=f"Berth {number} is closed") for number in range(7)]

    def broken():
        yield from checks[:5]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        add_entries(workspace, "feed", "", broken())
    assert (counts(workspace), len(found(workspace, "berth"))) == ({"feed": (4, 0)}, 4)
    assert add_entries(workspace, "feed", "", checks) == EntriesAdded(3, 0, 4)
    remove_source(workspace, "feed")
    assert not found(workspace, "berth")


@pytest.mark.parametrize("harm", ["deleted", "emptied", "cut short"])
def test_a_lost_or_damaged_word_index_is_made_again(sqlite, harm):
    add_entries(sqlite, "feed", "", [QUAY])
    words._opened.clear()
    for file in (sqlite.root / ".index").glob("*/[!.]*"):
        if harm == "emptied" or file.name != "meta.json":
            file.write_bytes(b"" if harm == "emptied" else file.read_bytes()[:5])
    if harm == "deleted":
        shutil.rmtree(sqlite.root / ".index")
    assert found(sqlite, "quay") == [QUAY.claim]


def test_several_processes_add_at_once_and_each_finds_the_others_words(workspace):
    add_entries(workspace, "first", "", [QUAY])
    script = (
        "import sys; from desk.library.entries import *; from desk.workspace import Workspace\n"
        "from engine.retrieval.records import FactCheck\n"
        "for n in range(4):\n"
        "  add_entries(Workspace.find(), 'feed', '', [FactCheck(claim=f'Berth {sys.argv[1]}{n}')])"
    )
    others = [subprocess.Popen([sys.executable, "-c", script, name], cwd=ROOT) for name in "ab"]
    assert [each.wait() for each in others] == [0, 0]
    assert len(found(workspace, "berth")) == 8


CHECKS = st.builds(
    FactCheck,
    claim=st.sampled_from("xyz"),
    id=st.sampled_from(["", "1", "2"]),
    url=st.sampled_from(["", "https://a.example", "https://b.example"]),
    publisher=st.sampled_from(["", "P", "Q"]),
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(CHECKS, min_size=1, max_size=8), min_size=1, max_size=2))
def test_any_sources_come_and_go_without_a_trace(sqlite, lists):
    named = {uuid.uuid4().hex: checks for checks in lists}
    for name, checks in named.items():
        add_entries(sqlite, name, "", checks)
    assert len(words.word_index(sqlite, EntryKind.CHECK)) == len(stored(sqlite)) <= sum(map(len, lists))
    assert all(0 < counts(sqlite)[name][0] <= len(checks) for name, checks in named.items())
    for name in named:
        remove_source(sqlite, name)
    assert not stored(sqlite) and not len(words.word_index(sqlite, EntryKind.CHECK))
