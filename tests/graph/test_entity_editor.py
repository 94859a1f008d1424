from streamlit.testing.v1 import AppTest

from engine.entities.records import Entity


def editor():
    import streamlit as st

    from desk.workspace import Workspace
    from engine.cases import Post
    from ui.entities import edit_entities

    post = Post("A crane fell in Paris", b"a picture")
    if (changed := edit_entities(Workspace.find(), post, st.session_state.entities, key="e")) is not None:
        st.session_state.entities = changed
        st.rerun()


def test_a_reviewer_relinks_adds_and_removes_entities(graph, workspace):
    app = AppTest.from_function(editor, default_timeout=60)
    app.session_state.entities = (Entity.of(graph.likeliest("crane"), "crane", "text", start=2, end=7),)
    bird = next(option for option in app.run().selectbox[0].options if "bird" in option)
    app.selectbox[0].select(bird).run()
    for name in ("Paris", "Ann Example"):
        app.text_input[0].input(name).run()
        app.button[-1].click().run()

    assert [(one.sense, one.source, one.start, one.corrected) for one in app.session_state.entities] == [
        (bird, "text", 2, True),
        ("Paris (city in France)", "text", 16, True),
        ("", "object", None, True),
    ]
    app.button[0].click().run()
    assert [one.label for one in app.session_state.entities] == ["Paris", "Ann Example"]


def test_one_correction_covers_a_name_in_the_text_and_in_the_lettering(graph, workspace):
    app = AppTest.from_function(editor, default_timeout=60)
    app.session_state.entities = tuple(
        Entity.of(graph.likeliest("Paris"), label, source)
        for label, source in [("Paris", "text"), ("PARIS", "ocr"), ("Paris", "object")]
    )
    texan = next(option for option in app.run().selectbox[0].options if "Texas" in option)
    app.selectbox[0].select(texan).run()
    assert [one.sense == texan for one in app.session_state.entities] == [True, True, False]
    app.button[0].click().run()
    assert [one.source for one in app.session_state.entities] == ["object"]


def test_a_name_with_rival_senses_is_not_added_unasked_and_a_doubtful_label_is_confirmed(graph, workspace):
    app = AppTest.from_function(editor, default_timeout=60)
    app.session_state.entities = (Entity.of(graph.likeliest("riot"), "riot", "object", doubtful=True),)
    app.run().text_input[0].input("Saint Louis").run()
    assert app.selectbox[1].value is None and app.button[-1].disabled
    next(button for button in app.button if button.label == "Confirm").click().run()
    assert [(one.doubtful, one.corrected) for one in app.session_state.entities] == [(False, True)]
