"""The tables. A change here needs a migration in `migrations/versions`."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    text,
)

from db.states import EntryKind, JobState, Role, Scoring, Status, StepKind

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

UNSCORED = -1.0
"""The risk and doubt of an item without an analysis. It sorts last in both databases, unlike NULL."""


class Moment(TypeDecorator[datetime]):
    """A time kept in UTC, since SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


def _key() -> Column[int]:
    return Column("key", Integer, primary_key=True)


def _item(**options: Any) -> Column[int]:
    return Column("item", ForeignKey("items.key", ondelete="CASCADE"), nullable=False, **options)


def _one_of(column: str, values: Iterable[str]) -> CheckConstraint:
    return CheckConstraint(f"{column} IN ({', '.join(repr(str(value)) for value in values)})", name=column)


def _sort_constraints() -> list[CheckConstraint]:
    return [_one_of("kind", ("post", "pair")), _one_of("status", Status), _one_of("scoring", Scoring)]


batches = Table(
    "batches",
    metadata,
    Column("name", Text, primary_key=True),
    Column("opinions", Integer, nullable=False, server_default="1"),
    Column("blind", Boolean, nullable=False, server_default="0"),
    Column("blind_columns", JSON, nullable=False, server_default="[]"),
)

items = Table(
    "items",
    metadata,
    _key(),
    Column("id", Text, nullable=False, unique=True),
    Column("batch", ForeignKey("batches.name"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("added_at", Moment, nullable=False),
    Column("parent", Text),
    # Up to `problem`, these follow from the verdicts and analyses, and are kept here to be indexed.
    Column("status", Text, nullable=False, server_default=Status.OPEN),
    Column("opinions", Integer, nullable=False, server_default="0"),
    Column("risk", Double, nullable=False, server_default=str(UNSCORED)),
    Column("doubt", Double, nullable=False, server_default=str(UNSCORED)),
    Column("scoring", Text, nullable=False, server_default=Scoring.WAITING),
    Column("problem", Text),
    Column("label", Text),
    Column("text_label", Text),
    Column("image_label", Text),
    Column("extra", JSON, nullable=False),
    Column("text", Text, nullable=False),
    Column("document", Text, nullable=False),
    Column("missing_images", Integer, nullable=False, server_default="0"),
    Column("copy_group", Integer),
    Column("language", Text),
    Column("earlier_check", Text),  # Who rated the same claim, and how. It follows from the library.
    Column("assignee", Text),
    *_sort_constraints(),
    # Every order of the queue can be read straight from an index, within a batch or across them.
    Index("ix_items_by_age", "status", "kind", "key"),
    Index("ix_items_by_risk", "status", "kind", text("risk DESC"), "key"),
    Index("ix_items_by_doubt", "status", "kind", text("doubt DESC"), "key"),
    Index("ix_items_of_batch_by_age", "batch", "status", "kind", "key"),
    Index("ix_items_of_batch_by_risk", "batch", "status", "kind", text("risk DESC"), "key"),
    Index("ix_items_of_batch_by_doubt", "batch", "status", "kind", text("doubt DESC"), "key"),
    *(
        Index(f"ix_items_{name}", *columns.split(), sqlite_where=text(where), postgresql_where=text(where))
        for name, columns, where in [
            ("waiting", "kind key", "scoring = 'waiting'"),
            ("compared", "key", "opinions > 1"),
            ("copies", "copy_group", "copy_group IS NOT NULL"),
            ("derived", "parent", "parent IS NOT NULL"),
            ("language", "language status", "language IS NOT NULL"),
            ("checked", "status", "earlier_check IS NOT NULL"),
            ("assigned", "assignee status", "assignee IS NOT NULL"),
        ]
    ),
    sqlite_autoincrement=True,  # The key of an erased item is never given to another.
)

tallies = Table(
    "tallies",
    metadata,
    Column("batch", ForeignKey("batches.name"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("status", Text, primary_key=True),
    Column("scoring", Text, primary_key=True),
    Column("total", Integer, nullable=False),
    *_sort_constraints(),
)
"""How many items there are of each sort, so that no page counts them."""

pictures = Table(
    "pictures",
    metadata,
    _item(primary_key=True),
    # 0 is the post's or the claim's, 1 the document's, and the rest are a post's further pictures.
    Column("position", Integer, primary_key=True),
    Column("name", Text, nullable=False, index=True),
)

analyses = Table(
    "analyses",
    metadata,
    _key(),
    _item(index=True),
    Column("at", Moment, nullable=False),
    Column("analysis", JSON, nullable=False),
)

corrections = Table(
    "corrections",
    metadata,
    _key(),
    _item(index=True),
    Column("at", Moment, nullable=False),
    Column("reviewer", Text, nullable=False),
    Column("entities", JSON, nullable=False),
)

verdicts = Table(
    "verdicts",
    metadata,
    _key(),
    _item(index=True),
    Column("token", Text, nullable=False, unique=True),
    Column("at", Moment, nullable=False, index=True),
    Column("reviewer", Text, nullable=False),
    Column("label", Text),
    Column("text_label", Text),
    Column("image_label", Text),
    Column("rating", Text, index=True),
    Column("sources", JSON, nullable=False),
    Column("article_url", Text),
    Column("note", Text, nullable=False),
    Column("model", Text),
    Column("suggestion", Text),
    Column("blind", Boolean, nullable=False),
    Column("adjudicated", Boolean, nullable=False),
    Column("copied_from", Text),
    Column("explanation", Text, nullable=False, server_default=""),
    Column("evidence", JSON, nullable=False, server_default="[]"),
    Column("bulk", Boolean, nullable=False, server_default="0"),
    Column("counts_from", Moment),
    Index("ix_verdicts_of_reviewer", "reviewer", "key"),
)
"""Append-only: a trigger refuses any update, and any deletion but that of the whole item."""

withdrawals = Table(
    "withdrawals",
    metadata,
    Column("token", ForeignKey("verdicts.token", ondelete="CASCADE"), primary_key=True),
    Column("at", Moment, nullable=False),
)

reviewers = Table(
    "reviewers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("total", Integer, nullable=False),
)
"""How many verdicts each has given and not withdrawn."""

holds = Table(
    "holds",
    metadata,
    Column("reviewer", Text, primary_key=True),
    _item(index=True),
    Column("until", Moment, nullable=False),
)
"""Each reviewer's item in hand. Several may have the same one, as when one of them corrects a verdict."""

skips = Table(
    "skips",
    metadata,
    _item(primary_key=True),
    Column("reviewer", Text, primary_key=True, index=True),
)

steps = Table(
    "steps",
    metadata,
    _key(),
    Column("reviewer", Text, nullable=False),
    Column("token", Text, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    _item(index=True),
    Column("assignee", Text),  # The item's, before the step.
    _one_of("kind", StepKind),
    Index("ix_steps_of_reviewer", "reviewer", "key"),
)
"""What each reviewer can undo, with a row for each item of a step."""

drafts = Table(
    "drafts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("reviewer", Text, primary_key=True),
    Column("item", ForeignKey("items.key", ondelete="CASCADE"), index=True),  # NULL until a case is stored.
    Column("at", Moment, nullable=False),
    Column("content", JSON, nullable=False),
)
"""What was typed into a verdict form and not yet saved."""

wordings = Table(
    "wordings",
    metadata,
    _item(primary_key=True),
    Column("reviewer", Text, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("claim", Text, nullable=False),
    Column("claimant", Text, nullable=False),
)

item_sources = Table(
    "item_sources",
    metadata,
    _key(),
    _item(),
    Column("token", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Column("changed_at", Moment, nullable=False),
    Column("reviewer", Text, nullable=False),
    Column("url", Text),
    Column("title", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("remarks", Text, nullable=False),
    Column("picture", Text),
    Column("cites", Text),
    Column("quotes", JSON, nullable=False),
    Column("stance", Text),
    Column("removed", Boolean, nullable=False),
    UniqueConstraint("item", "token"),
)


def _terms(name: str, owner: str) -> Table:
    """What `db.search` indexes: the terms of each row of the owner, with spaces between."""
    key = Column[int]("owner", ForeignKey(owner, ondelete="CASCADE"), primary_key=True, autoincrement=False)
    return Table(name, metadata, key, Column("terms", Text, nullable=False))


item_terms, verdict_terms = _terms("item_terms", "items.key"), _terms("verdict_terms", "verdicts.key")

rematches = Table("rematches", metadata, _item(primary_key=True))
"""Posts whose earlier checks may have changed, and rated items, which may be such a check for others."""

fingerprints = Table(
    "fingerprints",
    metadata,
    _item(primary_key=True),
    Column("part", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

buckets = Table(
    "buckets",
    metadata,
    Column("bucket", BigInteger, primary_key=True),
    _item(primary_key=True, index=True),
    sqlite_with_rowid=False,
)
"""Items that share a bucket may be near-copies. Their fingerprints decide."""

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("issued_at", Moment, nullable=False),
    Column("revoked_at", Moment),
    _one_of("role", Role),
)

sessions = Table(
    "sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("token", ForeignKey("tokens.digest"), nullable=False),
    Column("until", Moment, nullable=False),
)
"""The browsers that are signed in."""

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    _key(),
    Column("token", Text, nullable=False, unique=True),
    Column("queue", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("work", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("step", Text, nullable=False),
    Column("done", Double, nullable=False),
    _one_of("state", JobState),
)

_STAMP = BigInteger().with_variant(Integer, "sqlite")
"""A number from `db.stamps`. In SQLite only an INTEGER key is the row's own id."""

item_vectors = Table(
    "item_vectors",
    metadata,
    _item(primary_key=True),
    Column("stamp", _STAMP, index=True),  # NULL while the item waits to be encoded, or encoded again.
    Column("language", Text),
    Column("content", LargeBinary),
)

library_sources = Table(
    "library_sources",
    metadata,
    Column("name", Text, primary_key=True),
    Column("origin", Text, nullable=False),
    Column("added_at", Moment, nullable=False),
    Column("checks", Integer, nullable=False, server_default="0"),
    Column("documents", Integer, nullable=False, server_default="0"),
)

library_entries = Table(
    "library_entries",
    metadata,
    Column("stamp", _STAMP, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),
    # Three digests: of what it is known by, of its link and claim, and of the words that are indexed.
    Column("known_by", BigInteger, nullable=False, unique=True),
    Column("link", BigInteger, nullable=False, index=True),
    Column("wording", BigInteger, nullable=False),
    *(
        Column(name, Text, nullable=False)
        for name in ("id", "title", "subtitle", "url", "rating", "date", "publisher")
    ),
    _one_of("kind", EntryKind),
)
"""Fact-checks and documents."""


def _entry(**options: Any) -> Column[int]:
    return Column("entry", ForeignKey("library_entries.stamp", ondelete="CASCADE"), nullable=False, **options)


library_holdings = Table(
    "library_holdings",
    metadata,
    Column("source", ForeignKey("library_sources.name", ondelete="CASCADE"), primary_key=True),
    _entry(primary_key=True, index=True),
    sqlite_with_rowid=False,
)
"""Which sources brought each entry. It stays while one of them does."""

library_texts = Table(
    "library_texts",
    metadata,
    Column("stamp", _STAMP, primary_key=True, autoincrement=False),
    _entry(index=True),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
    Index("ix_library_texts_of_kind", "kind", "stamp"),
)
"""A check's claim, or a document's passage. Never updated: other words get another stamp."""

library_vectors = Table(
    "library_vectors",
    metadata,
    Column(
        "text", ForeignKey("library_texts.stamp", ondelete="CASCADE"), primary_key=True, autoincrement=False
    ),
    Column("language", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
"""Made in the order of the texts' stamps. `db.vectors` keeps the name of the encoders that made them."""
