import threading

from desk.scoring.turns import Turns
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
