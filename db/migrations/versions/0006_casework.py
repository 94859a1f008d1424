"""Claims, sources, drafts, steps to undo, the inbox's columns, and one search for both databases."""

import sqlalchemy as sa
from alembic import op

from db import search, tables

revision = "0006"
down_revision = "0005"

INDEXED = {"item": "items.key", "verdict": "verdicts.key"}


def upgrade() -> None:
    _extend_items_and_verdicts()
    _let_holds_be_shared()
    _add_casework()
    _add_steps()
    _index_terms()


def _extend_items_and_verdicts() -> None:
    for column, name, indexed in [
        ("language", "language", ["language", "status"]),
        ("earlier_check", "checked", ["status"]),
        ("assignee", "assigned", ["assignee", "status"]),
    ]:
        op.add_column("items", sa.Column(column, sa.Text()))
        given = sa.text(f"{column} IS NOT NULL")
        op.create_index(f"ix_items_{name}", "items", indexed, sqlite_where=given, postgresql_where=given)
    op.add_column("verdicts", sa.Column("explanation", sa.Text(), server_default="", nullable=False))
    op.add_column("verdicts", sa.Column("evidence", sa.JSON(), server_default="[]", nullable=False))
    op.add_column("verdicts", sa.Column("bulk", sa.Boolean(), server_default="0", nullable=False))
    op.add_column("verdicts", sa.Column("counts_from", sa.DateTime()))
    for column in ("at", "rating"):
        op.create_index(f"ix_verdicts_{column}", "verdicts", [column])


def _let_holds_be_shared() -> None:
    held = op.get_bind().execute(sa.select(tables.holds)).mappings().all()
    op.drop_table("holds")
    _create("holds", "reviewer", *_texts("reviewer"), _item(), *_times("until"))
    op.create_index("ix_holds_item", "holds", ["item"])
    op.bulk_insert(tables.holds, [dict(row) for row in held])


def _add_casework() -> None:
    _create("wordings", "item reviewer", _item(), *_texts("reviewer claim claimant"), *_times("at"))
    _create(
        "item_sources",
        "key",
        sa.Column("key", sa.Integer(), nullable=False),
        _item(),
        *_texts("token reviewer title text remarks"),
        *_times("at changed_at"),
        *(sa.Column(name, sa.Text()) for name in ("url", "picture", "cites", "stance")),
        sa.Column("quotes", sa.JSON(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.UniqueConstraint("item", "token", name="uq_item_sources_item"),
    )
    _create(
        "drafts",
        "id reviewer",
        *_texts("id reviewer"),
        sa.Column("item", sa.Integer()),
        *_times("at"),
        sa.Column("content", sa.JSON(), nullable=False),
    )
    op.create_index("ix_drafts_item", "drafts", ["item"])


def _add_steps() -> None:
    _create(
        "steps",
        "key",
        sa.Column("key", sa.Integer(), nullable=False),
        *_texts("reviewer token kind"),
        _item(),
        sa.Column("assignee", sa.Text()),
        sa.CheckConstraint("kind IN ('verdict', 'skip', 'sweep', 'assignment')", name="ck_steps_kind"),
    )
    for name, columns in {"token": ["token"], "item": ["item"], "of_reviewer": ["reviewer", "key"]}.items():
        op.create_index(f"ix_steps_{name}", "steps", columns)
    op.execute(  # These could be undone before, and still can.
        "INSERT INTO steps (reviewer, token, kind, item) SELECT reviewer, token, 'verdict', item"
        " FROM verdicts WHERE copied_from IS NULL AND token NOT IN (SELECT token FROM withdrawals)"
        " ORDER BY key"
    )


def _index_terms() -> None:
    connection = op.get_bind()
    sqlite = connection.dialect.name == "sqlite"
    op.execute("DROP TABLE item_words" if sqlite else "DROP INDEX ix_items_words")
    for name, owner in INDEXED.items():
        op.create_table(
            f"{name}_terms",
            sa.Column("owner", sa.Integer(), nullable=False, autoincrement=False),
            *_texts("terms"),
            sa.ForeignKeyConstraint(["owner"], [owner], name=f"fk_{name}_terms_owner", ondelete="CASCADE"),
            sa.PrimaryKeyConstraint("owner", name=f"pk_{name}_terms"),
        )
        op.execute(
            f"CREATE VIRTUAL TABLE {name}_words USING fts5"
            f"(terms, content={name}_terms, content_rowid=owner, columnsize=0, detail=none, tokenize=ascii)"
            if sqlite
            else f"CREATE INDEX ix_{name}_words ON {name}_terms USING gin (string_to_array(terms, ' '))"
        )
    search.index_after(connection, 0)
    said = sa.text("SELECT * FROM verdicts ORDER BY key").columns(sources=sa.JSON)
    for verdict in connection.execute(said).mappings().all():
        search.index_verdict(connection, verdict["key"], verdict)


def _create(table: str, primary: str, *parts: sa.schema.SchemaItem) -> None:
    """A table whose rows go with their item."""
    op.create_table(
        table,
        *parts,
        sa.ForeignKeyConstraint(["item"], ["items.key"], name=f"fk_{table}_item", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint(*primary.split(), name=f"pk_{table}"),
    )


def _item() -> sa.Column:
    return sa.Column("item", sa.Integer(), nullable=False)


def _texts(names: str) -> list[sa.Column]:
    return [sa.Column(name, sa.Text(), nullable=False) for name in names.split()]


def _times(names: str) -> list[sa.Column]:
    return [sa.Column(name, sa.DateTime(), nullable=False) for name in names.split()]
