import gzip
import json

import pytest
from typer.testing import CliRunner

from cli.main import app
from desk.scoring.backlog import score_some
from desk.storage import graphs
from desk.storage.loading import find_item
from engine.cases import Post
from engine.graph.graph import GraphError
from engine.graph.relations import as_verb
from tests.desks import add_cases

ENTITIES = """\
Q1\tZorana Velk\tVelk|"Zee"\tFrench politician
Q2\tParis\t\tcapital and largest city of France
Q3\tParis\t\t2008 film
Q4\tblorb\t\tethnic slur
Q5\tQuorra Isle\t\t
Q1\tA second line for the same id\t\t
"""
TRIPLES = "Q1\tP1\tQ2\nQ3\tP2\tQ1\nQ1\tP1\tQ4\nQ1\tP1\tQ404\n"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "my graph").mkdir()
    (folder / "entities.tsv.gz").write_bytes(gzip.compress(ENTITIES.encode()))
    (folder / "triples.tsv").write_text(TRIPLES)
    (folder / "relations.tsv").write_text("P1\tplace of birth\n")
    return folder


def test_an_added_graph_joins_the_built_in_one_and_leaves_its_embeddings(graph, workspace, folder):
    added = graphs.add_graph(workspace, folder)
    joined, paris = graphs.graph_of(workspace), graph.likeliest("Paris").id

    assert (added.entities, added.linked, added.edges, added.dropped) == (3, 1, 2, 2)
    assert joined.base == graph.base != joined.version
    assert (joined.embeddings([paris]) == graph.embeddings([paris])).all()
    assert joined.path(joined.likeliest("Velk").id, joined.likeliest("France").id).sentences == (
        "Zorana Velk has the place of birth Paris",
        "Paris is the capital of France",
    )
    assert joined.likeliest("Paris").id == paris
    assert joined.likeliest("blorb") is None
    alone = joined.path(joined.likeliest("Quorra Isle").id, paris)
    assert (len(alone.nodes), alone.steps, alone.close) == (2, (), False)
    assert alone.distance <= 1
    assert graphs.add_graph(workspace, folder) is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Q1\tP1\tQ2\nQ1 P1 Q2\n", "Row #2"),
        (b"Q1\tP\xff\tQ2\n", "UTF-8"),
        (b"P1\tQ1\tQ2\n", "order of the columns"),
    ],
)
def test_a_broken_graph_is_refused_and_adds_nothing(workspace, folder, content, message):
    (folder / "triples.tsv").write_bytes(content)
    with pytest.raises(GraphError, match=message):
        graphs.add_graph(workspace, folder)
    assert graphs.additions(workspace) == []


def test_a_desk_adds_and_removes_its_own_entities_and_edges(graph, workspace):
    magazine, paris = graph.likeliest("magazine").id, graph.likeliest("Paris").id
    weekly = graphs.add_entity(
        workspace, "Le Zorglub", "organisation", "satirical weekly", ("is a", magazine)
    )
    graphs.add_edge(workspace, weekly.id, "is based in", paris)
    assert graphs.graph_of(workspace).path(magazine, paris).sentences == (
        "Le Zorglub is a magazine",
        "Le Zorglub is based in Paris",
    )
    with pytest.raises(GraphError, match="already"):
        graphs.add_entity(workspace, "Le Zorglub", "organisation", "satirical weekly")

    with pytest.raises(GraphError, match="that edge already"):
        graphs.add_edge(workspace, weekly.id, "Is based  in", paris)
    with pytest.raises(GraphError, match="relation"):
        graphs.add_entity(workspace, "Zantafio", "person", link=("!", paris))
    editor = graphs.add_entity(workspace, "Zantafio", "person", link=("edits", weekly.id))

    graphs.remove_addition(workspace, graphs.additions(workspace)[0])
    assert [(each.name, each.edges) for each in graphs.additions(workspace)] == [("Zantafio", 0)]
    assert editor.id in graphs.graph_of(workspace).core
    assert weekly.id not in graphs.graph_of(workspace)
    assert graphs.graph_of(workspace).edge_count == graph.edge_count
    assert len(list((workspace.graphs / ".index").glob("*@*"))) == 2  # The whole graph's, and the core's.


@pytest.mark.parametrize("name", [" ", "!!", "x" * 121, "a wetback"])
def test_an_empty_long_or_offensive_name_is_refused(workspace, name):
    with pytest.raises(GraphError):
        graphs.add_entity(workspace, name, "person")


@pytest.mark.parametrize(
    ("label", "verb"),
    [("occupation", "has the occupation"), ("part of", "is part of"), ("follows", "follows"), ("P31", "P31")],
)
def test_relations_read_as_verbs(label, verb):
    assert as_verb(label) == verb


def test_the_command_prints_a_path_and_stores_nothing(workspace):
    line = json.loads(CliRunner().invoke(app, ["graph", "path", "sharks", "ocean", "--json"]).stdout)
    assert (line["path"], line["relations"], line["close"]) == (["shark", "ocean"], ["lives in"], True)
    assert "No close link" in CliRunner().invoke(app, ["graph", "path", "shark", "street"]).stdout
    assert "Zorglub is not in the graph" in str(
        CliRunner().invoke(app, ["graph", "path", "Zorglub", "sea"]).exception
    )
    assert not workspace.root.exists()


def test_adding_a_graph_leaves_stored_analyses_as_they_were(graph, tiny_desk, folder):
    add_cases(tiny_desk, before=Post("A shark in Paris"))
    score_some(tiny_desk, "post", 1)
    stored = find_item(tiny_desk, "before").analysis
    graphs.add_graph(tiny_desk, folder)
    add_cases(tiny_desk, after=Post("A fish in Paris"))
    score_some(tiny_desk, "post", 2)
    assert find_item(tiny_desk, "before").analysis == stored
    assert stored.graph == graph.version != find_item(tiny_desk, "after").analysis.graph


def test_a_graph_in_another_encoding_is_read_as_the_option_says(workspace, folder):
    (folder / "entities.tsv.gz").write_bytes(gzip.compress(ENTITIES.replace("Velk", "Vélk").encode("cp1252")))
    assert CliRunner().invoke(app, ["graph", "add", str(folder), "--encoding", "cp1252"]).exit_code == 0
    assert graphs.graph_of(workspace).likeliest("Zorana Velk").label == "Zorana Vélk"
