"""Google's Fact Check Tools API: `claims.search`."""

from desk.intake.claim_reviews import checks_in
from desk.intake.values import as_text, member
from desk.library.online.asking import MAX_WORDS, LookUpError, allowed_settings, ask
from desk.workspace import Workspace
from engine.environment import environment
from engine.retrieval.records import FactCheck

NAME = "Google Fact Check Tools"
MOST = 10
MOST_PAGES = 3
"""A page may hold fewer claims than were asked for, or none, and still be followed by another."""


def search_google(workspace: Workspace, words: str) -> list[FactCheck]:
    if not (key := allowed_settings(workspace).google_key):
        raise LookUpError(f"{NAME} needs the desk's key. An admin can enter it under Desk, Settings.")
    found: list[FactCheck] = []
    parameters: dict[str, str | int] = {"query": words[:MAX_WORDS], "pageSize": MOST}
    for _ in range(MOST_PAGES):
        # In a header, the key stays out of addresses, which messages and proxies repeat.
        page = ask(NAME, environment().google_url, parameters, {"X-Goog-Api-Key": key})
        found += (check for check in checks_in(page) if check.claim)
        parameters["pageToken"] = as_text(member(page, "nextPageToken"))
        if len(found) >= MOST or not parameters["pageToken"]:
            break
    return list(dict.fromkeys(found))[:MOST]
