"""Indexing and searching, with the real encoders, on both databases."""

import pytest

from db import settings
from desk.library import indexing
from desk.library.entries import add_entries, remove_source
from desk.library.indexing import index_some, pending
from desk.library.search import find_checks, find_paraphrases, find_passages
from desk.records import Verdict
from desk.review.verdicts import save_verdict, withdraw_verdict
from desk.scoring.backlog import score_some
from desk.storage import store
from desk.storage.backup import back_up, copy_database, restore
from desk.storage.erasure import erase_item
from desk.storage.loading import find_item
from desk.workspace import Workspace
from engine.cases import Pair, Post
from engine.entities.records import Lettering
from engine.records import Box
from engine.retrieval import encoding
from engine.retrieval.evidence import earlier_check_evidence
from engine.retrieval.records import Document, FactCheck, Query
from tests.db.conftest import postgres_url, sqlite, workspace  # noqa: F401
from tests.desks import add_cases, add_pair_of, analysis, judge

CLAIMS = {
    "shark": "A photograph shows a shark swimming on a flooded highway in Houston.",
    "lemon": "Drinking hot lemon water cures cancer.",
    "bridge": "A bridge collapsed in Lisbon, killing 40 people.",
    "ballots": "Thousands of mail ballots were found dumped in a river in Ohio.",
    "salt": "日本核废水排海导致食盐即将断货",
    "pesos": "El gobierno de México regalará 500 pesos a cada estudiante.",
}
CHECKS = [
    FactCheck(id=id, claim=claim, rating="False", publisher="Harbour Checks") for id, claim in CLAIMS.items()
]
DOCUMENTS = [
    Document(
        id="bees",
        title="Beekeeping",
        text="Hives are opened in spring. " * 40
        + "Neonicotinoid pesticides harm the memory of honey bees. " * 20,
    ),
    Document(id="tides", title="Tides", text="The moon's gravity causes two high tides a day."),
    Document(id="trenes", text="El precio del billete de tren subirá un diez por ciento en enero."),
]
SHARK = "OMG there's a shark swimming down the freeway in Houston after the flood https://t.co/x"
LUNCH = "Had a lovely lunch with my sister today"


def index_all(workspace):
    while index_some(workspace):
        pass
    assert not pending(workspace)


@pytest.fixture
def library(workspace):
    add_entries(workspace, "feed", "", CHECKS + DOCUMENTS)
    index_all(workspace)
    return workspace


def best(workspace, text="", own_id=None, lettering=""):
    (matches,) = find_checks(workspace, [Query(text=text, lettering=lettering)], [own_id])
    return matches[0] if matches else None


def read_lettering(workspace, text):
    line = Lettering(text=text, box=Box(left=0, top=0, right=1, bottom=1))
    score_some(workspace, "post", 1, lambda *_: [analysis(0.5).model_copy(update={"lettering": (line,)})])


def test_with_nothing_to_search_nothing_is_made_or_loaded(sqlite, monkeypatch):
    monkeypatch.setattr(encoding, "sentence_vectors", None)
    query = Query(text=SHARK)
    for _ in ("no workspace", "an item that is neither rated nor encoded"):
        assert find_checks(sqlite, [query]) == find_passages(sqlite, [query]) == [[]]
        assert find_paraphrases(sqlite, query) == []
        assert all(file.name.startswith("factloupe.db") for file in sqlite.root.glob("*"))
        add_cases(sqlite, a=Post(SHARK))


def test_the_same_claim_is_told_from_the_rest(library):
    shark, lunch, wordless = find_checks(
        library, [Query(text=each) for each in (SHARK, LUNCH, "https://t.co/x 🦈")]
    )
    assert (shark[0].id, shark[0].rating, shark[0].differences, shark[0].own) == ("shark", "False", (), False)
    assert [match.same_claim for match in shark] == [True, False, False, False, False]
    assert [match.score for match in shark] == sorted((match.score for match in shark), reverse=True)
    assert len(lunch) == 5 and not any(match.related for match in lunch) and wordless == []
    assert earlier_check_evidence(shark) > earlier_check_evidence(lunch) == 0


@pytest.mark.parametrize(
    ("id", "text", "lettering"),
    [
        ("lemon", "Beber agua caliente con limón cura el cáncer", ""),
        ("bridge", "انهيار جسر في لشبونة ومقتل 40 شخصاً", ""),
        ("ballots", "ओहायो की एक नदी में डाक से भेजे गए हज़ारों मतपत्र फेंके हुए मिले", ""),
        ("salt", "快去囤货！核废水排海，食盐要断货了", ""),
        ("pesos", "Mexico's government is giving every student 500 pesos", ""),
        ("lemon", "Share this!", "HOT LEMON WATER CURES CANCER"),
    ],
)
def test_a_check_is_found_across_languages_and_by_lettering(library, id, text, lettering):
    match = best(library, text, lettering=lettering)
    assert (match.id, match.same_claim, match.differences) == (id, True, ())


def test_a_denial_is_marked_and_gains_no_priority(library):
    match = best(library, "No bridge has collapsed in Lisbon, and 40 people were not killed")
    assert (match.id, match.same_claim, match.differences) == ("bridge", True, ("denial",))
    assert earlier_check_evidence([match]) == 0


def test_words_are_found_before_any_vector_exists(workspace):
    add_entries(workspace, "feed", "", CHECKS + DOCUMENTS)
    early = best(workspace, SHARK)
    assert pending(workspace) == len(CHECKS) + 5
    assert find_passages(workspace, [Query(text="The moon causes tides")])[0][0].id == "tides"
    index_all(workspace)
    assert (early.id, early.same_claim) == ("shark", True) and early == best(workspace, SHARK)


def test_only_the_words_of_a_check_rank_it(library):
    before = best(library, SHARK).score
    other = CHECKS[0].model_copy(update={"rating": "True", "date": "1999", "url": "https://a.example/shark"})
    add_entries(library, "feed", "", [other])
    assert (best(library, SHARK).score, best(library, SHARK).rating) == (before, "True")


def test_many_checks_of_one_claim_are_all_the_same_claim(library):
    add_entries(
        library, "more", "", [FactCheck(claim=CLAIMS["shark"], publisher=f"Desk {n}") for n in range(30)]
    )
    index_all(library)
    assert all(match.same_claim for match in find_checks(library, [Query(text=SHARK)])[0])
    remove_source(library, "more")
    assert [match.same_claim for match in find_checks(library, [Query(text=SHARK)], limit=2)[0]] == [
        True,
        False,
    ]


def test_each_document_gives_one_passage_and_only_if_near(library):
    texts = (
        "Pesticides damage bees' memory",
        "La gravedad de la luna causa dos mareas altas al día",
        "Train fares will rise ten percent in January",
        LUNCH,
    )
    bees, *others = find_passages(library, [Query(text=text) for text in texts])
    assert [(each.id, each.title, "Neonicotinoid" in each.text) for each in bees] == [
        ("bees", "Beekeeping", True)
    ]
    assert [[each.id for each in found] for found in others] == [["tides"], ["trenes"], []]


def test_own_ratings_follow_verdicts_undo_and_erasure_at_once(workspace):
    add_cases(workspace, old=Post(CLAIMS["shark"]), unrated=Post(SHARK))
    judge(workspace, "unrated")
    assert best(workspace, SHARK) is None
    verdict = judge(workspace, "old", rating="False", article_url="https://desk.example/shark").settled
    match = best(workspace, SHARK)
    assert (match.id, match.own, match.same_claim, match.publisher) == ("old", True, True, "This desk")
    assert (match.url, match.date) == (verdict.article_url, verdict.at.date().isoformat())
    withdraw_verdict(workspace, "old", verdict.token, "Ada")
    assert best(workspace, SHARK) is None
    judge(workspace, "old", rating="Misleading")
    index_all(workspace)
    assert best(workspace, "Un tiburón nada por una autopista inundada").rating == "Misleading"
    erase_item(workspace, "old")
    assert best(workspace, SHARK) is None


def test_an_item_matches_neither_itself_nor_its_pairs(workspace):
    add_cases(workspace, post=Post(SHARK))
    pair = add_pair_of(workspace, "post", Pair(SHARK, "No shark was seen."))
    judge(workspace, "post", rating="False")
    judge(workspace, pair, label=None, text_label="refuted", rating="False")
    index_all(workspace)
    query = Query(text=SHARK)
    assert [len(each) for each in find_checks(workspace, [query] * 3, ["post", pair])] == [0, 0, 2]
    assert [len(find_paraphrases(workspace, query, id)) for id in ("post", pair, None)] == [0, 0, 2]


def test_a_verdict_given_to_many_copies_is_one_check(workspace):
    add_cases(workspace, a=Post(SHARK), b=Post(SHARK), c=Post(SHARK))
    save_verdict(workspace, "b", Verdict(reviewer="Ada", label="rumor", rating="False"), copies=["a", "c"])
    assert [match.id for match in find_checks(workspace, [Query(text=SHARK)])[0]] == ["b"]


def test_paraphrases_are_found_by_text_and_by_lettering_once_it_is_read(workspace):
    add_cases(
        workspace,
        meme=Post("lol"),
        said=Post(CLAIMS["lemon"]),
        lunch=Post(LUNCH),
        blank=Post("https://t.co/x"),
    )
    query = Query(text="Cancer can be cured by warm water with lemon")
    index_all(workspace)
    assert [key for key, _ in find_paraphrases(workspace, query)] == [find_item(workspace, "said").key]
    read_lettering(workspace, "HOT LEMON WATER CURES CANCER")
    assert pending(workspace) == 1
    index_all(workspace)
    assert len(find_paraphrases(workspace, query)) == 2
    assert find_paraphrases(workspace, Query(text="https://t.co/y")) == []


def test_posts_about_one_event_are_no_paraphrases_of_each_other(sqlite):
    news = [
        "Police are hunting two gunmen after the attack on the Paris magazine",
        "My thoughts are with the victims of the attack on the Paris magazine",
        "This map shows where the attack on the Paris magazine took place",
        "The president is on his way to the scene of the Paris magazine attack",
        "World leaders condemn the attack on the Paris magazine",
        "The attack on the Paris magazine is an attack on free speech",
        "Video shows the attack on the Paris magazine as it happened",
        "A vigil for the victims of the Paris magazine attack begins at six",
        "Schools are closed after the attack on the Paris magazine",
    ]
    add_cases(sqlite, **{f"p{number}": Post(text) for number, text in enumerate(news)})
    index_all(sqlite)
    query = Query(text="Paris magazine attack: police search for two gunmen")
    assert [key for key, _ in find_paraphrases(sqlite, query)] == [find_item(sqlite, "p0").key]


def test_changes_made_while_the_encoders_run_are_not_overwritten(workspace, monkeypatch):
    add_cases(workspace, read=Post("lol"), erased=Post(LUNCH))
    add_entries(workspace, "feed", "", CHECKS)
    encode = indexing.encode_texts

    def interfering(rows):
        read_lettering(workspace, "HOT LEMON WATER CURES CANCER")
        erase_item(workspace, "erased")
        remove_source(workspace, "feed")
        return encode(rows)

    monkeypatch.setattr(indexing, "encode_texts", interfering)
    assert (index_some(workspace), pending(workspace)) == (2 + len(CHECKS), 1)


def test_an_erased_item_leaves_no_byte_in_any_file(sqlite):
    add_entries(sqlite, "feed", "", CHECKS)
    add_cases(sqlite, secret=Post("Zebracrossing Quixotz lives at the lighthouse"), other=Post(LUNCH))
    judge(sqlite, "secret", rating="False")
    index_all(sqlite)
    assert best(sqlite, "Who lives at the lighthouse?").own
    (encoded,) = encoding.shipped_encoder().encode_posts([Query(text=find_item(sqlite, "secret").text)])

    def traces():
        content = b"".join(file.read_bytes() for file in sqlite.root.rglob("*") if file.is_file())
        return [part in content for part in (encoded.vectors[:64], b"ebracross", b"uixotz")]

    assert all(traces())
    erase_item(sqlite, "secret")
    assert not any(traces())


def test_vectors_of_other_encoders_are_made_again(library):
    add_cases(library, a=Post(LUNCH))
    index_all(library)
    with store.writing(library) as connection:
        settings.write(connection, "vectors made by", "an earlier commit")
    assert pending(library) == len(CHECKS) + 5 + 1
    assert best(library, SHARK).same_claim and not find_paraphrases(library, Query(text=LUNCH))
    index_all(library)
    assert find_paraphrases(library, Query(text=LUNCH))


def test_a_backup_holds_the_library_with_its_vectors(library, tmp_path, monkeypatch):
    query = Query(text="Beber agua caliente con limón cura el cáncer")
    before = find_checks(library, [query])
    back_up(library, tmp_path / "backup.zip")
    monkeypatch.delenv("FACTLOUPE_DATABASE_URL", raising=False)
    restore(restored := Workspace(tmp_path / "restored"), tmp_path / "backup.zip")
    assert not (restored.root / ".index").exists() and not pending(restored)
    assert find_checks(restored, [query]) == before


def test_the_library_moves_to_postgresql(sqlite, postgres_url, monkeypatch):
    add_entries(sqlite, "feed", "", CHECKS[:3])
    index_all(sqlite)
    copy_database(sqlite, postgres_url)
    monkeypatch.setenv("FACTLOUPE_DATABASE_URL", postgres_url)
    assert add_entries(sqlite, "feed", "", CHECKS).new == pending(sqlite) == 3
    assert best(sqlite, SHARK).id == "shark"
