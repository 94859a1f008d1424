"""Which labelled rows reach a model."""

import pytest

from desk.learning.examples import from_rows
from desk.learning.training import Plan, train
from desk.scoring.catalogue import slot_for
from engine.cases import Pair
from engine.errors import FactloupeError
from tests.intake.files import command, read, write


class Learner:
    def fit(self, examples, context):
        return examples


def learned(workspace, folder, table):
    labelled = from_rows(read(write(folder, "a.csv", table)))
    return train(workspace, Plan(slot_for(Pair()), Learner()), labelled, "a.csv")[0]


def test_a_split_counts_in_any_case(workspace, tmp_path):
    table = "text,label,Split\nA,rumor,Train\nB,rumor, TEST \nC,non-rumor,Val\n"
    assert [(each.case.text, each.split) for each in learned(workspace, tmp_path, table)] == [
        ("A", "train"),
        ("C", "dev"),
    ]


@pytest.mark.parametrize("name", ["train", "evaluate"])
def test_an_unknown_split_stops_the_command(workspace, tmp_path, name):
    assert "'holdout'" in str(
        command(name, write(tmp_path, "a.csv", "text,label,split\nA,rumor,holdout\n")).exception
    )


def test_pairs_with_one_label_are_refused_and_a_half_with_one_learns_nothing(workspace, tmp_path):
    table = "claim,document,text_label,image_label\nA,a,refuted,entailed\nB,b,%s,entailed\n"
    with pytest.raises(FactloupeError, match="two different labels, and every text is refuted"):
        learned(workspace, tmp_path, table % "refuted")
    labels = [each.labels for each in learned(workspace, tmp_path, table % "entailed")]
    assert labels == [{"text_label": "refuted"}, {"text_label": "entailed"}]
