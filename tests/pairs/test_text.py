import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import DebertaV2Config, DebertaV2Model

from engine.backbones.cache import clear_cache
from engine.backbones.deberta import run_layers
from engine.cases import Pair
from engine.contract import Context
from engine.factify.text import reader
from engine.factify.text.half import cues
from engine.factify.text.passages import find_excerpts
from engine.sentences import LONGEST, split_sentences

CLAIM = "The harbour bridge in Tarvik was closed for nine days in April."
REPORT = "Engineers kept Tarvik's harbour bridge shut for nine days in April while they replaced a cable."
FILLER = "The bakery on the square sells rye bread.\nChildren return to school on Tuesday. "


def test_the_lean_forward_pass_equals_transformers_own():
    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=50, hidden_size=32, num_hidden_layers=2, num_attention_heads=4, intermediate_size=40,
        relative_attention=True, position_buckets=16, max_position_embeddings=64, share_att_key=True,
        pos_att_type=["p2c", "c2p"], norm_rel_ebd="layer_norm", position_biased_input=False,
        initializer_range=0.3,
    )  # fmt: skip
    network = DebertaV2Model(config).eval().requires_grad_(False)
    ids, mask = torch.randint(1, 50, (2, 70)), torch.ones(2, 70, dtype=torch.long)
    mask[1, 9:] = 0
    expected = network(ids, attention_mask=mask, output_attentions=True)
    *_, last = run_layers(network, ids, mask)
    torch.testing.assert_close(last.states[mask > 0], expected.last_hidden_state[mask > 0], atol=1e-4, rtol=0)
    torch.testing.assert_close(last.attention[0], expected.attentions[-1][0], atol=1e-4, rtol=0)


def test_sentences_survive_titles_wrapped_lines_and_lost_spaces():
    text = "Dr. Ng met J. Smith in the U.S. on\nthe 3rd. “It cost $1.5 million.” He left.Then rain\nTitle"
    assert [text[span.start : span.end] for span in split_sentences(text)] == [
        "Dr. Ng met J. Smith in the U.S. on\nthe 3rd.",
        "“It cost $1.5 million.”",
        "He left.",
        "Then rain",
        "Title",
    ]


@given(st.lists(st.sampled_from(["A", "bc", ". ", "\n", " ", "🔥", "。", "x" * 300, "\u2009"])).map("".join))
def test_sentences_hold_every_character_once_and_are_never_too_long(text):
    pieces = [text[span.start : span.end] for span in split_sentences(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= LONGEST for piece in pieces)


def test_evidence_is_found_deep_in_a_very_long_document(model):
    document = "🔥 " + FILLER * 3000 + REPORT + " " + FILLER * 700
    [analysis] = model.predict([Pair(CLAIM, document)], Context())
    assert REPORT in document[analysis.evidence[0].start : analysis.evidence[0].end]
    assert analysis.text.label == "entailed"
    assert "read only those marked" in analysis.notes[0]


def test_passages_far_apart_are_read_together():
    first, second = "Mira Holt founded the Tarvik choir.", "The singers toured Japan in 1998."
    document = f"{first} {FILLER * 20}{second} https://example.org/x {FILLER * 20}"
    [excerpt] = find_excerpts([("The choir that Mira Holt founded toured Japan in 1998.", document)])
    assert first in excerpt.premise and second in excerpt.premise
    assert excerpt.in_document(excerpt.premise.index("Japan")) == document.index("Japan")


def test_a_changed_detail_or_a_debunked_quotation_is_not_support(model):
    changed = [
        CLAIM.replace(*swap) for swap in (("nine", "forty"), ("April", "October"), ("was", "was never"))
    ]
    article = f"A viral post says: “{CLAIM}” {FILLER * 12}Our reporters found that the post is false."
    pairs = [Pair(CLAIM, REPORT), *(Pair(claim, REPORT) for claim in changed), Pair(CLAIM, article)]
    renamed = Pair(CLAIM.replace("Tarvik", "Bergen"), REPORT)
    *labels, other_name = (analysis.text.label for analysis in model.predict([*pairs, renamed], Context()))
    assert labels == ["entailed", "refuted", "refuted", "refuted", "refuted"]
    assert other_name != "entailed"


def test_a_pair_scores_the_same_alone_and_in_a_batch(model, monkeypatch):
    monkeypatch.delenv("FACTLOUPE_FEATURE_CACHE", raising=False)
    pair = Pair("The bridge was shut.", REPORT)
    [alone] = model.predict([pair], Context())
    clear_cache()
    _, together, _ = model.predict([Pair(CLAIM, REPORT + FILLER), pair, Pair()], Context())
    assert together.text.probabilities == pytest.approx(alone.text.probabilities, abs=1e-3)


def test_a_missing_side_is_named_and_not_scored(model):
    only_link, nothing = model.predict(
        [Pair("https://t.co/abc", REPORT, claim_image=b"unread"), Pair()], Context()
    )
    assert (only_link.label, only_link.text, only_link.image) == (None, None, None)
    assert "claim has no text" in only_link.notes[0] and "document has no picture" in only_link.notes[1]
    assert nothing.label is None


def test_a_text_of_very_many_tokens_is_cut():
    tokens = reader.tokenise("a;" * 450, "🔥" * 500, reader.ENTAILMENT).tokens()
    assert 300 < len(tokens) <= reader.MAX_TOKENS


def test_another_language_is_flagged(model):
    [analysis] = model.predict([Pair("أغلق الجسر لمدة تسعة أيام في أبريل #news", REPORT)], Context())
    assert "cannot judge" in analysis.doubt


def test_a_claim_that_is_only_quoted_is_not_support(model):
    [analysis] = model.predict(
        [Pair(CLAIM, f"A viral post says: “{CLAIM}” We could not verify this.")], Context()
    )
    assert analysis.text.label != "entailed"


def test_a_caption_is_held_to_more_only_if_it_adds_words(model):
    caption = "Photograph shows a family that was moved from its home in Tarvik during the April floods."
    same, other = find_excerpts([(caption, caption), (caption.replace("Tarvik", "Bergen"), caption)])
    assert (cues(same)[-1], cues(other)[-1]) == (0, 1)
    assert model.predict([Pair(caption, caption)], Context())[0].text.label == "entailed"
