"""Finds and counts verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Row, and_, exists, false, func, select, text

from db import search
from db.queue import distinct_values
from db.states import WANTING_OPINIONS
from db.tables import batches, item_terms, items, verdict_terms, verdicts, withdrawals
from db.terms import terms_of

MOST_TERMS = 40
"""A longer phrase is searched by its beginning."""

_UNDONE = exists().where(withdrawals.c.token == verdicts.c.token)


@dataclass(frozen=True)
class HistoryQuery:
    search: str = ""
    reviewer: str | None = None
    label: tuple[str, str] | None = None
    """A question and its answer."""
    rating: str | None = None
    batch: str | None = None
    since: datetime | None = None
    before: datetime | None = None


def newest(
    connection: Connection, query: HistoryQuery, viewer: str | None, limit: int, offset: int
) -> Sequence[Row[int, str]]:
    """The item's key and the token of each verdict that blind review does not hide from the viewer."""
    equal = {
        verdicts.c.reviewer: query.reviewer,
        verdicts.c.rating: query.rating,
        items.c.batch + "": query.batch,
    }
    conditions = [each == value for each, value in equal.items() if value is not None]
    if query.label:
        conditions.append(verdicts.c[query.label[0]] == query.label[1])
    if query.since:
        conditions.append(verdicts.c.at >= query.since)
    if query.before:
        conditions.append(verdicts.c.at < query.before)
    if query.search:
        conditions.append(_mentions(connection, query.search))
    found = select(verdicts.c.item, verdicts.c.token).select_from(verdicts.join(items).join(batches))
    found = found.where(*conditions, ~_is_hidden(viewer)).order_by(verdicts.c.key.desc())
    return connection.execute(found.limit(limit).offset(offset)).all()


def counts_since(connection: Connection, moment: datetime) -> dict[str, int]:
    """The number of items that each reviewer has judged since then."""
    judged = select(name := verdicts.c.reviewer + text("''"), func.count(verdicts.c.item.distinct()))
    judged = judged.where(verdicts.c.at >= moment, ~_UNDONE).group_by(name)
    return dict(connection.execute(judged).all())


def ratings(connection: Connection) -> Iterator[str]:
    return distinct_values(connection, verdicts.c.rating)


def _mentions(connection: Connection, phrase: str) -> ColumnElement[bool]:
    """Each term is in the verdict or in its item, or the phrase is the item's id."""
    each = [
        verdicts.c.key.in_(search.having(connection, verdict_terms, [term]))
        | verdicts.c.item.in_(search.having(connection, item_terms, [term]))
        for term in terms_of(phrase)[:MOST_TERMS]
    ]
    return (and_(*each) if each else false()) | (items.c.id == phrase)


def _is_hidden(viewer: str | None) -> ColumnElement[bool]:
    """As `desk.review.rules.visible` has it. Left to that, a filter's count would give answers away."""
    own = verdicts.alias()
    has_opinion = exists().where(
        own.c.item == items.c.key,
        own.c.reviewer + "" == (viewer or ""),
        ~own.c.adjudicated,
        ~exists().where(withdrawals.c.token == own.c.token),
    )
    unfinished = batches.c.blind & (items.c.status + "").in_(WANTING_OPINIONS)
    return unfinished & (verdicts.c.reviewer != (viewer or "")) & ~has_opinion
