"""Writes and reads items, with the rows that hang from them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from more_itertools import chunked
from sqlalchemy import Connection, Row, RowMapping, Select, Table, bindparam, func, or_, select

from db import item_vectors, search
from db.connection import upsert
from db.states import Scoring, Status
from db.tables import (
    UNSCORED,
    analyses,
    batches,
    corrections,
    item_sources,
    items,
    pictures,
    verdicts,
    withdrawals,
    wordings,
)
from db.tallies import SORT, count_items, count_verdicts, item_tallies

Values: TypeAlias = dict[str, Any]


class Stored(NamedTuple):
    item: RowMapping
    pictures: list[RowMapping]
    verdicts: list[RowMapping]
    analyses: list[RowMapping]
    corrections: list[RowMapping]
    sources: list[RowMapping]
    wordings: list[RowMapping]


_ITEMS = select(
    items, batches.c.opinions.label("opinions_wanted"), batches.c.blind, batches.c.blind_columns
).join(batches)
_BY_ID = _ITEMS.where(items.c.id.in_(bindparam("ids")))
_BY_KEY = _ITEMS.where(items.c.key.in_(bindparam("keys")))
_PARTS = (
    select(pictures).where(pictures.c.item.in_(bindparam("keys"))).order_by(pictures.c.position),
    select(verdicts, withdrawals.c.at.label("withdrawn_at"))
    .outerjoin(withdrawals)
    .where(verdicts.c.item.in_(bindparam("keys")))
    .order_by(verdicts.c.at, verdicts.c.key),
    *(
        select(table).where(table.c.item.in_(bindparam("keys"))).order_by(table.c.key)
        for table in (analyses, corrections, item_sources)
    ),
    select(wordings).where(wordings.c.item.in_(bindparam("keys"))).order_by(wordings.c.at),
)


def with_ids(connection: Connection, ids: Collection[str]) -> list[Stored]:
    return [each for some in chunked(ids, 5000) for each in _whole(connection, _BY_ID, {"ids": some})]


def with_keys(connection: Connection, keys: Sequence[int]) -> list[Stored]:
    """In the order of `keys`."""
    found = {each.item["key"]: each for each in _whole(connection, _BY_KEY, {"keys": list(keys)})}
    return [found[key] for key in keys if key in found]


def after(
    connection: Connection, key: int, limit: int, batch: str | None = None, *, judged: bool = False
) -> list[Stored]:
    query = _ITEMS.where(items.c.key > key).order_by(items.c.key).limit(limit)
    if judged:
        keys = select(verdicts.c.item).distinct().where(verdicts.c.item > key).order_by(verdicts.c.item)
        query = query.where(items.c.key.in_(keys if batch else keys.limit(limit)))
    # The concatenation keeps the batch's indexes out of the plan: they would sort it all for each page.
    return _whole(connection, query if batch is None else query.where(items.c.batch + "" == batch), {})


def _whole(connection: Connection, query: Select[Any], parameters: Values) -> list[Stored]:
    rows = connection.execute(query, parameters).mappings().all()
    if not rows:
        return []
    keys = {"keys": [row["key"] for row in rows]}
    parts: list[dict[int, list[RowMapping]]] = [defaultdict(list) for _ in _PARTS]
    for part, by_item in zip(_PARTS, parts, strict=True):
        for row in connection.execute(part, keys).mappings():
            by_item[row["item"]].append(row)
    return [Stored(row, *(by_item[row["key"]] for by_item in parts)) for row in rows]


def last_key(connection: Connection) -> int:
    return connection.scalar(select(func.max(items.c.key))) or 0


def add(connection: Connection, new: Sequence[Values], names: Sequence[Mapping[int, str]]) -> None:
    """Adds items, and for each the names of its pictures by position."""
    if not new:
        return
    named = [{"name": name} for name in {item["batch"] for item in new}]
    connection.execute(upsert(connection, batches).on_conflict_do_nothing(), named)
    last = last_key(connection)
    connection.execute(items.insert(), new)
    search.index_after(connection, last)
    item_vectors.queue_after(connection, last)
    count_items(connection, ({"status": Status.OPEN, "scoring": Scoring.WAITING} | item for item in new))
    if any(names):
        keys = connection.scalars(select(items.c.key).where(items.c.key > last).order_by(items.c.key))
        rows = [
            {"item": key, "position": position, "name": name}
            for key, by_position in zip(keys, names, strict=True)
            for position, name in by_position.items()
        ]
        connection.execute(pictures.insert(), rows)


def attach(connection: Connection, table: Table, key: int, values: Values) -> None:
    connection.execute(table.insert(), values | {"item": key})


_SORT_OF = select(*items.c[SORT]).where(items.c.key == bindparam("which"))
_CHANGE = items.update().where(items.c.key == bindparam("which"))


def change(connection: Connection, key: int, **values: object) -> None:
    """The one way to update an item, since the tallies must follow."""
    before = connection.execute(_SORT_OF, {"which": key}).mappings().one()
    connection.execute(_CHANGE, {"which": key} | values)
    count_items(connection, came=[dict(before) | values], went=[before])


def unused_pictures(connection: Connection, names: Collection[str]) -> set[str]:
    return set(names) - set(connection.scalars(select(pictures.c.name).where(pictures.c.name.in_(names))))


def scoring_state(connection: Connection, key: int) -> str | None:
    return connection.scalar(select(items.c.scoring).where(items.c.key == key))


def queue_for_scoring(connection: Connection, wanted: Callable[[RowMapping], bool]) -> int:
    """Has the items of each wanted sort, as the tallies name them, scored again. Returns their number."""
    moved = 0
    for sort in item_tallies(connection):
        if wanted(sort) and sort["scoring"] != Scoring.WAITING:
            these = items.update().filter_by(**{name: sort[name] for name in SORT})
            connection.execute(these.values(scoring=Scoring.WAITING))
            count_items(
                connection, came=[dict(sort) | {"scoring": Scoring.WAITING}], went=[sort], each=sort["total"]
            )
            moved += sort["total"]
    return moved


def picture_names(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(pictures.c.name).distinct()).all()


def having_pictures(
    connection: Connection, names: Iterable[str], texts: Collection[str] | None = None
) -> dict[int, str]:
    """The id, by key, of each item that has one of the pictures and, if given, one of the texts."""
    query = select(items.c.key, items.c.id).join(pictures).where(pictures.c.name.in_(bindparam("names")))
    query = query if texts is None else query.where(items.c.text.in_(texts))
    found = (connection.execute(query, {"names": some}).all() for some in chunked(names, 5000))
    return dict(sorted((row.key, row.id) for rows in found for row in rows))


def with_id_like(connection: Connection, *patterns: str) -> Iterable[Row[str, str, str, Any]]:
    """The id, text, document and other columns of each, newest first. It scans only the index of ids."""
    ids = select(items.c.id).where(or_(*map(items.c.id.like, patterns))).correlate(None)
    query = select(items.c.id, items.c.text, items.c.document, items.c.extra).where(items.c.id.in_(ids))
    return connection.execute(query.order_by(items.c.key.desc()).execution_options(yield_per=500))


def set_pictures(connection: Connection, key: int, names: Mapping[int, str]) -> None:
    connection.execute(pictures.delete().where(pictures.c.item == key))
    for position, name in names.items():
        attach(connection, pictures, key, {"position": position, "name": name})


def index_again(connection: Connection, key: int) -> None:
    """After a change of its text or document."""
    search.index_again(connection, key)
    item_vectors.queue_again(connection, key)


def score_afresh(connection: Connection, key: int) -> None:
    """For an item without a verdict whose content has grown. What the model made of it no longer holds."""
    connection.execute(analyses.delete().where(analyses.c.item == key))
    change(connection, key, scoring=Scoring.WAITING, risk=UNSCORED, doubt=UNSCORED, problem=None)


def derived_ids(connection: Connection, id: str) -> Sequence[str]:
    return connection.scalars(select(items.c.id).where(items.c.parent == id).order_by(items.c.key)).all()


def erase(connection: Connection, stored: Stored) -> None:
    """The rows that hang from the item go with it, by their foreign keys."""
    search.forget(connection, stored.item["key"])
    connection.execute(items.delete().where(items.c.key == stored.item["key"]))
    count_items(connection, went=[stored.item])
    for verdict in stored.verdicts:
        if not verdict["withdrawn_at"]:
            count_verdicts(connection, verdict["reviewer"], -1)


def replace_latest_analysis(connection: Connection, key: int, analysis: Values) -> None:
    latest = select(func.max(analyses.c.key)).where(analyses.c.item == key).scalar_subquery()
    connection.execute(analyses.update().where(analyses.c.key == latest).values(analysis=analysis))
