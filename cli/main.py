"""The command and its subcommands. Each imports what it needs when it runs, to keep `--help` quick."""

import signal
import sys

import typer

from cli import admin
from cli.doctor import doctor
from cli.export import export
from cli.graph import graph
from cli.intake import import_file
from cli.library import library
from cli.score import score, score_queue
from cli.serve import serve
from cli.train import evaluate, train
from engine.errors import FactloupeError

app = typer.Typer(
    help="Check posts and claims, see why, and keep the verdicts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(serve)
app.command("import")(import_file)
app.command()(export)
app.command()(score)
app.command()(score_queue)
app.command()(train)
app.command()(evaluate)
app.command()(doctor)
app.command()(admin.backup)
app.command()(admin.restore)
app.command()(admin.erase)
app.add_typer(library, name="library")
app.add_typer(graph, name="graph")
app.add_typer(admin.tokens, name="tokens")
app.add_typer(admin.database, name="database")


@app.callback()
def _before_any_command() -> None:
    from desk.log import start_log

    start_log()  # To stderr, since a command that stores nothing must create no workspace.


def _stop_as_on_ctrl_c() -> None:
    """So that a closed terminal or a `kill` lets the command clear up. Under `nohup` it still goes on."""
    for number in (getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


def main() -> None:
    if sys.argv[1:2] != ["serve"]:  # The server has its own way to stop.
        _stop_as_on_ctrl_c()
    try:
        app()
    except FactloupeError as error:
        sys.exit(str(error))
