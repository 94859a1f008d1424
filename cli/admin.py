"""The commands that look after a workspace."""

from pathlib import Path
from typing import Annotated

import typer

from cli.options import WorkspaceOption, existing
from desk.workspace import Workspace

tokens = typer.Typer(help="Let people sign in, or stop them.", no_args_is_help=True, rich_markup_mode=None)
database = typer.Typer(help="Move the database to PostgreSQL.", no_args_is_help=True, rich_markup_mode=None)


def backup(archive: Path, workspace: WorkspaceOption = None) -> None:
    """Write the whole workspace to a ZIP file. The server may be running."""
    from desk.storage.backup import back_up

    broken = back_up(Workspace.find(workspace), archive)
    typer.echo(f"Backed up to {archive}.", err=True)
    for id in broken:
        typer.echo(f"warning: A stored picture of the item {id} is missing or damaged.", err=True)
    if broken:
        typer.echo("The backup lacks those pictures too. Import their rows again to mend them.", err=True)


def restore(
    archive: Annotated[Path, typer.Argument(exists=True, dir_okay=False)], workspace: WorkspaceOption = None
) -> None:
    """Unpack a backup into an empty workspace."""
    from desk.storage import backup

    found = Workspace.find(workspace)
    backup.restore(found, archive)
    typer.echo(f"Restored to {found.root}, on SQLite.", err=True)


def erase(
    id: str,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Erase an item, its pictures and all that was derived from it."""
    from desk.jobs.importing import ImportFile
    from desk.jobs.queues import recent
    from desk.storage.erasure import erase_item

    desk = existing(workspace)
    if not yes:
        typer.confirm(f"Erase {id} and its verdicts for good?", abort=True, err=True)
    erased = erase_item(desk, id)
    done = f"Items erased: {erased}." if erased else "The erasure is now complete."
    typer.echo(f"{done} Earlier backups and exports still hold what was erased.", err=True)
    if any(job.under_way for job in recent(desk, ImportFile)):
        typer.echo(
            "warning: An import is unfinished. If its upload holds the item, it may add it again.", err=True
        )


@tokens.command("add")
def add_token(
    name: str,
    admin: Annotated[
        bool, typer.Option("--admin", help="Adjudicates, exports, erases and changes settings.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Print a new token for a person. From the first one on, everybody signs in."""
    from desk.review.people import issue_token
    from desk.states import Role

    typer.echo(issue_token(Workspace.find(workspace), name, Role.ADMIN if admin else Role.REVIEWER))


@tokens.command("list")
def list_tokens(workspace: WorkspaceOption = None) -> None:
    """Say who has a token."""
    from desk.review.people import issued_tokens

    for each in issued_tokens(existing(workspace)):
        typer.echo(
            f"{each.name}\t{each.role}\t{each.issued_at:%Y-%m-%d}\t{'revoked' if each.revoked_at else 'live'}"
        )


@tokens.command("revoke")
def revoke_token(name: str, workspace: WorkspaceOption = None) -> None:
    """Revoke all of a person's tokens. Their open windows stop working at once."""
    from desk.review.people import revoke_tokens

    revoke_tokens(existing(workspace), name)


@database.command("copy")
def copy_database(
    url: Annotated[
        str, typer.Argument(envvar="FACTLOUPE_DATABASE_URL", help="Of an empty PostgreSQL database.")
    ],
    workspace: WorkspaceOption = None,
) -> None:
    """Copy the workspace's SQLite database there. Stop the server first."""
    from desk.storage import backup

    backup.copy_database(Workspace.find(workspace), url)
    typer.echo("Copied. Set FACTLOUPE_DATABASE_URL to that URL wherever Factloupe runs.", err=True)
