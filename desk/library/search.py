"""Searches the library and the desk's own items. With nothing to search, no model is loaded."""

from collections.abc import Sequence
from itertools import zip_longest

from scipy.special import expit

from db import library
from db.states import EntryKind
from desk.library.candidates import library_candidates, others, own_candidates, stored_item_vectors
from desk.library.indexing import check_of
from desk.library.rated import RatedItems, rated_items
from desk.library.vectors import all_item_vectors
from desk.library.words import word_index
from desk.storage import store
from desk.storage.loading import load_keys
from desk.workspace import Workspace
from engine.retrieval.encoding import NOTHING, shipped_encoder
from engine.retrieval.features import PostReading
from engine.retrieval.ranking import CANDIDATES, logits_of, paraphrase_threshold, probabilities_of, similarity
from engine.retrieval.records import Difference, FactCheck, Match, Passage, Query
from engine.retrieval.settings import LanguagePair, language_pair, shipped_settings
from engine.retrieval.vector_index import unpacked


def find_checks(
    workspace: Workspace, queries: Sequence[Query], own_ids: Sequence[str | None] = (), limit: int = 5
) -> list[list[Match]]:
    """For each query, the best of the published checks and of the desk's rated items, best first.

    `own_ids` names each query's own item, which is not found. A query without words finds nothing.
    """
    if not store.exists(workspace):
        return [[] for _ in queries]
    rated, published = rated_items(workspace), _holds(workspace, EntryKind.CHECK)
    if not (published or rated.keys):
        return [[] for _ in queries]
    indexes = [rated.words, *([word_index(workspace, EntryKind.CHECK)] if published else [])]
    return [
        []
        if encoded == NOTHING
        else _matches(workspace, PostReading(query, encoded, indexes), rated, published, own_id, limit)
        for query, encoded, own_id in zip_longest(
            queries, shipped_encoder().encode_posts(queries), own_ids[: len(queries)]
        )
    ]


def find_passages(workspace: Workspace, queries: Sequence[Query], limit: int = 3) -> list[list[Passage]]:
    """For each query, the passages that are near, best first and at most one of each document."""
    if not (store.exists(workspace) and _holds(workspace, EntryKind.DOCUMENT)):
        return [[] for _ in queries]
    indexes = [word_index(workspace, EntryKind.DOCUMENT)]
    return [
        [] if encoded == NOTHING else _passages(workspace, PostReading(query, encoded, indexes), limit)
        for query, encoded in zip(queries, shipped_encoder().encode_posts(queries), strict=True)
    ]


def find_paraphrases(
    workspace: Workspace, query: Query, own_id: str | None = None, limit: int = 15
) -> list[tuple[int, float]]:
    """The keys of the items that say the same, each with its similarity, best first.

    Items are found once they have their vectors.
    """
    if not (store.exists(workspace) and len(index := all_item_vectors(workspace))):
        return []
    (encoded,) = shipped_encoder().encode_posts([query])
    ours = unpacked(encoded.vectors)
    with store.reading(workspace) as connection:
        # More than the limit, since the item's own family and erased items are yet to be left out.
        stored = stored_item_vectors(connection, index.nearest(ours, limit + CANDIDATES))
        scores = {key: similarity(ours, unpacked(each.vectors)) for key, each in sorted(stored.items())}
        least = paraphrase_threshold(scores.values(), shipped_settings().paraphrases)
        near = [key for key, score in scores.items() if score >= least]
        items = load_keys(workspace, connection, sorted(near, key=lambda key: -scores[key]))
    return [(item.key, scores[item.key]) for item in others(workspace, items, own_id)[:limit]]


def _holds(workspace: Workspace, kind: EntryKind) -> bool:
    with store.reading(workspace) as connection:
        return library.holds_any(connection, kind)


def _matches(
    workspace: Workspace,
    post: PostReading,
    rated: RatedItems,
    published: bool,
    own_id: str | None,
    limit: int,
) -> list[Match]:
    settings = shipped_settings()
    own = own_candidates(workspace, rated, post, own_id, limit) if rated.keys else []
    rows = library_candidates(workspace, EntryKind.CHECK, post, limit) if published else []
    found = [*own, *((check_of(row), candidate) for row, candidate in rows)]
    logits = logits_of(post, [candidate for _, candidate in found], settings.check_rankers)
    languages = [language_pair(post.language, candidate.encoded.language) for _, candidate in found]
    scores = probabilities_of(logits, [settings.calibrations[each] for each in languages])
    matches: list[Match] = []
    for at in sorted(range(len(found)), key=lambda at: -scores[at])[:limit]:
        check = found[at][0]
        same, related = scores[at] >= settings.same_claim_from, scores[at] >= settings.related_from
        # Another number or place lowers the score, so the best match is looked at even if only related.
        near = same or (related and not matches)
        matches.append(
            Match(
                **dict(check),
                score=scores[at],
                same_claim=same,
                related=related,
                differences=_differences(workspace, post.query, check, languages[at]) if near else (),
                own=at < len(own),
            )
        )
    return matches


def _differences(
    workspace: Workspace, query: Query, check: FactCheck, languages: LanguagePair
) -> tuple[Difference, ...]:
    from desk.storage.graphs import graph_of
    from engine.retrieval.differences import differences_from

    return differences_from(query, check, languages, graph_of(workspace))


def _passages(workspace: Workspace, post: PostReading, limit: int) -> list[Passage]:
    settings = shipped_settings()
    found = library_candidates(workspace, EntryKind.DOCUMENT, post, limit)
    scores = expit(logits_of(post, [candidate for _, candidate in found], settings.passage_rankers))
    best: dict[int, Passage] = {}
    for at in sorted(range(len(found)), key=lambda at: -scores[at]):
        if scores[at] >= settings.passage_from:
            row = found[at][0]
            best.setdefault(row["entry"], Passage.model_validate({**row, "score": scores[at]}))
    return list(best.values())[:limit]
