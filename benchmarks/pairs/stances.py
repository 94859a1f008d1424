"""Passages with a stance, and sentences that rule on a claim: what a reader learns first."""

import json
import random
import re
import tomllib
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.pairs.data import shuffled_rows
from engine.backbones.sentence_vectors import encode_sentences
from engine.factify.records import Stance, StanceExample
from engine.factify.text.search import split_text

WRITTEN = tomllib.loads(Path(__file__).with_name("stances.toml").read_text(encoding="utf-8"))
FILLS = {"repeats": 8, "supports": 7, "refutes": 6}
"""How many claims each frame is filled with."""
OF_A_KIND = 120
OTHER_STORY = 0.7
"""A caption with a higher cosine may be the same in other words."""
_CAPTION = re.compile(r"(?:An? |The )?(?:[Pp]hoto(?:graph)?|[Ii]mage|[Pp]icture)s? (?:show|depict)")
_COMMON_START = re.compile(r"(?:A|An|The|In|On|Some|New|Two|Photographs?|Video|People|Police|Scientists)\b")


def framed_claims(data: Path) -> list[StanceExample]:
    """Claims that Snopes checked, put into frames that assert, deny or only repeat them."""
    chance, checks = random.Random(0), _checks(data)
    claims = iter(check["claim"] for check in checks if 40 < len(check["claim"]) < 140)
    examples = []
    for stance, frames in WRITTEN["frames"].items():
        for frame, turn in product(frames, range(FILLS[stance])):
            claim = next(claims)
            examples.append(StanceExample(claim, _filled(frame, claim, chance), stance))
            if turn == 0:
                examples.append(StanceExample(next(claims), examples[-1].passage, "background"))
    for speech, report, _ in product(*WRITTEN["speech"].values(), range(6)):
        claim, who = next(claims), chance.choice(["Dana Whitlock", "Governor Ferrante", "The prime minister"])
        examples.append(
            StanceExample(*(_filled(each, claim, chance, who) for each in (speech, report)), "supports")
        )
    return [*examples, *_restatements(data, checks[::-1], chance), *_captions(checks[::-1])]


def scifact_sentences(data: Path) -> list[StanceExample]:
    """A sentence of the evidence, and one of the same abstract that is none."""
    chance, examples = random.Random(0), []
    for row in [row for row in shuffled_rows(data, "scifact") if row["split"] == "train"][: 3 * OF_A_KIND]:
        document = split_text(row["document"])
        gold = [
            at
            for at, span in enumerate(document.spans)
            if any(span.start < end and start < span.end for start, end in row["gold_spans"] or ())
        ]
        others = [at for at in document.by_shared_words(row["claim"])[:4] if at not in gold]
        stance: Stance = "supports" if row["text_label"] == "entailed" else "refutes"
        for places, given in ((gold, stance), (others, "background")):
            if places:
                examples.append(StanceExample(row["claim"], document.sentences[chance.choice(places)], given))
    return examples


def rulings(data: Path, without: str = "") -> list[tuple[str, Stance]]:
    """Written rulings and ratings, against sentences of news and science that are none."""
    chance, ratings = random.Random(0), dict(WRITTEN["ratings"])
    frames = ratings.pop("frames")
    found = [(text, stance) for stance, texts in WRITTEN["rulings"].items() for text in texts]
    for stance, words in ratings.items():
        found += [(frame.format(word), stance) for word in words for frame in chance.sample(frames, 5)]
    for stance in ("supports", "refutes"):
        for text in WRITTEN["rulings"][stance]:  # In an article a ruling is seldom so short.
            reason = chance.choice(WRITTEN["reasons"])
            found.append((reason.format(text[0].lower() + text[1:-1]), stance))
    for name, count in (("fnc1", 260), ("factcheck-bench", 80), ("scifact", 80)):
        rows = [row for row in shuffled_rows(data, name) if row["split"] == "train" and name != without]
        documents = [row["document"] for row in rows if row["text_label"] == "entailed"][:count]
        found += [(chance.choice(split_text(each).sentences), "background") for each in documents]
    return found


def _restatements(data: Path, checks: list[dict[str, Any]], chance: random.Random) -> Iterator[StanceExample]:
    """In other words than the claim's: a check's title that asks it, and a post that made it, quoted."""
    for check in [check for check in checks if check.get("title", "").endswith("?")][:OF_A_KIND]:
        yield StanceExample(check["claim"], check["title"], "repeats")
    claims = {check["id"]: check["claim"] for check in checks}
    frames = [frame for frame in WRITTEN["frames"]["repeats"] if "{claim}" in frame or '"{clause}' in frame]
    posts = [post for post in _lines(data / "snopes" / "posts.jsonl") if post["split"] == "train"]
    for post in posts[:OF_A_KIND]:
        claim, document = (
            claims[post["matches"][0]],
            split_text(post["text"].rpartition("—")[0] or post["text"]),
        )
        for at in document.by_shared_words(claim)[:1]:
            yield StanceExample(
                claim, _filled(chance.choice(frames), document.sentences[at], chance), "repeats"
            )


def _captions(checks: list[dict[str, Any]]) -> Iterator[StanceExample]:
    """A caption against itself, and against the nearest one that tells another story of its picture."""
    captions = [check["claim"] for check in checks if _CAPTION.match(check["claim"])][: 5 * OF_A_KIND]
    cosines = (vectors := encode_sentences(captions)) @ vectors.T
    nearest = cosines.masked_fill(cosines > OTHER_STORY, -1).argmax(1).tolist()
    for place, caption in enumerate(captions[: 2 * OF_A_KIND]):
        yield StanceExample(caption, captions[nearest[place]], "refutes")
        if place % 4 == 0:
            yield StanceExample(caption, caption, "supports")


def _filled(frame: str, claim: str, chance: random.Random, who: str = "") -> str:
    clause = claim.rstrip(".")
    if _COMMON_START.match(clause) and not frame.lstrip('“"').startswith("{clause}"):
        clause = clause[0].lower() + clause[1:]
    text = frame.format(claim=claim, clause=clause, who=who or chance.choice(WRITTEN["speakers"]))
    return text[0].upper() + text[1:]


def _checks(data: Path) -> list[dict[str, Any]]:
    checks = _lines(data / "snopes" / "factchecks.jsonl")
    random.Random(0).shuffle(checks)
    return checks


def _lines(file: Path) -> list[dict[str, Any]]:
    with file.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))
