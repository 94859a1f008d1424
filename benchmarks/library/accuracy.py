"""Measures what the library finds on the public sets, beside BM25.

python -m benchmarks.library.accuracy DATA_DIR WORK_DIR dev|test [snopes politifact same scifact translated]

WORK_DIR keeps the workspaces, and `translated` reads `translated.jsonl` from it (see the model's card).
Set FACTLOUPE_FEATURE_CACHE to encode each text only once.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.library import data as sets
from benchmarks.library.data import Search
from db import library
from db.states import EntryKind
from desk.library.entries import remove_source
from desk.library.search import find_checks, find_passages
from desk.library.words import word_index
from desk.storage import store
from desk.workspace import Workspace
from engine.links import without_urls
from engine.retrieval.evidence import earlier_check_evidence
from engine.retrieval.records import Match
from engine.retrieval.terms import terms_of

RIGHT = "The right checks"
"""A source of their own, so that they can be removed."""


def snopes(data: Path, work: Path, split: str) -> None:
    workspace, posts = _snopes_library(data, work, split), sets.posts_of(data, "snopes", split)
    _compare("Snopes", workspace, posts)


def translated(data: Path, work: Path, split: str) -> None:
    workspace = _snopes_library(data, work, split)
    for signed in (False, True):
        posts = sets.translated_posts(work / "translated.jsonl", split, signed=signed)
        for language in ("es", "ar", "hi"):
            name = f"Translated, {language}, {'with' if signed else 'without'} signature"
            _compare(name, workspace, [post for post in posts if post.language == language])


def politifact(data: Path, work: Path, split: str) -> None:
    workspace = _snopes_library(data, work, split)
    sets.fill(workspace, "PolitiFact", sets.checks_of(data, "politifact"))
    try:
        _compare("PolitiFact, among both sets' checks", workspace, sets.posts_of(data, "politifact", split))
    finally:
        remove_source(workspace, "PolitiFact")


def same(data: Path, work: Path, split: str) -> None:
    """BM25's threshold is the one that errs on a tenth of these very posts, which flatters it."""
    workspace, posts = _snopes_library(data, work, split), sets.posts_of(data, "snopes", split)
    present, bm25_present = _find(workspace, posts), _bm25(workspace, posts)
    remove_source(workspace, RIGHT)
    absent, bm25_absent = _find(workspace, posts), _bm25(workspace, posts)
    threshold = np.quantile([max(scores.values()) for scores in bm25_absent], 0.9)
    called = [[each.id for each in matches if each.same_claim] for matches in present]
    bm25_called = [[id for id in scores if scores[id] > threshold] for scores in bm25_present]
    print(
        f"Same claim, {len(posts)} posts: the right check {_share_found(called, posts):.1%}, and some check "
        f"without it {np.mean([any(each.same_claim for each in matches) for matches in absent]):.1%}. "
        f"BM25: {_share_found(bm25_called, posts):.1%} and 10%."
    )
    everyday = _find(workspace, sets.posts_of(data, "chatter", "test")[:400]) if split == "test" else []
    for name, found in (("Snopes posts", present), ("everyday posts", everyday)):
        if found := [matches for matches in found if matches]:
            print(
                f"  Of {len(found)} {name}: {np.mean([each[0].related for each in found]):.1%} have a near "
                f"check, {np.mean([each[0].same_claim for each in found]):.1%} the same claim, and "
                f"{np.mean([earlier_check_evidence(each) > 0 for each in found]):.1%} gain priority."
            )


def scifact(data: Path, work: Path, split: str) -> None:
    workspace, claims = Workspace(work / "scifact"), sets.claims_with_evidence(data, split)
    sets.fill(workspace, "SciFact", sets.abstracts(data))
    found = [
        [each.id for each in passages]
        for passages in find_passages(workspace, [each.query for each in claims])
    ]
    bm25 = [list(scores)[:3] for scores in _bm25(workspace, claims, EntryKind.DOCUMENT)]
    print(
        f"SciFact, {len(claims)} claims: a right abstract among three {_share_found(found, claims):.1%}. "
        f"BM25: {_share_found(bm25, claims):.1%}."
    )


def _snopes_library(data: Path, work: Path, split: str) -> Workspace:
    workspace, checks = Workspace(work / f"snopes-{split}"), sets.checks_of(data, "snopes")
    right = {id for post in sets.posts_of(data, "snopes", split) for id in post.right}
    sets.fill(workspace, "Snopes", [check for check in checks if check.id not in right])
    sets.fill(workspace, RIGHT, [check for check in checks if check.id in right])
    return workspace


def _find(workspace: Workspace, posts: Sequence[Search]) -> list[list[Match]]:
    return find_checks(workspace, [post.query for post in posts])


def _bm25(
    workspace: Workspace, posts: Sequence[Search], kind: EntryKind = EntryKind.CHECK
) -> list[dict[str, float]]:
    """The best five scores by their entries' ids, best first."""
    found = []
    for post in posts:
        terms = set(terms_of(without_urls(f"{post.query.text} {post.query.lettering}")))
        scores, best = word_index(workspace, kind).search(sorted(terms), 30), {}
        with store.reading(workspace) as connection:
            ids = {row["stamp"]: row["id"] for row in library.texts_with(connection, scores)}
        for stamp, score in scores.items():
            best.setdefault(ids[stamp], score)
        found.append(dict(list(best.items())[:5]))
    return found


def _compare(name: str, workspace: Workspace, posts: Sequence[Search]) -> None:
    ours = [[match.id for match in matches] for matches in _find(workspace, posts)]
    bm25 = [list(scores) for scores in _bm25(workspace, posts)]
    scores = (
        f"MAP@5 {np.mean(list(map(_average_precision, found, posts))):.3f}, "
        f"in the first five {_share_found(found, posts):.1%}"
        for found in (ours, bm25)
    )
    print(f"{name}, {len(posts)} posts: {'. BM25: '.join(scores)}.", flush=True)


def _average_precision(ids: Sequence[str], post: Search) -> float:
    ranks = [rank for rank, id in enumerate(ids, 1) if id in post.right]
    return sum(count / rank for count, rank in enumerate(ranks, 1)) / len(post.right)


def _share_found(found: Sequence[Sequence[str]], posts: Sequence[Search]) -> float:
    return float(np.mean([not post.right.isdisjoint(ids) for ids, post in zip(found, posts, strict=True)]))


MEASURES = {each.__name__: each for each in (snopes, politifact, same, scifact, translated)}

if __name__ == "__main__":
    data_dir, work_dir, chosen_split, *names = sys.argv[1:]
    for measure in names or MEASURES:
        MEASURES[measure](Path(data_dir), Path(work_dir).resolve(), chosen_split)
