"""`factloupe serve`."""

import tempfile
from typing import Annotated

import typer

from cli.options import WorkspaceOption
from engine.environment import set_environment

OPTIONS = {
    "server.address": "127.0.0.1",
    "server.fileWatcherType": "none",
    "server.maxUploadSize": 1024,
    "server.showEmailPrompt": False,
    "browser.gatherUsageStats": False,
    "browser.serverAddress": "localhost",
    "client.allowedOrigins": [],
    "client.disableDataExport": True,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "logger.hideWelcomeMessage": True,
    "runner.postScriptGC": False,
    "theme.baseFontSize": 15,
    "theme.headingFontSizes": ["1.75rem", "1.4rem", "1.15rem", "1rem", "1rem", "1rem"],
    "theme.paddingTop": "1rem",
    "theme.paddingBottom": "1rem",
    "theme.light.textColor": "#0a0a0a",
    "theme.light.primaryColor": "#0f766e",
    "theme.dark.primaryColor": "#14958a",
}
"""Those of .streamlit/config.toml, which gives the reasons."""


def serve(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next free one.")
    ] = None,
    host: Annotated[str, typer.Option(help="On any address but loopback, everybody signs in.")] = "127.0.0.1",
    sign_in: Annotated[
        bool | None,
        typer.Option(help="Whether to sign in on loopback too. Default: once a token has been issued."),
    ] = None,
    learn_only: Annotated[
        bool, typer.Option("--learn-only", help="Serve the Learn page alone, with no sign-in and no desk.")
    ] = False,
    scoring: Annotated[bool, typer.Option(help="Whether to score imported items in the background.")] = True,
    workspace: WorkspaceOption = None,
) -> None:
    """Serve the app and the HTTP routes."""
    from desk.review import people
    from desk.web.access import is_loopback
    from desk.workspace import Workspace

    options = OPTIONS | {"server.address": host} | ({"server.port": port} if port else {})
    if host not in ("127.0.0.1", "0.0.0.0", "::", ""):
        options["browser.serverAddress"] = host
    if not is_loopback(host):
        sign_in = True
    if sign_in is not None:
        set_environment(sign_in=sign_in)
    if not scoring:
        set_environment(scoring=False)
    with tempfile.TemporaryDirectory() as empty:
        if learn_only:  # The process is not told where the desk is, so no page can reach it.
            set_environment(learn_only=True, workspace=empty, database_url="")
        else:
            found = Workspace.find(workspace)
            set_environment(workspace=found.root)
            typer.echo(f"Workspace: {found.root}\nLog: {found.log_file}", err=True)
            if not people.is_team(found) and sign_in:
                typer.echo("Nobody can sign in yet. Run: factloupe tokens add NAME --admin", err=True)
        from streamlit_app import app

        app.run(config=options)
