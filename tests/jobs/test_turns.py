import threading

from desk.scoring import turns as module
from desk.scoring.turns import Turns, predict_in_turns
from engine.cases import Post
from tests.servers import wait_until


def test_the_screen_goes_first_at_a_checkpoint_and_never_beside_other_work():
    turns, order = Turns(), []

    def work(name, background):
        with turns.taken(background=background):
            order.append(name)

    waiters = [threading.Thread(target=work, args=each) for each in (("scoring", True), ("screen", False))]
    with turns.taken():
        for count, waiter in enumerate(waiters, 1):
            waiter.start()
            wait_until(lambda count=count: len(turns._line) == count)
        assert not order
        turns.give_way()
        order.append("training")
    assert order == ["screen", "scoring", "training"]


def test_a_turn_is_some_texts_or_one_picture_and_results_keep_their_order(workspace, monkeypatch):
    cases, sizes = [Post(str(n), b"picture" if n % 8 == 1 else None) for n in range(20)], []
    monkeypatch.setattr("engine.backbones.device.batch_size", lambda on_cpu: on_cpu)
    monkeypatch.setattr(module, "predict", lambda _, batch, progress: sizes.append(len(batch)) or batch)
    assert predict_in_turns(workspace, cases) == cases
    assert sizes == [16, 1, 1, 1, 1]
