"""Finds a page of the queue by reading a stretch of an index, however many items there are."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Column, ColumnElement, Connection, FromClause, Select, exists, func, select, text

from db import search
from db.holds import is_live
from db.states import WANTING_OPINIONS, Status
from db.tables import holds, item_terms, items, skips, verdicts, withdrawals
from db.terms import terms_of

CANDIDATES = 1000
"""A search, or a reviewer's items, are ordered among this many of the newest that pass the filters."""
SORTED_AT_MOST = 2000
"""Filters that leave more are applied while the index of the order is read."""
SIFTED_AT_MOST = 100_000
"""If one filter leaves no more, the others are tried on those."""

Conditions: TypeAlias = list[ColumnElement[bool]]

_OTHER = items.alias("other")
_SORTING: dict[str, list[ColumnElement[Any]]] = {
    "risk": [items.c.risk.desc(), items.c.key],
    "doubt": [items.c.doubt.desc(), items.c.key],
    "age": [items.c.key],
    "newest": [items.c.key.desc()],
}


class Place(NamedTuple):
    """Where an item stands in an order. The smaller comes first."""

    rank: float
    key: int


@dataclass(frozen=True)
class QueueQuery:
    lanes: Sequence[tuple[str, str]]
    """The statuses and kinds to look in. Each has a stretch of the indexes to itself."""
    order: str
    batch: str | None = None
    risk: tuple[float, float] | None = None
    phrase: str = ""
    judged_by: str | None = None
    language: str | None = None
    checked: bool | None = None
    copied: bool = False
    holder: str | None = None
    """Who has it in hand, or was assigned it."""


def free_for(reviewer: str, now: datetime, *, sharing: bool) -> Conditions:
    """That the reviewer has not skipped or judged an item, and that it is no colleague's.

    With `sharing`, a hold counts only where opinions are wanted: any other is somebody having a look.
    """
    unheld = ~exists().where(holds.c.item == items.c.key, holds.c.reviewer != reviewer, is_live(now))
    unwanted = (items.c.status + "").not_in(WANTING_OPINIONS)
    # The concatenation keeps the planner on the item's few verdicts, not on the reviewer's many.
    judged = exists().where(
        verdicts.c.item == items.c.key,
        verdicts.c.reviewer + "" == reviewer,
        ~exists().where(withdrawals.c.token == verdicts.c.token),
    )
    return [
        unheld | unwanted if sharing else unheld,
        (func.coalesce(items.c.assignee, reviewer) == reviewer) | unwanted,
        ~exists().where(skips.c.item == items.c.key, skips.c.reviewer == reviewer)
        | (items.c.assignee + "" == reviewer) & ~unwanted,
        (items.c.status != Status.SECOND) | ~judged,
    ]


def count_assigned(connection: Connection, reviewer: str) -> int:
    wanting = (items.c.status + "").in_(WANTING_OPINIONS)
    return connection.scalar(select(func.count()).where(items.c.assignee == reviewer, wanting)) or 0


def distinct_values(connection: Connection, column: Column[str]) -> Iterator[str]:
    """Hops through the column's index, where DISTINCT would read it all."""
    value: str | None = ""
    while value := connection.scalar(select(column).where(column > value).order_by(column).limit(1)):
        yield value


def languages(connection: Connection) -> Iterator[str]:
    return distinct_values(connection, items.c.language)


def group_sizes(connection: Connection, groups: Collection[int]) -> dict[int, int]:
    sizes = select(items.c.copy_group, func.count()).where(items.c.copy_group.in_(list(groups)))
    return dict(connection.execute(sizes.group_by(items.c.copy_group)).all())


class Selection:
    """The items that pass a query and the further conditions `also`.

    `+ 0` and `+ ""` keep a column's indexes out of a plan, so that it starts from the one chosen here.
    """

    def __init__(self, connection: Connection, query: QueueQuery, also: Sequence[Any] = ()) -> None:
        self.connection, self.query, self.also = connection, query, also
        self.among: Sequence[int] | None = None
        self.at_least = 0
        self.among = self._newest_matches() if query.phrase or query.judged_by else self._few_candidates()

    def first(self, limit: int, after: Place | None = None, *, folded: bool = False) -> list[Place]:
        """With `folded`, a group of copies has only the place of its first item that passes."""
        order = self.query.order
        base = select(_rank(items, order), items.c.key)
        if after:
            base = base.where(_follows(order, after))
        if folded:
            ours, theirs = _rank(items, order), _rank(_OTHER, order)
            earlier = (theirs < ours) | ((theirs == ours) & (_OTHER.c.key < items.c.key))
            copy = _OTHER.c.copy_group == items.c.copy_group
            base = base.where(
                items.c.copy_group.is_(None) | ~exists().where(copy, earlier, *self._passes(_OTHER))
            )
        base = base.order_by(*_SORTING[order]).limit(limit)
        found = (Place(*row) for each in self._statements(base) for row in self.connection.execute(each))
        return sorted(found)[:limit]

    def count(self, most: int) -> int:
        if self.at_least >= most:
            return most
        statements = self._statements(select(items.c.key).limit(most))
        counts = (
            self.connection.scalar(select(func.count()).select_from(each.subquery())) for each in statements
        )
        return min(sum(count or 0 for count in counts), most)

    def members(self, groups: Collection[int]) -> dict[int, list[int]]:
        """The keys of each group's items that pass."""
        found = defaultdict(list)
        passing = select(items.c.copy_group, items.c.key).where(items.c.copy_group.in_(list(groups)))
        for group, key in self.connection.execute(passing.where(*self._passes(items)).order_by(items.c.key)):
            found[group].append(key)
        return found

    def _statements(self, base: Select[*tuple[Any, ...]]) -> list[Select[*tuple[Any, ...]]]:
        base = base.where(*self.also, *self._passes(items))
        if self.among is not None:
            return [base.where(items.c.key.in_(self.among))] if self.among else []
        if self.query.batch is not None:
            base = base.where(items.c.batch == self.query.batch)
        if self.query.risk and self.query.order == "risk":
            base = base.where(items.c.risk.between(*self.query.risk))
        return [
            base.where(items.c.status == status, items.c.kind == kind) for status, kind in self.query.lanes
        ]

    def _passes(self, table: FromClause) -> Conditions:
        query, columns = self.query, table.c
        found: Conditions = [
            (columns.status + columns.kind).in_([status + kind for status, kind in query.lanes])
        ]
        for column, value in ((columns.batch, query.batch), (columns.language, query.language)):
            found += [] if value is None else [column + "" == value]
        if query.risk:
            found.append((columns.risk + 0).between(*query.risk))
        if query.checked is not None:
            check = columns.earlier_check + ""
            found.append(check.is_not(None) if query.checked else check.is_(None))
        if query.copied:
            found.append((columns.copy_group + 0).is_not(None))
        if query.holder is not None:
            held = select(holds.c.item).where(holds.c.reviewer == query.holder)
            found.append((columns.assignee + "" == query.holder) | (columns.key + 0).in_(held))
        if self.among is not None and (query.phrase or query.judged_by):
            found.append((columns.key + 0).in_(self.among))
        return found

    def _newest_matches(self) -> list[int]:
        query, base = self.query, select(items.c.key).where(*self.also, *self._passes(items))
        theirs = verdicts.alias()
        if query.judged_by:
            base = base.join(theirs, theirs.c.item == items.c.key).where(theirs.c.reviewer == query.judged_by)
        statements = [
            base.where(items.c.id == query.phrase) if query.phrase else base.order_by(theirs.c.key.desc())
        ]
        if terms := terms_of(query.phrase):
            (key,) = search.having(self.connection, item_terms, terms).subquery().c
            statements.append(base.join(key.table, key == items.c.key).order_by(key.desc()))
        return list({key for each in statements for key in self.connection.scalars(each.limit(CANDIDATES))})

    def _few_candidates(self) -> list[int] | None:
        """The keys that pass, if one of the filters' indexes finds them, and they are few enough to sort."""
        for statements in self._narrowings():
            if any(self.connection.scalar(each.offset(SIFTED_AT_MOST).limit(1)) for each in statements):
                continue
            passing = (each.where(*self._passes(items)).limit(SORTED_AT_MOST + 1) for each in statements)
            found = {key for each in passing for key in self.connection.scalars(each)}
            self.at_least = 0 if self.also else len(found)
            return list(found) if len(found) <= SORTED_AT_MOST else None
        return None

    def _narrowings(self) -> Iterator[list[Select[int]]]:
        """For each filter that has an index of its own, the statements that read it."""
        query, keys = self.query, select(items.c.key)
        in_status = keys.where(items.c.status.in_({status for status, _ in query.lanes}))
        if query.holder is not None:
            held = select(holds.c.item).where(holds.c.reviewer == query.holder)
            yield [in_status.where(items.c.assignee == query.holder), keys.where(items.c.key.in_(held))]
        if query.checked:
            yield [in_status.where(items.c.earlier_check.is_not(None))]
        if query.language is not None:
            yield [in_status.where(items.c.language == query.language)]
        if query.copied:
            yield [keys.where(items.c.copy_group > 0)]
        if query.risk and query.order != "risk":
            within = keys.where(items.c.risk.between(*query.risk))
            yield [
                within.where(items.c.status == status, items.c.kind == kind) for status, kind in query.lanes
            ]


def _rank(table: FromClause, order: str) -> ColumnElement[Any]:
    return table.c.key + 0 if order == "age" else -table.c["key" if order == "newest" else order]


def _follows(order: str, place: Place) -> ColumnElement[bool]:
    if order in ("age", "newest"):
        return items.c.key > place.key if order == "age" else items.c.key < place.key
    column = items.c[order]
    return (column <= -place.rank) & ((column < -place.rank) | (items.c.key > place.key))


def waiting_keys(connection: Connection, kind: str, limit: int) -> Sequence[int]:
    """Items to score: those that somebody is looking at, or else the oldest."""
    waiting = select(items.c.key).where(text("scoring = 'waiting'"), items.c.kind == kind)
    on_screen = connection.scalars(waiting.where(items.c.key.in_(select(holds.c.item)))).all()
    return on_screen or connection.scalars(waiting.order_by(items.c.key).limit(limit)).all()


def compared_keys(connection: Connection, limit: int, batch: str | None) -> Sequence[int]:
    """The newest items that have more than one opinion."""
    query = select(items.c.key).where(text("opinions > 1")).order_by(items.c.key.desc()).limit(limit)
    return connection.scalars(query if batch is None else query.where(items.c.batch + "" == batch)).all()
