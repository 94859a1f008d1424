from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets import ASSETS
from engine.backbones.cache import clear_cache
from engine.cases import Pair
from engine.contract import Context
from engine.factify.records import EvidenceSpan
from explain.pair.grid import grid_chart
from explain.pair.quotes import evidence_marks, quoted
from explain.pair.wording import summary
from explain.pair.words import word_sentence

COFFEE, DOCTORED = (ASSETS / "examples" / f"{name}.jpg" for name in ("coffee", "coffee-doctored"))


def test_words_are_whole_add_up_and_change_no_other_score(model, monkeypatch):
    monkeypatch.delenv("FACTLOUPE_FEATURE_CACHE", raising=False)
    pair = Pair(
        "🔥 Tarvik's bridge is open.", "https://example.org/a\n\nIt rained.  Tarvik's bridge is closed."
    )
    [analysis] = model.predict([pair], Context())
    with ThreadPoolExecutor(1) as pool:
        explaining = pool.submit(model.attribute, pair, analysis, Context())
        for _ in range(3):
            clear_cache()
            assert model.predict([pair], Context()) == [analysis]
    words = explaining.result().words
    assert [pair.claim[word.start : word.end] for word in words.claim] == [
        "🔥",
        "Tarvik's",
        "bridge",
        "is",
        "open",
        ".",
    ]
    assert (
        "".join(pair.document[word.start : word.end] for word in words.document)
        == "Itrained.Tarvik'sbridgeisclosed."
    )
    total = sum(word.weight for word in (*words.claim, *words.document))
    assert total == pytest.approx(words.completeness.difference, rel=0.1)
    assert "“closed”" in word_sentence(words, pair) or "“open”" in word_sentence(words, pair)


def test_attention_comes_by_layer_and_head(model):
    inspection = model.text.inspect(Pair("It is open.", "It is shut."))
    attention, count = inspection.attention(), len(inspection.tokens())
    assert attention.shape == (12, 12, count, count)
    assert np.allclose(attention.sum(-1), 1, atol=1e-4)


@pytest.mark.parametrize("pair", [Pair("It is open.", ""), Pair("https://example.org/a", "It is shut.")])
def test_a_pair_with_a_side_without_words_has_no_attention(model, pair):
    assert model.inspect(pair) is None


def test_the_weightiest_region_is_the_doctored_one_every_time(model):
    pair = Pair(claim_image=DOCTORED, document_image=COFFEE)
    [analysis] = model.predict([pair], Context())
    regions = model.regions(pair, analysis)
    row, column = np.unravel_index(np.argmax(regions), (8, 8))
    box = analysis.pictures.changes[0]
    assert (
        row / 8 < box.bottom
        and box.top < (row + 1) / 8
        and column / 8 < box.right
        and box.left < (column + 1) / 8
    )
    assert model.regions(pair, analysis) == regions


def test_a_true_caption_on_a_doctored_photo_is_warned_of_under_every_rule(model):
    pair = Pair("The cups are red.", "The cafe uses red cups.", DOCTORED, COFFEE)
    analysis = model.predict([pair], Context())[0].under("4B")
    assert analysis.label == "Support_Multimodal"
    assert "may be doctored" in " ".join(summary(analysis)) and "rule 4B" in " ".join(summary(analysis))
    cells = grid_chart(analysis).rows
    assert sum(cell["probability"] for cell in cells) == pytest.approx(1, abs=1e-4)
    likeliest = max(cells, key=lambda cell: cell["probability"])
    assert (likeliest["text"], likeliest["image"], likeliest["default"]) == (
        "entailed",
        "refuted",
        "Support_Text",
    )


@given(st.text("ab \n", min_size=600, max_size=600), st.sets(st.integers(0, 600), min_size=2, max_size=8))
def test_marks_still_cover_their_text_when_a_document_is_cut_down(document, cuts):
    cuts = sorted(cuts)
    evidence = [EvidenceSpan(start=start, end=end) for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
    text, marks = quoted(document, evidence, evidence_marks(evidence))
    assert [text[mark.start : mark.end] for mark in marks] == [
        document[span.start : span.end].replace("\n", " ") for span in evidence
    ]
