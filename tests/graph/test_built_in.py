import pyarrow.parquet as pq
import pytest

from engine.graph.graph import WELL_KNOWN, GraphError
from engine.graph.words import BUILT_IN, has_slur, name_key


def between(graph, first, second):
    return graph.path(graph.likeliest(first).id, graph.likeliest(second).id)


def test_a_path_reads_in_the_direction_of_its_edges_from_either_end(graph):
    there, back = between(graph, "Paris", "France"), between(graph, "France", "Paris")
    assert there.sentences == back.sentences == ("Paris is the capital of France",)
    assert there.distance == back.distance


@pytest.mark.parametrize(
    ("first", "near", "far"),
    [("shark", "ocean", "street"), ("police", "gun", "toy"), ("violin", "cello", "tractor")],
)
def test_related_things_are_close_and_unrelated_ones_are_not(graph, first, near, far):
    strong, weak = between(graph, first, near), between(graph, first, far)
    assert (strong.close, weak.close) == (True, False)
    assert 0 < strong.distance < weak.distance <= 1


def test_a_faith_is_not_close_to_terrorism(graph):
    assert not between(graph, "Muslim", "terrorist").close


def test_the_same_node_twice_is_a_path_of_one_node(graph):
    shark, sea = graph.likeliest("sharks").id, graph.likeliest("sea").id
    paths = graph.paths([shark, sea, shark])
    assert set(paths) == {(0, 1), (0, 2), (1, 2)}
    assert (len(paths[0, 2].nodes), paths[0, 2].distance, paths[0, 2].close) == (1, 0, True)
    assert paths[0, 1] == graph.path(shark, sea)


def test_a_capital_tells_the_country_from_the_bird(graph):
    assert (graph.likeliest("Turkey").kind, graph.likeliest("turkey").kind) == ("place", "thing")


def test_a_famous_name_is_not_taken_for_a_small_town(graph):
    assert graph.core.likeliest("Obama") is None
    assert graph.likeliest("Obama").label == "Barack Obama"
    assert graph.likeliest("Obama, Japan").kind == "place"


@pytest.mark.parametrize("layer", [BUILT_IN, WELL_KNOWN])
def test_no_node_or_name_is_a_slur(graph, layer):
    labels = pq.read_table(layer / "nodes.parquet", columns=["label", "note"]).to_pydict()
    keys = pq.read_table(layer / "names.parquet")["key"].to_pylist()
    assert not [
        name for name in {*keys, *map(name_key, {*labels["label"], *labels["note"]})} if has_slur(name)
    ]
    # Senses that WordNet marks, of words that also have innocent ones.
    assert not [node for node in ("n09638245", "n09638009", "n09722898", "n10076033") if node in graph]


def test_an_unknown_id_is_named_in_the_error(graph):
    with pytest.raises(GraphError, match="nowhere"):
        graph.path("nowhere", graph.likeliest("sea").id)


def test_well_known_names_join_the_core_graph_and_leave_its_embeddings(graph):
    assert between(graph, "Barack Obama", "Michelle Obama").close
    assert between(graph, "Charlie Hebdo", "newspaper").close
    paris = graph.likeliest("Paris").id
    assert (graph.embeddings([paris]) == graph.core.embeddings([paris])).all()
    assert graph.known_to(graph.core.base) is graph.core is not graph.known_to(graph.base)


@pytest.mark.parametrize(
    ("junk", "name"), [("love", "Diane Lane"), ("Breezy", "Chris Brown"), ("POTUS", "Donald Trump")]
)
def test_a_junk_alias_names_nobody(graph, junk, name):
    assert graph.likeliest(name) not in [None, *(sense.node for sense in graph.senses(junk))]


def test_a_path_says_which_namesake_it_means(graph):
    river = next(node for node, _ in graph.senses("Tennessee") if node.sense == "river")
    (sentence,) = graph.path(river.id, graph.likeliest("Kentucky").id).sentences_with_senses
    assert sentence == "Tennessee (river) is part of Kentucky (American state)"


def test_a_name_with_a_close_rival_is_not_evident(graph):
    assert graph.evident("Saint Louis") is None
    assert graph.evident("Paris") == graph.likeliest("Paris")
