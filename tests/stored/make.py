"""Writes a small workspace of invented items and people, for later versions to prove that they can open.

python -m tests.stored.make tests/stored/VERSION

A folder that has been released is never written again.
"""

import sys
from pathlib import Path

from desk.duplicates.index import index_some
from desk.records import Source, Verdict
from desk.review.people import issue_token, revoke_tokens
from desk.review.queue import skip_item
from desk.review.sources import attach_source, word_claim
from desk.review.verdicts import correct_entities, save_verdict, withdraw_verdict
from desk.rows import Row
from desk.scoring.backlog import score_some
from desk.storage import store
from desk.storage.adding import add_rows
from desk.storage.loading import find_item
from desk.storage.settings import Settings, set_review, write_settings
from desk.workspace import Workspace
from engine.cases import Pair, Post
from engine.entities.records import Entity, Lettering
from engine.factify.records import Alignment, EvidenceSpan, Overlay, PairAnalysis, PictureMatch
from engine.graph.records import GraphPath, Node, Step
from engine.khicl.records import AttendedPair, Contribution
from engine.predictions import Judgement
from engine.records import Box
from tests.desks import add_cases, add_pair_of, analysis, judge, picture

SHARK = "A shark is swimming down the flooded motorway"


def invented(case):
    """An analysis with every kind of part. No model made it."""
    box = Box(left=0.1, top=0.1, right=0.6, bottom=0.5)
    if not isinstance(case, Post):
        return PairAnalysis(
            model="made-up@1",
            label="Refute",
            evidence=[EvidenceSpan(start=0, end=29, stance="refutes")],
            text=Judgement(
                label="refuted", probabilities={"entailed": 0.1, "not_entailed": 0.1, "refuted": 0.8}
            ),
            image=Judgement(
                label="entailed", probabilities={"entailed": 0.9, "not_entailed": 0.05, "refuted": 0.05}
            ),
            pictures=PictureMatch(
                finding="repost",
                alignment=Alignment(matrix=[[1, 0, 0], [0, 1, 0]], matches=40),
                overlays=[Overlay(side="claim", box=box, text="LIVE")],
            ),
        )
    path = GraphPath(
        nodes=[Node(id="1", label="shark"), Node(id="2", label="fish")],
        steps=[Step(relation="is a", forward=True)],
        distance=0.2,
        close=True,
    )
    pair = AttendedPair(
        pair_set="text-image",
        first=0,
        second=1,
        path=path,
        positive=1,
        negative=-1,
        contribution=Contribution(name="shark and fish", value=0),
    )
    entities = (
        Entity(label="shark", source="text", node="1", start=2, end=7),
        Entity(label="fish", source="object", node="2", box=box),
    )
    parts = {"pairs": (pair,), "entities": entities, "lettering": (Lettering(text="LIVE", box=box),)}
    return analysis(0.8).model_copy(update=parts if case.image else {})


def make(workspace):
    small = {"kind": "JPEG", "size": (240, 180)}
    rows = [
        Row(
            1,
            "shark",
            Post(SHARK, picture(1, **small), more_images=(picture(2, **small),)),
            columns={"author": "harbour_watch"},
        ),
        Row(2, "copy", Post(f"RT @harbour_watch: {SHARK}")),
        Row(3, "1294030472427835393", Post("Fire 🔥 in Paris"), label="rumor"),
    ]
    add_rows(workspace, rows, "floods")
    add_cases(workspace, "team", bridge=Post("The bridge has fallen"), ferry=Post("The ferry is late"))
    set_review(workspace, "team", 2, blind=True)
    write_settings(workspace, Settings(ratings=("true", "satire", "false")))
    paris = Entity(label="Paris", source="text", start=10, end=15, corrected=True)
    correct_entities(workspace, rows[2].id, "Ada", (paris,))
    pair = add_pair_of(
        workspace,
        "shark",
        Pair(rows[0].case.text, "No shark was on the motorway.", rows[0].case.image, picture(1, **small)),
    )
    source = Source(reviewer="Ada", url="https://example.org/b", text="It is a montage.", stance="refuted")
    attach_source(workspace, "shark", source)
    word_claim(workspace, "shark", "Ada", claim="A shark swam on the motorway", claimant="harbour_watch")
    for kind in ("post", "pair"):
        score_some(workspace, kind, 10, lambda _, cases: [invented(case) for case in cases])
    index_some(workspace)

    verdict = Verdict(
        reviewer="Ada", label="rumor", rating="false", note="Old photo.", sources=["https://example.org/a"]
    )
    save_verdict(workspace, "shark", verdict, find_item(workspace, "shark").analysis, copies=["copy"])
    judge(workspace, pair, label=None, text_label="refuted", image_label="entailed")
    judge(workspace, "bridge", "Ada")
    judge(workspace, "bridge", "Ben", "non-rumor")
    judge(workspace, "bridge", "Chief", adjudicated=True)
    withdraw_verdict(workspace, "ferry", judge(workspace, "ferry", "Ben").verdicts[0].token, "Ben")
    skip_item(workspace, "Ben", "ferry")
    issue_token(workspace, "Ben", "reviewer")
    revoke_tokens(workspace, "Ben")
    store.close_all()


if __name__ == "__main__":
    make(Workspace(Path(sys.argv[1])))
