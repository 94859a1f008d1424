import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import DebertaV2Config, DebertaV2Model

from engine.backbones.cache import clear_cache
from engine.backbones.deberta import run_layers
from engine.cases import Pair
from engine.contract import Context
from engine.factify.records import LABELS, PairAnalysis
from engine.factify.text.entailment import ENTAILMENT, MAX_TOKENS, tokenise
from engine.factify.text.policy import TextPolicy
from engine.predictions import Judgement
from engine.sentences import LONGEST, split_sentences
from explain.pair.wording import details, text_headline

CLAIM = "The harbour bridge in Tarvik was closed for nine days in April."
REPORT = "Engineers kept Tarvik's harbour bridge shut for nine days in April while they replaced a cable."
FILLER = "The bakery on the square sells rye bread.\nChildren return to school on Tuesday. "
QUOTED = f"A viral post says: “{CLAIM}”"


def read(model, claim, document):
    return model.predict([Pair(claim, document)], Context())[0]


def marked(document, analysis):
    return [(span.stance, document[span.start : span.end]) for span in analysis.evidence]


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
    assert "of them closely" in analysis.notes[0]


def test_passages_far_apart_are_read_together(model):
    first, second = "Mira Holt founded the Tarvik choir.", "The Tarvik choir toured Japan in 1998."
    document = f"{first} {FILLER * 20}{second} https://example.org/x {FILLER * 20}"
    assert (
        read(model, "The choir that Mira Holt founded toured Japan in 1998.", document).text.label
        == "entailed"
    )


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
    tokens = tokenise("a;" * 450, "🔥" * 500, ENTAILMENT).tokens()
    assert 300 < len(tokens) <= MAX_TOKENS


@pytest.mark.parametrize(
    ("ruling", "label", "stance"),
    [
        ("Having seen the logs, our desk judges the post to be bogus.", "refuted", "refutes"),
        ("Having seen the logs, our desk judges the post to be accurate.", "entailed", "supports"),
    ],
)
@pytest.mark.parametrize(
    "layout", ["{ruling} {filler}{quoted} {filler}", "{quoted} {filler}{ruling} {filler}"]
)
def test_a_ruling_is_found_wherever_it_stands_and_the_restatement_is_no_evidence(
    model, ruling, label, stance, layout
):
    document = layout.format(ruling=ruling, filler=FILLER * 30, quoted=QUOTED)
    analysis = read(model, CLAIM, document)
    assert analysis.text.suggestion == label
    assert marked(document, analysis) == [(stance, ruling)]


def test_a_ruling_on_another_claim_is_not_about_this_one(model):
    document = "A viral post says: “The mayor of Bergen owns a tiger.” This is false."
    assert read(model, CLAIM, document).text.label == "not_entailed"


@pytest.mark.parametrize(
    "document",
    [
        f"{QUOTED} We could not verify this.",
        f"“Wake up. {CLAIM} Nobody tells you,” one user wrote. The city did not comment.",
    ],
)
def test_a_claim_that_is_only_quoted_is_not_support(model, document):
    analysis = read(model, CLAIM, document)
    assert analysis.text.label != "entailed"
    assert analysis.evidence[0].stance == "repeats"


def test_a_short_document_is_not_marked_from_end_to_end(model):
    document = f"{FILLER}{REPORT} {FILLER}"
    analysis = read(model, CLAIM, document)
    assert marked(document, analysis) == [("supports", REPORT)]
    assert text_headline(analysis) == "The document supports the claim"


def test_a_differing_number_is_set_beside_the_claims(model):
    pair = Pair(CLAIM.replace("nine", "forty"), REPORT)
    [analysis] = model.predict([pair], Context())
    assert details(pair, analysis) == ["Another number: “forty” in the claim, “nine” in the document."]


def test_a_claim_whose_parts_fare_differently_is_supported_partly(model):
    pair = Pair(f"{CLAIM[:-1]}, and the mayor resigned over the repairs.", REPORT)
    [analysis] = model.predict([pair], Context())
    assert "partly" in text_headline(analysis) and analysis.text.suggestion != "entailed"
    assert details(pair, analysis)[0] == f"Supported: “{CLAIM[:-1]}”"


def test_a_caption_that_the_document_repeats_word_for_word_is_supported(model):
    caption = "Photograph shows a family that was moved from its home in Tarvik during the April floods."
    assert read(model, caption, caption).text.label == "entailed"


def test_a_claim_and_a_document_may_be_in_different_languages(model):
    spanish = "El puente del puerto de Tarvik estuvo cerrado nueve días en abril."
    denial = "El puente del puerto de Tarvik nunca estuvo cerrado: siguió abierto durante todo abril."
    supported, refuted = model.predict([Pair(spanish, REPORT), Pair(CLAIM, denial)], Context())
    assert (supported.text.label, supported.language, supported.doubt) == ("entailed", "es", None)
    assert (refuted.text.label, refuted.language) == ("refuted", "en")


@pytest.mark.parametrize(
    "claim", ["Sataman silta oli suljettuna yhdeksän päivää huhtikuussa.", "xqz vbnm wrtp lkjh"]
)
def test_an_untaught_language_and_gibberish_get_no_suggestion(model, claim):
    analysis = read(model, claim, REPORT)
    assert analysis.doubt and analysis.suggestion == analysis.text.suggestion == "unsure"
    assert analysis.risk == 0


@given(st.lists(st.floats(0.01, 1), min_size=3, max_size=3), st.booleans())
def test_a_label_is_suggested_only_when_likely_and_a_restated_claim_needs_more(weights, restated):
    chances = {label: weight / sum(weights) for label, weight in zip(LABELS, weights, strict=True)}
    likeliest = Judgement(label=max(chances, key=chances.get), probabilities=chances)
    found = TextPolicy(sure=0.8, restated_support=0.6).applied(likeliest, restated)
    assert found.suggestion == (likeliest.label if max(chances.values()) >= 0.8 else "unsure")
    held_back = restated and likeliest.label == "entailed" and chances["entailed"] < 0.6
    assert (found.label != likeliest.label) == held_back


def test_an_unsure_pair_says_so_and_is_still_sorted_by_its_risk():
    chances = {"entailed": 0.3, "not_entailed": 0.1, "refuted": 0.6}
    text = TextPolicy().applied(Judgement(label="refuted", probabilities=chances))
    analysis = PairAnalysis(model="any", label="Refute", text=text, image=None)
    assert (analysis.suggestion, analysis.usable, analysis.risk) == ("unsure", {}, 0.6)
    assert text_headline(analysis).startswith("Unsure")
