from engine.graph.records import GraphPath, Node, Step
from explain.network import NO_CLOSE_LINK, drawing, network_html


def path(*labels, close=True):
    steps = [Step(relation=f"r{at}", forward=at == 0) for at in range(len(labels) - 1)]
    return GraphPath(
        nodes=[Node(id=label, label=label) for label in labels], steps=steps, distance=0.5, close=close
    )


def edges(drawn):
    return [(edge["from"], edge["label"], edge["to"]) for edge in drawn["edges"]]


def test_arrows_follow_the_edges_not_the_path():
    assert edges(drawing([path("a", "b", "c")])) == [("a", "r0", "b"), ("c", "r1", "b")]


def test_a_weak_path_is_drawn_only_on_request():
    weak = [path("a", "hidden", "c", close=False)]
    assert edges(drawing(weak)) == [("a", NO_CLOSE_LINK, "c")]
    assert len(drawing(weak, weak=True)["nodes"]) == 3
    assert "hidden" not in network_html(weak).rsplit("drawNetwork(", 1)[1]


def test_a_shared_edge_belongs_to_the_selected_path():
    drawn = drawing([path("a", "b", "c"), path("a", "b"), path("z")], selected=1)
    assert [(edge["path"], edge["faded"]) for edge in drawn["edges"]] == [(1, False), (0, True)]
    assert all(0 <= at <= 1 for node in drawn["nodes"] for at in node["place"])


def test_labels_stay_text_in_a_report():
    html = network_html([path("</script><img src=x>", "b")])
    assert "<img src=x>" not in html
    assert html.count("</script>") == 1


def test_a_node_shows_its_sense_and_its_doubt_and_a_path_is_general_knowledge():
    river = Node(id="t", label="Tennessee", note="river; Knoxville", kind="place")
    found = path("a", "riot").model_copy(update={"nodes": (river, Node(id="r", label="riot"))})
    assert [node["label"] for node in drawing([found], doubtful={"r"})["nodes"]] == [
        "Tennessee\n(river)",
        "riot?",
    ]
    assert "Tennessee (river) r0 riot." in network_html([found])
    assert "general knowledge" in network_html([found])
