"""Each equation of the paper against a small case worked out without the code under test."""

import math

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from scipy.special import expit, softmax

from engine.entities.records import Entity
from engine.graph.graph import open_graph
from engine.khicl.blocks.classifier import Term
from engine.khicl.blocks.dictionary import JointDictionary
from engine.khicl.blocks.encoders import ImageEncoder, TextEncoder
from engine.khicl.blocks.fusion import Pool, aggregate, compare
from engine.khicl.blocks.pairs import EntityPair, nearest_and_farthest, select_pairs
from engine.khicl.blocks.signed_attention import SignedAttention
from engine.khicl.settings import KhiclSettings


@pytest.fixture(autouse=True)
def seeded_without_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def linear(layer, x):
    return x @ layer.weight.numpy().T + layer.bias.numpy()


def lstm(layer, sequence):
    w_in, w_state, b_in, b_state = (weight.detach().numpy() for weight in layer.parameters())
    state = cell = np.zeros(layer.hidden_size)
    states = []
    for x in sequence:
        enter, forget, candidate, leave = np.split(w_in @ x + b_in + w_state @ state + b_state, 4)
        cell = expit(forget) * cell + expit(enter) * np.tanh(candidate)
        states.append(state := expit(leave) * np.tanh(cell))
    return np.array(states)


def test_eq_1_reads_the_tokens_both_ways_and_never_the_padding():
    encoder, tokens = TextEncoder(3, 4), torch.randn(1, 5, 3)
    real = tokens[0, :3].numpy()
    both = np.hstack([lstm(encoder.ahead, real), lstm(encoder.back, real[::-1])[::-1]])
    found = encoder(tokens, torch.tensor([[True, True, True, False, False]]))
    assert_allclose(found[0, :3], linear(encoder.project, both), atol=1e-6)


def test_eq_2_convolves_normalises_and_rectifies():
    encoder = ImageEncoder(2, 1).eval()
    encoder.convolve.weight.copy_(torch.tensor([[1.0, 2.0]]))
    encoder.convolve.bias.fill_(1)
    encoder.normalise.running_mean.fill_(2)
    encoder.normalise.running_var.fill_(4)
    # Convolved: 8 and 0. Normalised: 3 and -1.
    found = encoder(torch.tensor([[[1.0, 3.0], [1.0, -1.0]]]), torch.tensor([True]))
    assert_allclose(found.flatten(), [3, 0], atol=1e-4)


def test_eq_3_rebuilds_each_position_from_the_atoms():
    dictionary, sequence = JointDictionary(atoms=3, width=4, heads=2), torch.randn(2, 2, 4)
    atoms, attention = dictionary.atoms.numpy(), dictionary.attention
    to_query, to_key, to_value = np.split(attention.in_proj_weight.numpy(), 3)
    queries, keys, values = sequence[1].numpy() @ to_query.T, atoms @ to_key.T, atoms @ to_value.T
    heads = [
        softmax(queries[:, h] @ keys[:, h].T / math.sqrt(2), axis=1) @ values[:, h]
        for h in (slice(2), slice(2, 4))
    ]
    rebuilt = linear(attention.out_proj, np.hstack(heads))
    first, _, second = dictionary.feed_forward
    assert_allclose(
        dictionary(sequence)[1], rebuilt + linear(second, linear(first, rebuilt).clip(0)), atol=1e-5
    )


def test_eq_4_averages_the_real_positions_and_gives_zeros_for_none():
    pool = Pool(2)
    pool.project.weight.copy_(torch.tensor([[1.0, 1.0], [0.0, 2.0]]))
    pool.project.bias.fill_(1)
    sequence = torch.tensor([[1.0, 2.0], [3.0, 4.0], [99.0, 99.0]]).expand(2, 3, 2)
    assert pool(sequence, torch.tensor([[True, True, False], [False] * 3])).tolist() == [[6, 7], [0, 0]]


def test_eq_5_to_7_compare_and_aggregate():
    text, text_aligned, image, image_aligned = torch.tensor([[5.0, 1], [2, 3], [4, 4], [-1, 2]])
    assert compare(text, text_aligned, image, image_aligned).tolist() == [3, -2, -2, -4, 5, 2]
    assert aggregate(text_aligned, image_aligned).tolist() == [2, 3, -2, 6, -1, 2]


def test_eq_8_and_9_pair_each_linked_entity_once():
    found = [("a", "text"), ("b", "text"), (None, "text"), ("a", "text"), ("a", "object"), ("c", "ocr")]
    graph = open_graph()
    nodes = {key: graph.likeliest(name) for key, name in zip("abc", ("shark", "sea", "car"), strict=True)}
    entities = [Entity.of(nodes.get(key), "x", source) for key, source in found]
    chosen = select_pairs(graph, entities, KhiclSettings(top_k=9)).pairs
    sets = [{(pair.first, pair.second) for slot, pair in chosen.items() if slot[0] == at} for at in range(3)]
    assert sets == [{(0, 1)}, {(0, 4), (0, 5), (1, 4), (1, 5)}, {(4, 5)}]


def test_top_k_takes_both_ends_and_lets_them_overlap():
    pairs = [EntityPair(at, at, None, np.zeros(100), distance) for at, distance in enumerate([0.5, 0.1, 0.9])]
    _, distances, mask = nearest_and_farthest([pairs, [], pairs[:1]], top_k=2).tensors
    assert_allclose(distances[0], [[0.1, 0.5], [0.9, 0.5]])
    assert mask.sum(-1).tolist() == [[2, 2], [0, 0], [1, 1]]


def attend(distances, mask=(True, True)):
    """Two pairs whose scaled scores are ln 3 and 0, at both ends."""
    attention = SignedAttention(1, 4)
    attention.query.weight.copy_(torch.tensor([[2 * math.log(3)], [0], [0], [0]]))
    pairs = torch.eye(4)[:2].expand(1, 1, 2, 2, 4)
    found = attention(
        torch.ones(1, 1),
        pairs,
        torch.tensor(distances).expand(1, 1, 2, 2),
        torch.tensor(mask).expand(1, 1, 2, 2),
    )
    return found.signed[0, 0], found.shares[0, 0]


def test_eq_14_favours_the_like_and_the_near():
    signed, shares = attend([0.5, 0.25])
    assert_allclose(signed[0], [3 / 4, 1 / 4], atol=1e-6)
    assert_allclose(shares[0], [1.5 / 2.5, 1 / 2.5], atol=1e-6)


def test_eq_15_is_negative_and_favours_the_unlike_and_the_far():
    signed, shares = attend([0.5, 0.25])
    assert_allclose(signed[1], [-1 / 4, -3 / 4], atol=1e-6)
    assert_allclose(shares[1], [0.125 / 0.3125, 0.1875 / 0.3125], atol=1e-6)


def test_attention_survives_a_distance_of_zero_and_an_empty_set():
    assert_allclose(attend([0.0, 0.5])[1].sum(-1), [1, 1], atol=1e-6)
    assert not attend([1.0, 1.0], mask=(False, False))[1].any()


def test_eq_16_keeps_its_sum_when_a_block_is_centred_and_a_constant_block_counts_for_nothing():
    term, block = Term(2), torch.tensor([3.0, 1.0])
    term.weight.copy_(torch.tensor([2.0, -1.0]))
    assert term(block) == 5
    assert term.recentre(block) == 5
    assert term(block) == 0
