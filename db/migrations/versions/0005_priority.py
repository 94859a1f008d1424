"""What the priority needs of an item: its near-copies, its missing pictures, and when to look it up again."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

UNFINISHED_POSTS = "kind = 'post' AND status != 'done'"


def upgrade() -> None:
    op.add_column("items", sa.Column("missing_images", sa.Integer(), server_default="0", nullable=False))
    op.add_column("items", sa.Column("copy_group", sa.Integer()))
    grouped = sa.text("copy_group IS NOT NULL")
    op.create_index(
        "ix_items_copies", "items", ["copy_group"], sqlite_where=grouped, postgresql_where=grouped
    )
    op.execute(
        "UPDATE items SET missing_images = 1 WHERE kind = 'post'"
        """ AND CAST(extra AS TEXT) LIKE '%"image_url"%'"""
        " AND NOT EXISTS (SELECT 1 FROM pictures WHERE item = items.key)"
    )
    op.create_table(
        "rematches",
        sa.Column("item", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["item"], ["items.key"], name="fk_rematches_item", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("item", name="pk_rematches"),
    )
    # Their order came from the rumor score, so they are scored again.
    op.execute(f"UPDATE items SET scoring = 'waiting' WHERE {UNFINISHED_POSTS}")
    op.execute(f"DELETE FROM tallies WHERE {UNFINISHED_POSTS}")
    op.execute(
        "INSERT INTO tallies (batch, kind, status, scoring, total)"
        " SELECT batch, kind, status, scoring, count(*)"
        f" FROM items WHERE {UNFINISHED_POSTS} GROUP BY batch, kind, status, scoring"
    )
