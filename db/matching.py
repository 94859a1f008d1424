"""Stores fingerprints, and finds the items that share most buckets with one."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import Connection, bindparam, func, select

from db import settings
from db.states import Status
from db.tables import buckets, fingerprints, items, pictures

MAX_HITS = 20_000
"""Bounds the look-up of a post that has been copied a great many times."""

_hits = select(buckets.c.item).where(buckets.c.bucket.in_(bindparam("probes"))).limit(MAX_HITS).subquery()
_votes = select(_hits.c.item, func.count().label("votes")).group_by(_hits.c.item).subquery()
_CANDIDATES = (
    select(_votes.c.item, items.c.status != Status.OPEN)
    .join(items, items.c.key == _votes.c.item)
    .order_by(_votes.c.votes.desc(), _votes.c.item)
)


def add(
    connection: Connection, prints: Mapping[int, Mapping[str, bytes]], places: Mapping[int, Collection[int]]
) -> None:
    """Both by the item's key. Items that were erased meanwhile are left out."""
    keys = connection.scalars(select(items.c.key).where(items.c.key.in_(list(prints)))).all()
    if rows := [
        {"item": key, "part": part, "content": each} for key in keys for part, each in prints[key].items()
    ]:
        connection.execute(fingerprints.insert(), rows)
        connection.execute(
            buckets.insert(), [{"item": key, "bucket": each} for key in keys for each in places[key]]
        )


def reached(connection: Connection) -> int:
    """Items have their fingerprints up to this key."""
    return settings.read(connection, "fingerprinted up to", 0)


def reach(connection: Connection, key: int) -> None:
    settings.write(connection, "fingerprinted up to", key)


def forget(connection: Connection, key: int) -> None:
    """So that the item's fingerprints are made again."""
    for table in (fingerprints, buckets):
        connection.execute(table.delete().where(table.c.item == key))
    reach(connection, min(reached(connection), key - 1))
    settings.write(connection, "grouped up to", min(grouped(connection), key - 1))


def grouped(connection: Connection) -> int:
    """Posts have been put with their near-copies up to this key."""
    return settings.read(connection, "grouped up to", 0)


def group(connection: Connection, originals: Mapping[int, int], up_to: int) -> dict[int, list[int]]:
    """Puts each post in the group of the earlier one that it copies. Returns each group's new members."""
    grown = defaultdict(list)
    for key, original in sorted(originals.items()):
        found = connection.execute(select(items.c.copy_group).where(items.c.key == original)).first()
        if found:  # Unless it was erased meanwhile.
            grown[name := found.copy_group or original].append(key)
            connection.execute(items.update().where(items.c.key.in_([key, original])).values(copy_group=name))
    settings.write(connection, "grouped up to", up_to)
    return grown


def members(connection: Connection, group: int, limit: int) -> Sequence[int]:
    """The oldest posts of a group."""
    found = select(items.c.key).where(items.c.copy_group == group).order_by(items.c.key)
    return connection.scalars(found.limit(limit)).all()


def posts_among(connection: Connection, keys: Collection[int]) -> Sequence[int]:
    found = select(items.c.key).where(items.c.key.in_(list(keys)), items.c.kind + "" == "post")
    return connection.scalars(found.order_by(items.c.key)).all()


def with_picture(connection: Connection, name: str, limit: int) -> Sequence[int]:
    """Items with this very file, unless it is their document's."""
    having = select(pictures.c.item).where(pictures.c.name == name, pictures.c.position != 1)
    return connection.scalars(having.limit(limit)).all()


def judged_with_picture(connection: Connection, digest: str, limit: int) -> Sequence[int]:
    """Items with a verdict that have the file with this digest."""
    having = select(items.c.key).join(pictures).where(pictures.c.name.between(digest, f"{digest}z"))
    return connection.scalars(having.where(items.c.opinions > 0).order_by(items.c.key).limit(limit)).all()


def candidates(connection: Connection, probes: Collection[int], limit: int) -> list[int]:
    """The likeliest `limit` with a verdict and as many without, so that neither crowds out the other."""
    found: dict[bool, list[int]] = {True: [], False: []}
    for key, judged in connection.execute(_CANDIDATES, {"probes": list(probes)}):
        found[judged].append(key)
    return found[True][:limit] + found[False][:limit]


def prints_of(connection: Connection, keys: Collection[int]) -> dict[int, dict[str, bytes]]:
    found: dict[int, dict[str, bytes]] = defaultdict(dict)
    for row in connection.execute(select(fingerprints).where(fingerprints.c.item.in_(list(keys)))):
        found[row.item][row.part] = row.content
    return found


def sharing_a_file(connection: Connection, keys: Collection[int], limit: int) -> Sequence[int]:
    """Items that have the very file of one of these. Of one with several pictures, none is followed."""
    own = select(func.min(pictures.c.name)).where(pictures.c.item.in_(list(keys)), pictures.c.position != 1)
    names = own.group_by(pictures.c.item).having(func.count() == 1)
    having = select(pictures.c.item).where(pictures.c.name.in_(names), pictures.c.position != 1)
    return connection.scalars(having.order_by(pictures.c.item).limit(limit)).all()
