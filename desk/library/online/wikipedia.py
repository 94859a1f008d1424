"""Wikipedia's search, with the opening section of each article found."""

import re

import regex

from desk.intake.values import as_text, member, members
from desk.library.online.asking import MAX_WORDS, LookUpError, allowed_settings, ask
from desk.workspace import Workspace
from engine.environment import environment
from engine.retrieval.records import Document

NAME = "Wikipedia"
MOST = 3

_ASKED = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "generator": "search",
    "gsrlimit": str(MOST),
    "prop": "extracts|info",
    "exintro": "1",
    "explaintext": "1",
    "inprop": "url",
}


def wikipedia_url(language: str) -> str:
    return environment().wikipedia_url.format(
        language=language if re.fullmatch("[a-z]{2,3}", language) else "en"
    )


def search_wikipedia(workspace: Workspace, words: str, language: str = "en") -> list[Document]:
    """Articles with all the words or, failing that, with any."""
    allowed_settings(workspace)
    # Bare words in small letters, since signs and capitals are operators there.
    terms = regex.findall(r"\w+", words.lower())
    for search in dict.fromkeys(joint.join(terms)[:MAX_WORDS].removesuffix(" OR") for joint in (" ", " OR ")):
        if search and (found := _articles(search, language)):
            return found
    return []


def _articles(search: str, language: str) -> list[Document]:
    reply = ask(NAME, wikipedia_url(language), _ASKED | {"gsrsearch": search}, {})
    if refusal := member(reply, "error", "info"):  # It comes with status 200.
        raise LookUpError(f"{NAME} refused the search: {as_text(refusal)[:200]}")
    pages = sorted(members(member(reply, "query"), "pages"), key=lambda page: as_text(page.get("index")))
    fields = {"id": "pageid", "title": "title", "url": "fullurl", "text": "extract"}
    articles = [
        Document(**{ours: as_text(page.get(theirs)) for ours, theirs in fields.items()}) for page in pages
    ]
    return [article for article in articles if article.text]
