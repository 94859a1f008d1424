"""The library of fact-checks and documents, and vectors for it and for items."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

STAMP = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "item_vectors",
        sa.Column("item", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("stamp", STAMP),
        sa.Column("language", sa.Text()),
        sa.Column("content", sa.LargeBinary()),
        _owned_by("item_vectors", "item", "items.key"),
        sa.PrimaryKeyConstraint("item", name="pk_item_vectors"),
    )
    op.execute("INSERT INTO item_vectors (item) SELECT key FROM items")
    op.create_table(
        "library_sources",
        *_required(sa.Text(), "name origin"),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.Column("checks", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("documents", sa.Integer(), nullable=False, server_default="0"),
        sa.PrimaryKeyConstraint("name", name="pk_library_sources"),
    )
    op.create_table(
        "library_entries",
        *_required(STAMP, "stamp"),
        *_required(sa.Text(), "kind"),
        *_required(sa.BigInteger(), "known_by link wording"),
        *_required(sa.Text(), "id title subtitle url rating date publisher"),
        sa.CheckConstraint("kind IN ('check', 'document')", name="ck_library_entries_kind"),
        sa.UniqueConstraint("known_by", name="uq_library_entries_known_by"),
        sa.PrimaryKeyConstraint("stamp", name="pk_library_entries"),
    )
    op.create_table(
        "library_holdings",
        *_required(sa.Text(), "source"),
        *_required(STAMP, "entry"),
        _owned_by("library_holdings", "source", "library_sources.name"),
        _owned_by("library_holdings", "entry", "library_entries.stamp"),
        sa.PrimaryKeyConstraint("source", "entry", name="pk_library_holdings"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "library_texts",
        *_required(STAMP, "stamp entry"),
        *_required(sa.Text(), "kind text"),
        _owned_by("library_texts", "entry", "library_entries.stamp"),
        sa.PrimaryKeyConstraint("stamp", name="pk_library_texts"),
    )
    op.create_table(
        "library_vectors",
        *_required(STAMP, "text"),
        *_required(sa.Text(), "language"),
        *_required(sa.LargeBinary(), "content"),
        _owned_by("library_vectors", "text", "library_texts.stamp"),
        sa.PrimaryKeyConstraint("text", name="pk_library_vectors"),
    )
    for table, column in [
        ("item_vectors", "stamp"),
        ("library_entries", "link"),
        ("library_holdings", "entry"),
        ("library_texts", "entry"),
    ]:
        op.create_index(f"ix_{table}_{column}", table, [column])
    op.create_index("ix_library_texts_of_kind", "library_texts", ["kind", "stamp"])


def _required(sort: sa.types.TypeEngine, names: str) -> list[sa.Column]:
    return [sa.Column(name, sort, nullable=False, autoincrement=False) for name in names.split()]


def _owned_by(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [owner], name=f"fk_{table}_{column}", ondelete="CASCADE")
