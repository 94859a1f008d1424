"""Cases that the public sets lack: changed details, fact-checks that quote their claim, false captions."""

import re
import tomllib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

from engine.cases import Pair, PairExample, SubLabel

_LISTS = tomllib.loads(Path(__file__).with_name("written.toml").read_text(encoding="utf-8"))
DETAIL = re.compile(r"\{(.*?)\|(.*?)\}")
_CHANGES = ("changed number", "changed name", "changed date")
SHORT_KINDS = (
    *_CHANGES,
    "reworded",
    "negation",
    "other subject",
    "goes beyond the document",
    "true caption",
    "false caption",
)
"""Those whose document is one sentence."""


def written_cases(split: str) -> list[tuple[str, PairExample]]:
    """Each with its kind. `train` and `test` share no fact, caption or article wording."""
    kept = {
        name: [entry for place, entry in enumerate(entries) if (place % 4 == 3) == (split == "test")]
        for name, entries in _LISTS.items()
    }
    return [
        (kind, PairExample(Pair(claim, document), label, None, group, split))
        for kind, claim, document, label, group in (*_facts(kept), *_captions(kept))
    ]


def two_part_claims() -> dict[str, list[Pair]]:
    """Two facts in one claim, against a document that has both, one, or one and the other's denial."""
    facts = [(DETAIL.sub(r"\1", template), *rest) for template, *rest in _LISTS["facts"][3::4]]
    found: dict[str, list[Pair]] = {"both supported": [], "one not shown": [], "one refuted": []}
    for (first, report, _), (second, other_report, denial) in pairwise([*facts, facts[0]]):
        for pairs, rest in zip(found.values(), (other_report, "", denial), strict=True):
            pairs.append(Pair(f"{first} {second}", f"{report} {rest}"))
    return found


def _facts(lists: dict[str, Any]) -> Iterator[tuple[str, str, str, SubLabel, str]]:
    facts = lists["facts"]
    for place, (template, report, denial) in enumerate(facts):
        claim = DETAIL.sub(r"\1", template)
        yield "reworded", claim, report, "entailed", claim
        yield "negation", denial, report, "refuted", claim
        yield "negation", claim, denial, "refuted", claim
        yield "other subject", claim, facts[place - 1][1], "not_entailed", claim
        for kind, detail in zip(_CHANGES, DETAIL.finditer(template), strict=True):
            changed = DETAIL.sub(r"\1", template.replace(detail[0], detail[2]))
            yield kind, changed, report, "refuted", claim

        def article(name: str, turn: int, quoted: str) -> str:
            return lists[name][turn % len(lists[name])].format(quoted)

        for turn in range(3 * place, 3 * place + 3):
            yield "quoted, then debunked", claim, article("debunks", turn, claim), "refuted", claim
        for turn in range(2 * place, 2 * place + 2):
            yield "quoted, then confirmed", claim, article("confirmations", turn, claim), "entailed", claim
        for name, turn in (("debunks", place), ("debunks", place + 4), ("confirmations", place)):
            label: SubLabel = "refuted" if name == "debunks" else "entailed"
            opening, quotation, ruling = re.split(f'({re.escape(claim)}"?)', article(name, turn, claim))
            between = lists["background"][turn % len(lists["background"])]
            yield (
                f"{name}, ruling far from the quotation",
                claim,
                f"{opening}{quotation} {between}{ruling}",
                label,
                claim,
            )
        for turn in range(3 * place, 3 * place + 3):
            yield "quoted, left open", claim, article("open_questions", turn, claim), "not_entailed", claim
        around = lists["background"][place % len(lists["background"])]
        for document, truth in ((report, "entailed"), (denial, "refuted")):
            amid = f"{around} {document}" if place % 2 else f"{document} {facts[place - 1][1]} {around}"
            yield f"{truth} among other sentences", claim, amid, cast(SubLabel, truth), claim
        yield "something else debunked", claim, article("asides", place, report), "entailed", claim
        other = article("debunks", place, DETAIL.sub(r"\1", facts[place - 2][0]))
        yield "another claim debunked", claim, other, "not_entailed", claim


def _captions(lists: dict[str, Any]) -> Iterator[tuple[str, str, str, SubLabel, str]]:
    for document, stretched in lists["stretches"]:
        yield "goes beyond the document", stretched, document, "not_entailed", document
    for true, reworded, false in lists["captions"]:
        yield "true caption", reworded, true, "entailed", true
        yield "true caption", true, true, "entailed", true
        yield "false caption", false, true, "refuted", true
        yield "false caption", true, false, "refuted", true
