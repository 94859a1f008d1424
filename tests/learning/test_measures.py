import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from desk.learning.comparison import hold_out
from engine.cases import Post, PostExample
from engine.metrics import calibration_error, macro_f1_gain, score_labels
from engine.splits import customary, leaving_out


def example(group, split=""):
    return PostExample(Post(), "rumor", str(group), split=split)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1, max_size=30))
def test_scores_agree_with_scikit_learn(rows):
    truth, said = zip(*rows, strict=True)
    scores = score_labels(truth, said, list(map(str, range(len(rows)))))
    assert scores.accuracy.value == pytest.approx(accuracy_score(truth, said))
    assert scores.macro_f1.value == pytest.approx(
        f1_score(truth, said, labels=sorted(set(truth)), average="macro")
    )
    assert scores.weighted_f1.value == pytest.approx(f1_score(truth, said, average="weighted"))


def test_copies_do_not_narrow_an_interval():
    truth, said, groups = list("aabb" * 5), list("abbb" * 5), list(map(str, range(20)))
    assert (
        score_labels(truth * 9, said * 9, groups * 9).accuracy == score_labels(truth, said, groups).accuracy
    )
    assert macro_f1_gain(truth, said, truth, groups).low > 0


def test_calibration_error_is_the_mean_gap_within_bins():
    assert calibration_error([1, 0, 1, 1], [0.25, 0.25, 0.95, 0.95]) == pytest.approx((0.25 + 0.05) / 2)


def test_a_near_copy_of_a_test_row_trains_only_if_its_split_says_so():
    fold = customary([example(1, "test"), example(1), example(1, "train"), example(2)])
    assert (fold.trains, fold.scored) == ([False, False, True, True], [True, False, False, False])


def test_leaving_out_a_value_leaves_out_its_near_copies():
    first, _ = leaving_out([example(1), example(1), example(2), example(3)], ["a", "b", "b", None])
    assert (first.trains, first.scored) == ([False, False, True, True], [True, False, False, False])


def test_a_comparison_holds_out_whole_groups_that_the_old_model_never_saw():
    examples = [example(at // 2) for at in range(120)]
    held = hold_out(examples, [at < 40 and at % 2 == 0 for at in range(120)])
    assert sum(held) == 40
    assert not any(held[:40])
    assert held[::2] == held[1::2]
    assert not any(hold_out(examples[:30], [False] * 30))
