"""One request to an outside service."""

import io
import json
from collections.abc import Mapping
from urllib.parse import urlencode

from desk.intake.fetch import FetchError, RefusedError, Terms, download
from desk.storage.settings import Settings, read_settings
from desk.workspace import Workspace
from engine.errors import FactloupeError

MAX_WORDS = 300
"""Characters of a search. It is Wikipedia's limit."""
SECONDS = 15.0

_MEANINGS = {
    400: "did not accept the request. If it needs a key, check that under Desk, Settings",
    403: "refused the request. If it needs a key, check that under Desk, Settings",
    429: "has had too many requests. Try again later",
}


class LookUpError(FactloupeError):
    """An outside service may not be asked, or gave no answer."""


def allowed_settings(workspace: Workspace) -> Settings:
    if not (settings := read_settings(workspace)).look_ups:
        raise LookUpError("Online look-ups are off. An admin can turn them on under Desk, Settings.")
    return settings


def ask(service: str, url: str, parameters: Mapping[str, str | int], secrets: Mapping[str, str]) -> object:
    """The JSON that it answers. The address is ours or the operator's, so it may be a private one."""
    try:
        download(
            f"{url}?{urlencode(parameters)}", reply := io.BytesIO(), Terms(10 * 2**20, SECONDS, True, secrets)
        )
        return json.loads(reply.getvalue())
    except RefusedError as error:
        meaning = _MEANINGS.get(error.status, "is not working. Try again later")
        raise LookUpError(f"{service} {meaning} (status {error.status}).") from error
    except FetchError as error:
        raise LookUpError(
            f"{service} could not be reached, or did not answer in {SECONDS:g} seconds."
        ) from error
    except (ValueError, RecursionError) as error:
        raise LookUpError(f"{service} gave an answer that cannot be read.") from error
