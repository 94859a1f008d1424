"""Fits all that `assets/models/retrieval` holds, on `train` rows alone.

python -m benchmarks.library.recipe DATA_DIR TRANSLATED_FILE NEW_FOLDER
"""

import hashlib
import math
import sys
from collections.abc import Sequence
from itertools import combinations, compress
from pathlib import Path

import numpy as np
import torch
from scipy.special import expit

from benchmarks.library import data as sets
from benchmarks.library.fitting import CandidateList, fit_calibration, fit_projections, fit_ranker
from engine.backbones.pinned import MINILM, MULTILINGUAL_MINILM
from engine.folders import CARD, write_model
from engine.graph.graph import open_graph
from engine.manifest import Manifest
from engine.retrieval.differences import differences_from
from engine.retrieval.encoding import RetrievalEncoder, sentence_vectors
from engine.retrieval.features import Candidate, PostReading
from engine.retrieval.passages import cut_passages
from engine.retrieval.ranking import CONTENDERS, probabilities_of, shortlist, similarity
from engine.retrieval.ratings import says_false
from engine.retrieval.records import Document, FactCheck, Query
from engine.retrieval.settings import FOLDER, ParaphraseRule, RetrievalSettings
from engine.retrieval.vector_index import WIDTH, VectorIndex, Vectors, unpacked
from engine.retrieval.word_index import WordIndex
from engine.retrieval.wording import one_line

WORDS = ["bm25", "rarest_shared", "text_coverage", "character_ngrams"]
DETAILS = ["other_year", "other_month", "missing_number"]
ENGLISH, MULTILINGUAL = "english_cosine", "multilingual_cosine"

FALSE_SAME = 0.08
"""The share of posts that get a "same claim" from a library without their check."""
FALSE_NEAR = 0.05
"""The share of everyday posts that get a related check or a passage, and of posts with a false paraphrase."""
SURE_PARAPHRASES = 0.001
"""The share of the pairs of posts about one event that count as paraphrases whatever else is near."""


class Shelf:
    """Texts with their two indexes, in memory."""

    def __init__(self, encoder: RetrievalEncoder, ids: list[str], candidates: list[Candidate]) -> None:
        self.encoder, self.ids, self.candidates = encoder, ids, candidates
        self.words, self.vectors = WordIndex(), VectorIndex(len(candidates[0].encoded.vectors) // WIDTH)
        self.words.change((place, "\n".join(each[:3])) for place, each in enumerate(candidates))
        for place, each in enumerate(candidates):
            self.vectors.put(place, each.encoded.vectors)

    @classmethod
    def of_checks(cls, encoder: RetrievalEncoder, checks: Sequence[FactCheck]) -> "Shelf":
        encoded = zip(checks, encoder.encode_checks(checks), strict=True)
        candidates = [Candidate(check.claim, check.title, check.subtitle, each) for check, each in encoded]
        return cls(encoder, [check.id for check in checks], candidates)

    @classmethod
    def of_documents(cls, encoder: RetrievalEncoder, documents: Sequence[Document]) -> "Shelf":
        cut = [(document, text) for document in documents for text in cut_passages(document.text.strip())]
        encoded = encoder.encode_passages([one_line(document.title, text) for document, text in cut])
        candidates = [
            Candidate(text, document.title, "", each)
            for (document, text), each in zip(cut, encoded, strict=True)
        ]
        return cls(encoder, [document.id for document, _ in cut], candidates)

    def lists(self, searches: Sequence[sets.Search]) -> list[CandidateList]:
        found = []
        encoded = self.encoder.encode_posts([search.query for search in searches])
        for search, each in zip(searches, encoded, strict=True):
            post = PostReading(search.query, each, [self.words])
            places = shortlist(post, self.words, self.vectors)
            features = [post.features(self.candidates[place]) for place in places]
            found.append(
                CandidateList(places, features, np.array([self.ids[at] in search.right for at in places]))
            )
        return found


def fit_encoder(checks: Sequence[FactCheck]) -> RetrievalEncoder:
    matrices = fit_projections(
        sentence_vectors([one_line(each.claim, each.title, each.subtitle) for each in checks], MINILM),
        sentence_vectors([one_line(each.claim, each.title) for each in checks], MULTILINGUAL_MINILM),
    )
    return RetrievalEncoder(
        MINILM, MULTILINGUAL_MINILM, **{name: each.astype(np.float32) for name, each in matrices.items()}
    )


def fit_settings(
    data: Path, translations: Path, encoder: RetrievalEncoder, checks: list[FactCheck]
) -> RetrievalSettings:
    posts, everyday = sets.posts_of(data, "snopes", "train"), sets.posts_of(data, "chatter", "train")
    everyday = everyday[::4]
    translated = [
        each
        for signed in (False, True)
        for each in sets.translated_posts(translations, "train", signed=signed)
    ]
    shelf, documents = Shelf.of_checks(encoder, checks), Shelf.of_documents(encoder, sets.abstracts(data))
    english, foreign, idle = shelf.lists(posts), shelf.lists(translated), shelf.lists(everyday)

    # No set pairs two other languages. Their rankers are fitted on the nearest, without the English encoder.
    trainings = {
        "english": (english, [ENGLISH, MULTILINGUAL]),
        "same": (english, [MULTILINGUAL]),
        "to_english": (foreign, [ENGLISH, MULTILINGUAL, "phonetic"]),
        "across": (foreign, [MULTILINGUAL, "phonetic"]),
    }
    rankers = {pair: fit_ranker(lists, names + WORDS + DETAILS) for pair, (lists, names) in trainings.items()}
    calibrations = {pair: fit_calibration(trainings[pair][0], ranker) for pair, ranker in rankers.items()}
    claims = documents.lists(sets.claims_with_evidence(data, "train"))
    passage_ranker = fit_ranker(claims, [ENGLISH, "bm25", "rarest_shared"])
    passages_across = fit_ranker(foreign, [ENGLISH, "phonetic", "character_ngrams"])

    def probabilities(each: CandidateList, kept: np.ndarray | slice = slice(None)) -> list[float]:
        logits = each.logits(rankers["english"])[kept]
        return probabilities_of(logits, [calibrations["english"]] * len(logits))

    def best_wrong(each: CandidateList) -> float:
        return max(probabilities(each, ~each.right))

    same_from = _top([best_wrong(each) for each in english], FALSE_SAME)

    def share_repeating_false(searches: list[sets.Search], lists: list[CandidateList]) -> float:
        count = 0
        for search, each in zip(searches, lists, strict=True):
            scores = sorted(zip(probabilities(each), each.places, strict=True))
            same = (checks[place] for score, place in scores[-CONTENDERS:] if score >= same_from)
            count += any(
                says_false(check.rating)
                and "denial" not in differences_from(search.query, check, "english", open_graph())
                for check in same
            )
        print(f"{count} of {len(searches)} posts repeat a claim that was rated false.")
        return (count + 1) / (len(searches) + 2)

    near_passages = [expit(each.logits(passage_ranker).max()) for each in documents.lists(everyday[::3])]
    return RetrievalSettings(
        projections=hashlib.sha256(encoder.rotation.tobytes() + encoder.whitening.tobytes()).hexdigest()[:8],
        check_rankers=rankers,
        passage_rankers={
            "english": passage_ranker,
            "same": passage_ranker,
            "to_english": passages_across,
            "across": passages_across,
        },
        calibrations=calibrations,
        same_claim_from=same_from,
        related_from=min(same_from, _top([best_wrong(each) for each in idle], FALSE_NEAR)),
        passage_from=_top(near_passages, FALSE_NEAR),
        paraphrases=fit_paraphrases(shelf, posts, english, sets.stories(data)),
        rated_false_evidence=round(
            math.log(share_repeating_false(posts, english) / share_repeating_false(everyday, idle)), 4
        ),
    )


def fit_paraphrases(
    shelf: Shelf, posts: list[sets.Search], lists: list[CandidateList], stories: list[list[Query]]
) -> ParaphraseRule:
    """From what is no paraphrase: a post's wrong checks, and the other posts about its event."""

    def vectors(queries: list[Query]) -> list[Vectors]:
        return [unpacked(each.vectors) for each in shelf.encoder.encode_posts(queries)]

    wrong = [
        sorted(
            similarity(ours, unpacked(shelf.candidates[at].encoded.vectors))
            for at in compress(each.places, ~each.right)
        )
        for ours, each in zip(vectors([post.query for post in posts]), lists, strict=True)
    ]
    one_event = [similarity(*two) for story in stories for two in combinations(vectors(story[:150]), 2)]
    return ParaphraseRule(
        margin=_top([each[-1] - each[-1 - CONTENDERS] for each in wrong], FALSE_NEAR),
        lowest=_top([each[-1] for each in wrong], FALSE_NEAR),
        highest=_top(one_event, SURE_PARAPHRASES),
    )


def _top(values: Sequence[float], share: float) -> float:
    """The value that this share exceeds."""
    return float(f"{np.quantile(values, 1 - share):.4g}")


def main(data: Path, translations: Path, folder: Path) -> None:
    checks = sets.checks_of(data, "snopes")
    encoder = fit_encoder(checks)
    manifest = Manifest(
        architecture="retrieval",
        backbones={"english": encoder.english, "multilingual": encoder.multilingual},
        settings=fit_settings(data, translations, encoder, checks).model_dump(mode="json"),
    )
    weights = {
        name: torch.tensor(getattr(encoder, name)).half() for name in ("rotation", "mean", "whitening")
    }
    write_model(folder, manifest, weights, (FOLDER / CARD).read_text(encoding="utf-8"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
