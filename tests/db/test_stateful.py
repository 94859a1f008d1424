"""Several reviewers at one desk, in any order, against a plain model of what each has done."""

import itertools
from dataclasses import dataclass, field

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from sqlalchemy import select

from db import tables
from desk.records import Verdict, new_token
from desk.review import inbox, queue
from desk.review.people import ALONE
from desk.review.rules import may_copy
from desk.review.undoing import last_step, undo
from desk.review.verdicts import followers, save_verdict
from desk.states import WANTING_OPINIONS
from desk.storage import store
from desk.storage.erasure import erase_item
from desk.storage.loading import every_item, find_item
from desk.storage.settings import set_review
from engine.errors import FactloupeError
from tests.desks import add_posts, assert_counters_are_right

NAMES = ("Ada", "Ben", "Cy")
ITEMS = 6
reviewers, places = st.sampled_from(NAMES), st.integers(0, ITEMS - 1)


@dataclass
class Done:
    """One step, by the ids of its items."""

    kind: str
    ids: list[str]
    verdicts: set[tuple[str, str]] = field(default_factory=set)
    """The item's id and the token of each."""
    assignees: dict[str, str | None] = field(default_factory=dict)


class Desk(RuleBasedStateMachine):
    """A screen shows what was last drawn on it, however the desk has changed since."""

    def __init__(self, workspace, batch):
        super().__init__()
        self.workspace, self.batch, self.filters = workspace, batch, queue.Filters(batch=batch)
        add_posts(workspace, ITEMS, batch, f"{batch}-")
        set_review(workspace, batch, 2, blind=False)
        self.ids = [f"{batch}-{place}" for place in range(ITEMS)]
        self.names = {name: f"{name} {batch}" for name in NAMES}
        self.screens, self.undo_buttons = dict.fromkeys(NAMES), dict.fromkeys(NAMES)
        self.done = {name: [] for name in NAMES}
        self.assignees = dict.fromkeys(self.ids)
        self.meant = {}
        for place, name in enumerate(NAMES):
            self.assign("Cy", name, 2 * place)
        for name in NAMES:
            self.take(name)

    @rule(who=reviewers)
    def take(self, who):
        """Draws the page."""
        self.screens[who] = queue.next_item(self.workspace, self.names[who], self.filters)
        self.undo_buttons[who] = last_step(self.workspace, self.names[who])

    @rule(who=reviewers, place=places)
    def open(self, who, place):
        if self.succeeds(queue.take_item, self.workspace, self.names[who], self.ids[place]):
            self.forget_skip(who, self.ids[place])
            self.take(who)
            assert self.screens[who].id == self.ids[place]

    @rule(who=reviewers, label=st.sampled_from(["rumor", "non-rumor"]), copy_to=st.sets(places, max_size=2))
    def save(self, who, label, copy_to):
        if not (shown := self.screens[who]):
            return self.take(who)
        name, ticked = (
            self.names[who],
            [find_item(self.workspace, self.ids[place]) for place in sorted(copy_to)],
        )
        offered = [each for each in ticked if each and each.id != shown.id and may_copy(shown, each, name)]
        copies = list(dict.fromkeys(each.id for each in (*offered, *followers(self.workspace, shown, name))))
        verdict = Verdict(reviewer=name, label=label, note=(note := new_token()))
        self.meant[note] = shown.id, copies
        before = self.standing()
        if self.succeeds(save_verdict, self.workspace, shown.id, verdict, None, copies, ALONE, shown):
            self.record(who, "verdict", [shown.id, *copies], before)
        else:
            assert find_item(self.workspace, shown.id) != shown
            self.forget_skip(who, shown.id)
        self.take(who)

    @rule(who=reviewers)
    def skip(self, who):
        if (shown := self.screens[who]) and self.succeeds(
            queue.skip_item, self.workspace, self.names[who], shown.id
        ):
            self.forget_skip(who, shown.id)
            self.record(who, "skip", [shown.id], self.standing())
        self.take(who)

    @rule(who=reviewers, chosen=st.sets(places, min_size=1, max_size=3))
    def sweep(self, who, chosen):
        before, keys = self.standing(), self.keys(chosen)
        if inbox.sweep(self.workspace, self.names[who], list(keys)):
            swept = {id for id, _ in self.standing() - before}
            assert swept <= set(keys.values())
            self.record(who, "sweep", sorted(swept), before)
        self.take(who)

    @rule(who=reviewers, to=reviewers, place=places)
    def assign(self, who, to, place):
        if inbox.assign(self.workspace, self.names[who], list(self.keys([place])), self.names[to], ALONE):
            id = self.ids[place]
            self.done[who].append(Done("assignment", [id], assignees={id: self.assignees[id]}))
            self.assignees[id] = self.names[to]
        self.take(who)

    @rule(who=reviewers, times=st.integers(1, 3))
    def undo(self, who, times):
        for _ in range(times):
            if button := self.undo_buttons[who]:
                self.undo_once(who, button)
            self.take(who)

    @rule(place=places)
    def erase(self, place):
        if self.succeeds(erase_item, self.workspace, id := self.ids[place]):
            del self.assignees[id]
            for steps in self.done.values():
                for step in steps:
                    step.ids = [each for each in step.ids if each != id]
                    step.verdicts = {each for each in step.verdicts if each[0] != id}
                    step.assignees.pop(id, None)
                steps[:] = [step for step in steps if step.ids]

    @invariant()
    def the_desk_holds_what_people_did(self):
        items = list(every_item(self.workspace, self.batch))
        for item in items:
            for verdict in (each for each in item.verdicts if not each.bulk):
                on_screen, copies = self.meant[verdict.note]
                assert (verdict.copied_from or item.id) == on_screen
                assert item.id in (on_screen, *copies)
        steps = [step for steps in self.done.values() for step in steps]
        assert self.standing(items) == {verdict for step in steps for verdict in step.verdicts}
        assert {item.id: item.assignee for item in items} == self.assignees
        with store.reading(self.workspace) as connection:
            skips = set(connection.execute(select(tables.skips.c.reviewer, tables.skips.c.item)).all())
        for who, item in itertools.product(NAMES, items):
            skipped = any(step.kind == "skip" and step.ids == [item.id] for step in self.done[who])
            if skipped or (item.status in WANTING_OPINIONS and self.names[who] not in item.opinions):
                assert ((self.names[who], item.key) in skips) == skipped

    def undo_once(self, who, button):
        before = self.standing()
        try:
            why_not = undo(self.workspace, self.names[who], button.token)
        except FactloupeError:
            assert self.standing() == before
            assert last_step(self.workspace, self.names[who]) != button
            return
        step = self.done[who].pop()
        assert (button.kind, before - self.standing()) == (step.kind, step.verdicts)
        self.assignees |= step.assignees
        if step.kind in ("verdict", "skip"):
            self.forget_skip(who, step.ids[0])
            in_hand = queue.next_item(self.workspace, self.names[who], self.filters)
            assert (in_hand and in_hand.id) == step.ids[0] or (why_not and step.kind == "skip")

    def record(self, who, kind, ids, before):
        released = {id: self.names[who] for id in ids if self.assignees[id] == self.names[who]}
        self.assignees |= dict.fromkeys(released)
        self.done[who].append(Done(kind, ids, self.standing() - before, released))

    def forget_skip(self, who, id):
        self.done[who] = [step for step in self.done[who] if (step.kind, step.ids) != ("skip", [id])]

    def standing(self, items=None):
        items = every_item(self.workspace, self.batch) if items is None else items
        return {(item.id, verdict.token) for item in items for verdict in item.standing}

    def keys(self, chosen):
        return {item.key: item.id for place in chosen if (item := find_item(self.workspace, self.ids[place]))}

    @staticmethod
    def succeeds(work, *arguments):
        try:
            work(*arguments)
        except FactloupeError:
            return False
        return True


def test_every_verdict_is_on_the_item_that_was_on_screen_and_undo_reverses_the_last_step(workspace):
    batches = (f"run{number}" for number in itertools.count())
    quick = settings(max_examples=10, stateful_step_count=30)
    run_state_machine_as_test(lambda: Desk(workspace, next(batches)), settings=quick)
    assert_counters_are_right(workspace)
