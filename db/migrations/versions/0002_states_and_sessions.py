"""Constraints on states, browsers' sessions, and the columns that blind review shows."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

SORT = {
    "kind": "kind IN ('post', 'pair')",
    "status": "status IN ('open', 'second', 'disputed', 'done')",
    "scoring": "scoring IN ('waiting', 'scored', 'failed', 'stalled')",
}
CHECKS = {"items": SORT, "tallies": SORT, "tokens": {"role": "role IN ('reviewer', 'admin')"}}


def upgrade() -> None:
    for table, checks in CHECKS.items():
        clauses = [f"CONSTRAINT ck_{table}_{name} CHECK ({check})" for name, check in checks.items()]
        if op.get_bind().dialect.name == "sqlite":
            _rebuild(table, clauses)
        else:
            op.execute(f"ALTER TABLE {table} ADD {', ADD '.join(clauses)}")
    op.add_column("batches", sa.Column("blind_columns", sa.JSON(), server_default="[]", nullable=False))
    op.create_table(
        "sessions",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["token"], ["tokens.digest"], name="fk_sessions_token"),
        sa.PrimaryKeyConstraint("digest", name="pk_sessions"),
    )
    _sort_unjudged_pairs_as_doubtful()


def _rebuild(table: str, clauses: list[str]) -> None:
    """SQLite adds a constraint only to a new table. Alembic's own rebuild would lose the indexes' orders."""
    run = op.get_bind().exec_driver_sql
    found = run("SELECT sql FROM sqlite_master WHERE tbl_name = ? AND sql > '' ORDER BY type DESC", (table,))
    create, *indexes = found.scalars()
    columns, _, options = create.partition("(")[2].rpartition(")")
    run(f"CREATE TABLE rebuilt ({columns.rstrip()},\n{', '.join(clauses)}){options}")
    run("UPDATE sqlite_sequence SET name = 'rebuilt' WHERE name = ?", (table,))
    run(f"INSERT INTO rebuilt SELECT * FROM {table}")
    run(f"DROP TABLE {table}")
    run("PRAGMA legacy_alter_table=ON")  # Or a trigger that names the dropped table stops the renaming.
    run(f"ALTER TABLE rebuilt RENAME TO {table}")
    run("PRAGMA legacy_alter_table=OFF")
    for index in indexes:
        run(index)


def _sort_unjudged_pairs_as_doubtful() -> None:
    """Their place in the queue came from a text label that was not to be used."""
    connection = op.get_bind()
    latest = sa.text(
        "SELECT item, analysis FROM analyses WHERE key IN (SELECT max(analyses.key) FROM analyses"
        " JOIN items ON items.key = item WHERE kind = 'pair' GROUP BY item)"
    ).columns(analysis=sa.JSON)
    changes = [
        {"key": key, "risk": (analysis["image"] or {}).get("probabilities", {}).get("refuted", 0.0)}
        for key, analysis in connection.execute(latest)
        if analysis.get("doubt")
    ]
    if changes:
        connection.execute(sa.text("UPDATE items SET doubt = 1, risk = :risk WHERE key = :key"), changes)
