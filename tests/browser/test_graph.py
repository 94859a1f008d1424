from playwright.sync_api import expect

from engine.graph.graph import open_graph
from explain.network import network_html


def fill(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")


def test_paths_are_drawn_and_a_desk_adds_an_entity(server, page):
    server.start()
    page.goto("/graph")
    fill(page, "Entity", "shark")
    expect(page.locator(".paths[data-drawn='15'] canvas")).to_be_visible()

    fill(page, "Path to", "street")
    expect(page.get_by_text("No close link between shark and street.")).to_be_visible()
    expect(page.locator(".paths[data-drawn='2']")).to_be_visible()
    page.get_by_text("Draw weak paths").click()
    expect(page.get_by_text("The best path: shark")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_text("Save as PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")

    name = "![x](http://example.invalid/x) <b>Zed"
    fill(page, "Name", name)
    fill(page, "To the entity", "street")
    expect(page.get_by_role("combobox", name="To the entity: meaning")).to_be_visible()
    page.get_by_role("button", name="Add the entity").click()
    expect(page.get_by_text("Zed is a street.")).to_be_visible()

    page.get_by_role("tab", name="Add an edge").click()
    for label, text in {"From": "shark", "Relation": "lives in", "To": "ocean"}.items():
        fill(page, label, text)
    expect(page.get_by_role("combobox", name="To: meaning")).to_be_visible()
    page.get_by_role("button", name="Add the edge").click()
    expect(page.get_by_text("The graph has that edge already.")).to_be_visible()

    page.get_by_role("tab", name="Add an entity").click()
    fill(page, "Name", "Zantafio")
    fill(page, "To the entity", "Zorglub")
    expect(page.get_by_text("Zorglub is not in the graph.")).to_be_visible()
    page.get_by_role("button", name="Add the entity").click()
    expect(page.get_by_text("Nothing was added.")).to_be_visible()


def test_a_report_draws_its_paths_with_no_server(page):
    graph = open_graph()
    page.set_content(network_html([graph.path(graph.likeliest("shark").id, graph.likeliest("ocean").id)]))
    expect(page.locator("[data-drawn='2'] canvas")).to_be_visible()
    expect(page.get_by_text("Shark lives in ocean.")).to_be_visible()
