from desk.learning.examples import LabelledRow
from desk.learning.rechecking import most_doubted
from desk.scoring.catalogue import SLOTS
from engine.cases import Pair, PairExample


def test_a_wrong_label_on_a_pair_is_listed_first(workspace):
    labelled = []
    for number in range(20):
        truth, state = ("entailed", "open") if number % 2 else ("refuted", "shut")
        pair = Pair(f"Gate {number} is open.", f"Gate {number} is {state}.")
        example = PairExample(pair, "refuted" if number == 7 else truth, None, str(number))
        labelled.append(LabelledRow(str(number), example, {}))
    assert most_doubted(workspace, SLOTS["pair"], labelled)[0][:3] == ("7", "text_label", "refuted")
