"""Signed attention worked out: with a weight set by hand, and beside the same text with another picture."""

from collections.abc import Callable

import streamlit as st
from scipy.special import expit

from desk.intake.samples import samples
from engine.cases import Post
from engine.khicl.records import PairSet
from engine.records import Picture
from explain.post.inspection import Inspection
from explain.post.wording import as_tenths
from explain.post.worked import Group, table_html, table_rows
from ui.figures import data_download
from ui.inputs import picture_input
from ui.learn.equations import define
from ui.pictures import show_picture
from ui.text import plain

_OWN = "One of your own"
_COLUMNS = (
    "Attention is where the model looked, not what moved the score. "
    "A pair's **value** is the classifier's weights times its key, and its **term** in the logit is share "
    "times value. The dashed line is the uniform level, where attention would have no preference."
)
_OF_MISMATCH = (
    "This model pairs each thing in the text with its nearest in the picture. Its keys are standardised, and "
    "also say how the two relate and how plainly SigLIP sees the first in the picture."
)
_OF_RUMOR = "A rumor hardly depends on entities, so here attention stays near that line. Compare Picture fit."
_SYMBOLS = {
    r"h^i": "the key of pair i: its two ends, Eq. 11 and 12, side by side",
    r"\hat f^a": "the query: the rebuilt text and picture, projected to a key's width",
    r"2 d_e": "a key's width. Query times key, over its root, is the **raw score**",
    r"\lambda_{re}, \lambda_{ir}": "the attention to the k nearest (relevant) and k farthest pairs",
    r"d^i": "the pair's **distance** in the graph, from 0 to 1",
    r"f^{re}, f^{ir}": "each group's average key. A pair's part in it is its **share**",
    r"\propto": "equal, once the shares are scaled to sum to 1",
}


def signed_attention(seen: Inspection, with_picture: Callable[[Picture], Inspection | None]) -> None:
    equations, symbols = st.columns(2, gap="large")
    equations.latex(
        r"\lambda_{re} = \mathrm{softmax}\big(\hat f^{a\top} h / \sqrt{2 d_e}\big), \quad "
        r"f^{re} \propto \sum_i \frac{\lambda^i_{re}}{d^i} h^i \quad (14)"
    )
    equations.latex(
        r"\lambda_{ir} = -\mathrm{softmax}\big(-\hat f^{a\top} h / \sqrt{2 d_e}\big), \quad "
        r"f^{ir} \propto \sum_i \lambda^i_{ir} d^i h^i \quad (15)"
    )
    equations.caption(f"{_COLUMNS} {_OF_MISMATCH if seen.of_mismatch else _OF_RUMOR}")
    with symbols:
        define(_SYMBOLS)
    sets = list(dict.fromkeys(group.pair_set for group in seen.groups))
    pair_set: PairSet = "text-image" if "text-image" in sets or not sets else sets[0]
    if len(sets) > 1:
        named = {each.replace("image", "picture").capitalize(): each for each in sets}
        first = list(named)[sets.index(pair_set)]
        pair_set = named[st.segmented_control("Set of pairs", list(named), default=first, required=True)]
    own, other = st.columns(2, gap="large")
    with own:
        _with_a_weight_by_hand(seen, pair_set)
    with other:
        if (picture := _other_picture(seen.post)) and (swapped := with_picture(picture)):
            _show(swapped, _groups(swapped, pair_set), "With that picture", "learn-swapped")


def _groups(seen: Inspection, pair_set: PairSet) -> list[Group]:
    return [group for group in seen.groups if group.pair_set == pair_set]


def _with_a_weight_by_hand(seen: Inspection, pair_set: PairSet) -> None:
    groups = _groups(seen, pair_set)
    places = {
        f"{pair.name} ({'nearest' if group.nearest else 'farthest'} {at + 1})": (number, at)
        for number, group in enumerate(groups)
        for at, pair in enumerate(group.pairs)
        if len(group.pairs) > 1
    }
    key, trained = f"hand-{hash(tuple(groups))}", sum(group.total for group in groups)
    left, right = st.columns(2)
    chosen = left.selectbox("Set a weight by hand", list(places), None, key=key, placeholder="Choose a pair")
    if chosen:
        number, at = places[chosen]
        start = round(groups[number].pairs[at].weight, 2)
        if (
            weight := right.slider("Its softmax", 0.0, 1.0, start, 0.01, key=f"{key}-{number}-{at}")
        ) != start:
            groups[number] = groups[number].with_weight(at, weight)
    moved = sum(group.total for group in groups) - trained
    _show(seen, groups, "With its own picture" if seen.post.image else "With no picture", "learn-own", moved)


def _show(seen: Inspection, groups: list[Group], title: str, key: str, moved: float = 0.0) -> None:
    logit = seen.split.logit
    with st.container(horizontal=True, vertical_alignment="center"):
        if seen.post.image:
            with st.container(width="content"):
                show_picture(seen.post.image, key=key, size=(200, 120), tools=False)
        lines = [f"**{title}**", f"{seen.output}: **{as_tenths(expit(logit))}** (logit {logit:+.2f})"]
        if moved:
            lines.append(
                f"With your weight: **{as_tenths(expit(logit + moved))}** (logit {logit + moved:+.2f})"
            )
        st.markdown("  \n".join(lines))
    for group in groups:
        st.html(table_html(group))
    if groups:
        data_download(table_rows(groups), key=key, name="signed-attention")
    else:
        st.info("There are no such pairs: each end needs an entity that is linked to the graph.")


def _other_picture(post: Post) -> Picture | None:
    pictures = {
        sample.case.image: f"That of “{sample.title}”"
        for sample in reversed(samples().values())
        if isinstance(sample.case, Post) and sample.case.image and sample.case.image != post.image
    }
    named = {title: picture for picture, title in reversed(pictures.items())}
    chosen = st.selectbox(
        "Swap the picture",
        [*named, _OWN],
        None,
        key="swap",
        placeholder="Choose another",
        bind="query-params",
    )
    return picture_input(plain(_OWN), "swap-own") if chosen == _OWN else named.get(chosen or "")
