"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SQLITE = (
    "CREATE VIRTUAL TABLE item_words USING fts5"
    "(text, document, content=items, content_rowid=key, columnsize=0, detail=none)",
    "CREATE TRIGGER verdicts_never_change BEFORE UPDATE ON verdicts"
    " BEGIN SELECT RAISE(ABORT, 'verdicts are append-only'); END",
    "CREATE TRIGGER verdicts_stay BEFORE DELETE ON verdicts"
    " WHEN EXISTS (SELECT 1 FROM items WHERE key = OLD.item)"
    " BEGIN SELECT RAISE(ABORT, 'verdicts are append-only'); END",
)
POSTGRESQL = (
    "CREATE INDEX ix_items_words ON items USING gin"
    " (to_tsvector('simple', left(text || ' ' || document, 200000)))",
    "CREATE FUNCTION keep_verdict() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
    " IF EXISTS (SELECT 1 FROM items WHERE key = OLD.item) THEN RAISE 'verdicts are append-only'; END IF;"
    " RETURN OLD; END $$",
    "CREATE TRIGGER verdicts_stay BEFORE UPDATE OR DELETE ON verdicts"
    " FOR EACH ROW EXECUTE FUNCTION keep_verdict()",
)


def upgrade() -> None:
    op.create_table(
        "batches",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("opinions", sa.Integer(), server_default="1", nullable=False),
        sa.Column("blind", sa.Boolean(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_batches"),
    )
    op.create_table(
        "reviewers",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_reviewers"),
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_settings"),
    )
    op.create_table(
        "tokens",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("issued_at", sa.DateTime(), nullable=False),
        sa.Column("revoked_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("digest", name="pk_tokens"),
    )
    op.create_table(
        "items",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("batch", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.Column("parent", sa.Text(), nullable=True),
        sa.Column("status", sa.Text(), server_default="open", nullable=False),
        sa.Column("opinions", sa.Integer(), server_default="0", nullable=False),
        sa.Column("risk", sa.Double(), server_default="-1.0", nullable=False),
        sa.Column("doubt", sa.Double(), server_default="-1.0", nullable=False),
        sa.Column("scoring", sa.Text(), server_default="waiting", nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("text_label", sa.Text(), nullable=True),
        sa.Column("image_label", sa.Text(), nullable=True),
        sa.Column("extra", sa.JSON(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["batch"], ["batches.name"], name="fk_items_batch"),
        sa.PrimaryKeyConstraint("key", name="pk_items"),
        sa.UniqueConstraint("id", name="uq_items_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_items_by_age", "items", ["status", "kind", "key"])
    op.create_index(
        "ix_items_compared",
        "items",
        ["key"],
        sqlite_where=sa.text("opinions > 1"),
        postgresql_where=sa.text("opinions > 1"),
    )
    op.create_index(
        "ix_items_derived",
        "items",
        ["parent"],
        sqlite_where=sa.text("parent IS NOT NULL"),
        postgresql_where=sa.text("parent IS NOT NULL"),
    )
    op.create_index("ix_items_of_batch_by_age", "items", ["batch", "status", "kind", "key"])
    op.create_index(
        "ix_items_waiting",
        "items",
        ["kind", "key"],
        sqlite_where=sa.text("scoring = 'waiting'"),
        postgresql_where=sa.text("scoring = 'waiting'"),
    )
    op.create_table(
        "tallies",
        sa.Column("batch", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("scoring", sa.Text(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["batch"], ["batches.name"], name="fk_tallies_batch"),
        sa.PrimaryKeyConstraint("batch", "kind", "status", "scoring", name="pk_tallies"),
    )
    op.create_table(
        "analyses",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("analysis", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["item"], ["items.key"], name="fk_analyses_item", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key", name="pk_analyses"),
    )
    op.create_index("ix_analyses_item", "analyses", ["item"])
    op.create_table(
        "buckets",
        sa.Column("bucket", sa.BigInteger(), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["item"], ["items.key"], name="fk_buckets_item", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bucket", "item", name="pk_buckets"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_buckets_item", "buckets", ["item"])
    op.create_table(
        "corrections",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("entities", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["item"], ["items.key"], name="fk_corrections_item", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key", name="pk_corrections"),
    )
    op.create_index("ix_corrections_item", "corrections", ["item"])
    op.create_table(
        "fingerprints",
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["item"], ["items.key"], name="fk_fingerprints_item", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("item", "part", name="pk_fingerprints"),
    )
    op.create_table(
        "holds",
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["item"], ["items.key"], name="fk_holds_item", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("item", name="pk_holds"),
        sa.UniqueConstraint("reviewer", name="uq_holds_reviewer"),
    )
    op.create_table(
        "pictures",
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["item"], ["items.key"], name="fk_pictures_item", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("item", "position", name="pk_pictures"),
    )
    op.create_index("ix_pictures_name", "pictures", ["name"])
    op.create_table(
        "skips",
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["item"], ["items.key"], name="fk_skips_item", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("item", "reviewer", name="pk_skips"),
    )
    op.create_index("ix_skips_reviewer", "skips", ["reviewer"])
    op.create_table(
        "verdicts",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("text_label", sa.Text(), nullable=True),
        sa.Column("image_label", sa.Text(), nullable=True),
        sa.Column("rating", sa.Text(), nullable=True),
        sa.Column("sources", sa.JSON(), nullable=False),
        sa.Column("article_url", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=True),
        sa.Column("suggestion", sa.Text(), nullable=True),
        sa.Column("blind", sa.Boolean(), nullable=False),
        sa.Column("adjudicated", sa.Boolean(), nullable=False),
        sa.Column("copied_from", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["item"], ["items.key"], name="fk_verdicts_item", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key", name="pk_verdicts"),
        sa.UniqueConstraint("token", name="uq_verdicts_token"),
    )
    op.create_index("ix_verdicts_item", "verdicts", ["item"])
    op.create_index("ix_verdicts_of_reviewer", "verdicts", ["reviewer", "key"])
    op.create_table(
        "withdrawals",
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["token"], ["verdicts.token"], name="fk_withdrawals_token", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("token", name="pk_withdrawals"),
    )
    for order in ("risk", "doubt"):
        op.create_index(f"ix_items_by_{order}", "items", ["status", "kind", sa.text(f"{order} DESC"), "key"])
        op.create_index(
            f"ix_items_of_batch_by_{order}",
            "items",
            ["batch", "status", "kind", sa.text(f"{order} DESC"), "key"],
        )
    for statement in SQLITE if op.get_bind().dialect.name == "sqlite" else POSTGRESQL:
        op.execute(statement)
