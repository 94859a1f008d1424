"""`factloupe graph`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cli.options import EncodingOption, WorkspaceOption
from desk.workspace import Workspace

graph = typer.Typer(help="Look into the knowledge graph, or add to it.", no_args_is_help=True)


@graph.command()
def path(
    first: str,
    second: str,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """The path and the distance between two entities, each in its likeliest sense or by its id."""
    from desk.storage.graphs import find, graph_of

    known = graph_of(Workspace.find(workspace))
    found = known.path(find(known, first).id, find(known, second).id)
    if as_json:
        line = {
            "path": [node.label for node in found.nodes],
            "relations": [step.relation for step in found.steps],
            "forward": [step.forward for step in found.steps],
            "ids": [node.id for node in found.nodes],
            "distance": found.distance,
            "close": found.close,
            "graph": known.version,
        }
        typer.echo(json.dumps(line))
        return
    typer.echo(f"{found.nodes[0].title} and {found.nodes[-1].title}: distance {found.distance:.2f} of 1")
    if not found.close:
        typer.echo("No close link. " + ("The best path is weak:" if found.steps else "No path joins them."))
    for sentence in found.sentences_with_senses:
        typer.echo(f"  {sentence}")


@graph.command()
def add(
    folder: Annotated[Path, typer.Argument(metavar="DIR", exists=True, file_okay=False)],
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Add the graph in DIR: entities.tsv, triples.tsv and relations.tsv, each plain or gzipped."""
    from desk.intake.encoding import checked
    from desk.storage.graphs import add_graph

    added = add_graph(
        Workspace.find(workspace),
        folder,
        lambda step, _: typer.echo(step, err=True),
        checked(encoding or "utf-8"),
    )
    if added is None:
        typer.echo("This graph is in the workspace already.", err=True)
        return
    typer.echo(
        f"Added {added.name}: {added.entities:,} new entities, {added.linked:,} merged with known ones, "
        f"{added.edges:,} edges.",
        err=True,
    )
    if added.dropped:
        typer.echo(
            f"Left out {added.dropped:,} triples, whose head or tail is missing, unlabelled or offensive.",
            err=True,
        )
