from benchmarks.desk import crashes
from tests.desks import assert_counters_are_right
from tests.servers import Server


def test_each_confirmed_verdict_is_stored_once_though_the_server_is_killed(workspace, tmp_path):
    server = Server(tmp_path)
    try:
        found = crashes.run(workspace, server, verdicts=150, kills=2)
    finally:
        server.kill()
    faults = [found[name] for name in ("lost", "doubled_or_misplaced", "items_without_exactly_one")]
    assert (found["confirmed"], faults) == (150, [0, 0, 0])
    assert_counters_are_right(workspace)
