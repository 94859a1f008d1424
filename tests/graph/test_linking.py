"""With the real name tagger, OCR and SigLIP."""

import io

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from assets import ASSETS
from desk.storage import graphs
from engine.backbones.pinned import SIGLIP
from engine.cases import Post
from engine.entities import objects
from engine.entities.lettering import read_lettering
from engine.entities.linker import find_entities
from engine.entities.objects import vocabulary
from engine.entities.prose import to_prose
from engine.entities.records import Entity
from engine.graph.words import has_slur, name_key
from engine.khicl.blocks.pairs import ends_of


def found_in(graph, text):
    return {text[one.start : one.end]: one for one in find_entities(graph, [Post(text)])[0].entities}


def png(image):
    image.save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def test_offsets_hold_through_emoji_links_and_html_entities(graph):
    found = found_in(graph, "Fire 🔥 in Paris http://t.co/shark &amp; sharks in New York City")
    assert list(found) == ["Fire", "Paris", "sharks", "New York City"]
    assert found["sharks"].label == "shark"
    assert all(entity.node for entity in found.values())


@given(
    st.lists(
        st.sampled_from(
            [
                "#Big",
                "#oldcat",
                "&amp;",
                "&#x1F525;",
                "🔥",
                "@me",
                "RT",
                "WOW",
                "ß",
                "İ",
                "#",
                " ",
                "http://a.b",
                "北京",
            ]
        )
    )
)
def test_every_character_of_prose_points_into_the_text_in_order(pieces):
    text = "".join(pieces)
    prose = to_prose(text)
    assert len(prose.origins) == len(prose.text)
    assert all(0 <= start <= end <= len(text) for start, end in prose.origins)
    letters = [
        start for (start, _), character in zip(prose.origins, prose.text, strict=True) if character.isalnum()
    ]
    assert letters == sorted(letters)


def test_hashtags_are_split_into_words(graph):
    assert list(found_in(graph, "Hostages freed #sydneysiege #OttawaShooting")) == [
        "Hostages",
        "sydney",
        "siege",
        "Ottawa",
        "Shooting",
    ]


def test_words_take_their_sense_in_the_news(graph):
    found = found_in(graph, "Shots were fired by an officer in Ferguson")
    assert found["Ferguson"].sense == "Ferguson (town in Missouri)"
    assert found["Shots"].node == graph.likeliest("shooting").id
    assert found["officer"].node == graph.likeliest("policeman").id


def test_the_rest_of_the_text_chooses_between_namesakes(graph):
    assert found_in(graph, "A tornado hit Springfield, Missouri")["Springfield"].sense.endswith("Missouri)")
    assert found_in(graph, "A tornado hit Springfield, Illinois")["Springfield"].sense.endswith("Illinois)")


def test_a_name_that_the_graph_lacks_is_not_linked_by_one_of_its_words(graph):
    found = found_in(graph, "Darren Wilson and Michael Brown met Hunter Biden in Martin Place")
    assert {name: one.node for name, one in found.items()} == dict.fromkeys(
        ["Darren Wilson", "Michael Brown", "Hunter Biden", "Martin Place"]
    )


def test_a_desks_own_entity_is_linked(workspace):
    weekly = graphs.add_entity(workspace, "Zorglub Hebdo", "organisation")
    noun = graphs.add_entity(workspace, "chemtrail", "thing")
    assert found_in(graphs.graph_of(workspace), "look at the chemtrails")["chemtrails"].node == noun.id
    assert found_in(graphs.graph_of(workspace), "We are all #ZorglubHebdo")["ZorglubHebdo"].node == weekly.id


@pytest.mark.parametrize(
    "text", ["", "It is in a can, or it will be at 5", "El pan y la red son para todos", "مرحبا بالعالم"]
)
def test_function_words_and_other_languages_give_no_entities(graph, text):
    assert found_in(graph, text) == {}


def test_no_slur_is_suggested(graph):
    found = found_in(graph, "Those Wetbacks and @wetback_joe burned a flag #Wetback")
    assert "flag" in found
    assert not [name for name in found if has_slur(name_key(name))]


def test_chinese_cities_are_linked(graph):
    assert found_in(graph, "今天北京发生了地震")["北京"].node == graph.likeliest("Beijing").id


def test_a_long_text_gives_few_entities(graph):
    text = "A dog, a cat, a horse, a cow, a shark, a car, a bus, a flag and a gun in Paris. " * 5000
    assert len(found := found_in(graph, text)) == 7
    assert "Paris" in found


def test_corrected_entities_stand_unless_their_node_is_gone(graph):
    given = (
        Entity.of(graph.likeliest("sea"), "sea", "text"),
        Entity(label="Ann", source="object", node="local:gone"),
    )
    (found,) = find_entities(graph, [Post("Sharks", entities=given)])
    assert [(one.label, one.node) for one in found.entities] == [("sea", given[0].node), ("Ann", None)]


def test_lettering_is_read_and_linked_with_its_place(graph):
    image = Image.new("RGB", (640, 320), "white")
    ImageDraw.Draw(image).text((30, 220), "Earthquake in Nepal", "black", ImageFont.load_default(52))
    assert [line.text for line in read_lettering([png(image)])[0].lines] == ["Earthquake in Nepal"]
    (found,) = find_entities(graph, [Post(image=png(image))])
    nepal = next(one for one in found.entities if one.label == "Nepal")
    assert nepal.source == "ocr"
    assert nepal.box.top > 0.6


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (17, 900), (20, 20), (64, 64)])
def test_blank_pictures_of_any_shape_have_no_lettering(size):
    assert read_lettering([png(Image.new("RGB", size))]) == [((), False)]


def test_an_object_is_found_where_it_is(graph):
    image = Image.open(ASSETS / "examples/coffee.jpg").resize((600, 400))
    image.paste(Image.open(ASSETS / "examples/cat.jpg").resize((280, 240)), (320, 160))
    (found,) = find_entities(graph, [Post(image=png(image))])
    cat = next(one for one in found.entities if one.label == "cat")
    assert cat.box.left + cat.box.right > 1 and cat.box.top + cat.box.bottom > 1


def test_a_surname_is_linked_only_if_one_person_is_known_by_it(graph):
    found = found_in(graph, "Yesterday Putin spoke about Gandhi")
    assert found["Putin"].sense.startswith("Vladimir Putin")
    assert found["Gandhi"].node is None


def test_misread_lettering_is_not_offered_as_a_name(graph):
    image = Image.new("RGB", (640, 320), "white")
    ImageDraw.Draw(image).text((30, 120), "Xqzbrot ZZKA Vlorp", "black", ImageFont.load_default(52))
    (found,) = find_entities(graph, [Post(image=png(image))])
    assert found.lettering
    assert not [one for one in found.entities if one.source == "ocr"]


@pytest.mark.parametrize(
    ("text", "written", "meant"),
    [
        ("Trump says that Obama spied on him", "Obama", "Barack Obama"),
        ("They met with Pres Trump today", "Trump", "Donald Trump"),
        ("We are all #CharlieHebdo", "CharlieHebdo", "Charlie Hebdo"),
        ("is taco bell closing", "taco bell", "Taco Bell"),
        ("He spoke on the Senate floor", "Senate", "United States Senate"),
        ("It was a secret of the Trump Administration, they say", "Trump", "Donald Trump"),
        ("Phones cost too much — jay newman (@jn) March 2, 2016", "jay", None),
        ("Jay Nixon spoke first, and then Nixon left", "Nixon", None),
        ("A flood on March 5 closed the road", "March", None),
        ("They shouted MAGA at the rally", "MAGA", None),
    ],
)
def test_well_known_names_are_linked_and_their_namesakes_are_not(graph, text, written, meant):
    entity = found_in(graph, text).get(written)
    assert (graph.node(entity.node).label if entity and entity.node else None) == meant


def test_a_model_of_the_core_graph_gets_the_nodes_that_it_would_have_found_alone(graph):
    texts = [
        "On March 5 Trump told the Senate that taco bell sells dogs, cats, horses, cows and guns in Paris",
        "Obama, Biden, Putin, Merkel, CNN, NASA, Google and the FBI saw a shark in a flood #MAGA",
        "Jay Nixon spoke first, and then Nixon left the police",
    ]
    posts = [Post(text, ASSETS / "examples/screenshot.jpg") for text in texts]

    def nodes(found):
        return [[end.node for end in side] for side in ends_of(graph.core, found.entities)]

    assert list(map(nodes, find_entities(graph, posts))) == list(map(nodes, find_entities(graph.core, posts)))


def test_a_label_that_interprets_a_scene_is_doubtful_and_a_plain_one_is_not(graph):
    (found,) = find_entities(graph, [Post(image=ASSETS / "examples/cat.jpg")])
    assert "cat" in [entity.shown_as for entity in found.entities]
    words, vectors = vocabulary(further=True)
    view = {word.label: vector for word, vector in zip(words, vectors, strict=True)}
    patches = torch.zeros(196, 768)
    for scene, labels in [("riot", ["riot?"]), ("kitchen", ["kitchen"])]:
        chosen = objects._choose(graph, 0.2 * view[scene][None], patches, SIGLIP)
        assert [entity.shown_as for entity in chosen][:1] == labels


def test_a_region_is_told_from_its_namesakes_by_the_words_around_it(graph):
    assert "state" in found_in(graph, "The governor of Georgia ordered a recount")["Georgia"].sense
    assert "country" in found_in(graph, "Russia sent troops into Georgia")["Georgia"].sense
    assert "province" in found_in(graph, "A storm hit Hamilton, Ontario")["Ontario"].sense
