"""`factloupe library`."""

import json
from typing import Annotated

import typer

from cli.options import EncodingOption, WorkspaceOption, existing
from cli.progress import progress_bar
from desk.workspace import Workspace

library = typer.Typer(
    help="Keep earlier fact-checks and documents, and search them.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

JsonOption = Annotated[bool, typer.Option("--json", help="Print one line of JSON.")]


@library.command()
def add(
    origin: Annotated[str, typer.Argument(metavar="PATH_OR_URL", help="A file, a ZIP, a folder or a link.")],
    name: Annotated[str | None, typer.Option(help="The source's name. Default: the file's.")] = None,
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Add fact-checks or documents, and index them. Adding them again updates them, and doubles nothing."""
    from desk.library.adding import add_source
    from desk.library.indexing import index_some, pending

    desk = Workspace.find(workspace)
    with progress_bar(
        "Stopped. What was added is kept. Run the same command again for the rest."
    ) as progress:
        outcome = add_source(desk, origin, name, progress, encoding=encoding)
        total, done = pending(desk), 0
        while taken := index_some(desk):
            progress("Indexing", min((done := done + taken) / max(total, 1), 1))
    for warning in outcome.warnings:
        typer.echo(f"warning: {warning}", err=True)
    for cause in outcome.causes:
        typer.echo(f"Skipped: {cause}", err=True)
    typer.echo(str(outcome), err=True)
    raise typer.Exit(1 if outcome.skipped or not outcome.taken else 0)


@library.command()
def search(text: str, as_json: JsonOption = False, workspace: WorkspaceOption = None) -> None:
    """Find the earlier checks of a claim, and the passages that speak of it."""
    from desk.library.entries import is_empty
    from desk.scoring.consulting import Enquiry, consult
    from engine.cases import Post
    from explain import findings

    desk = Workspace.find(workspace)
    (found,) = consult(desk, [Enquiry(Post(text))])
    if is_empty(desk):
        typer.echo("The library is empty. Fill it with: factloupe library add PATH_OR_URL", err=True)
    if as_json:
        return typer.echo(json.dumps(found.line()))
    for match in found.matches:
        _print(f"{findings.nearness(match)}: {match.claim}", findings.credit(match), match.url)
    for passage in found.passages:
        _print(
            f"{findings.stance(passage.label, passage.probability)}: {passage.text}",
            passage.title,
            passage.url,
        )
    if not (found.matches or found.passages):
        typer.echo("Nothing near it was found.", err=True)


@library.command("list")
def list_sources(workspace: WorkspaceOption = None) -> None:
    """Name each source, with its numbers of fact-checks and documents."""
    from desk.library.entries import sources

    for each in sources(Workspace.find(workspace)):
        counts = f"{each.checks} checks\t{each.documents} documents"
        typer.echo(f"{each.name}\t{counts}\t{each.added_at:%Y-%m-%d}\t{each.origin}")


@library.command()
def remove(name: str, workspace: WorkspaceOption = None) -> None:
    """Remove a source, and what no other source brought too."""
    from desk.library.adding import drop_source

    drop_source(existing(workspace), name)


def _print(first: str, *more: str) -> None:
    """Publishers' text may hold a terminal's control characters."""
    lines = (
        " ".join("".join(c if c.isprintable() else " " for c in line).split()) for line in (first, *more)
    )
    typer.echo("\n  ".join(filter(None, lines)))
