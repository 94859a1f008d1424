"""KhiCL step by step, each equation beside its numbers for one post."""

from collections.abc import Callable

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.graph.relevance import path_weights
from engine.khicl.records import Contribution
from explain.figures import bars, heat_map
from explain.post import wording
from explain.post.figures import split_chart
from explain.post.inspection import Inspection
from ui.figures import show_figure
from ui.network import show_network
from ui.pictures import show_picture
from ui.post.rumor import show_attention

ATOMS_SHOWN = 12


def _beside(text: str, *equations: str) -> DeltaGenerator:
    """Draws the explanation on the left, and returns the place for the numbers."""
    left, right = st.columns([2, 3], gap="large")
    left.markdown(f"##### {text}", anchors=False)
    for equation in equations:
        left.latex(equation)
    return right


def tokens_and_patches(seen: Inspection) -> None:
    with _beside(
        "Each token and each cell of the picture becomes 64 numbers. The figures show how "
        "long each vector is.",
        r"f_T^i = W_t^\top \,\mathrm{BiLSTM}(w^i) + b_t \quad (1)",
        r"f_V^i = \mathrm{ReLU}(\mathrm{BN}(\mathrm{Conv}(\mathrm{CNN}(I)))) \quad (2)",
    ):
        if names := seen.tokens:
            lengths = seen.token_lengths[None]
            show_figure(heat_map(lengths, [""], names, "length"), key="learn-tokens", name="tokens")
        if seen.post.image:
            cells = seen.cell_lengths
            picture, grid = st.columns(2)
            with picture:
                show_picture(seen.post.image, key="learn-cells", size=(340, 280))
            with grid:
                numbers = [str(at + 1) for at in range(len(cells))]
                show_figure(heat_map(cells, numbers, numbers, "length"), key="learn-grid", name="cells")


def dictionary(seen: Inspection) -> None:
    with _beside(
        f"Both are rebuilt from the same {seen.settings.atoms} learned atoms, which puts them in one "
        "space. Each row is one token's attention over the atoms that this post uses most.",
        r"\hat f_T^i = \mathrm{MHA}(f_T^i, D, D)",
        r"\hat f_V^i = \mathrm{MHA}(f_V^i, D, D) \quad (3)",
    ):
        if (usage := seen.atom_usage) is None:
            st.info("This model was trained without the dictionary.")
            return
        names = seen.tokens
        rows = usage[0][: len(names)]
        if seen.post.image:
            names, rows = [*names, "(the picture)"], np.vstack([rows, usage[1].mean(0)])
        atoms = np.argsort(-rows.sum(0))[:ATOMS_SHOWN]
        show_figure(
            heat_map(rows[:, atoms], names, [f"atom {atom}" for atom in atoms]),
            key="learn-atoms",
            name="atoms",
        )


def compare_and_aggregate(seen: Inspection) -> None:
    with _beside(
        "Each sequence is averaged. Compare, the close reading, keeps what the atoms could not rebuild. "
        "Aggregate, the joint reading, keeps what they did.",
        r"f^a, \hat f^a = W_a^\top \mathrm{Avg}(\cdot) + b_a \quad (4)",
        r"s_T = f_T^a - \hat f_T^a, \quad s_V = f_V^a - \hat f_V^a \quad (5)",
        r"f^{inc} = [s_T;\; s_T - s_V;\; s_V] \quad (6)",
        r"f^{con} = [\hat f_T^a;\; \hat f_T^a \odot \hat f_V^a;\; \hat f_V^a] \quad (7)",
    ):
        names = [
            "text's own",
            "text's own − picture's own",
            "picture's own",
            "text rebuilt",
            "text × picture, rebuilt",
            "picture rebuilt",
        ]
        show_figure(
            bars(names, seen.fusion_lengths, "length of the vector", signs=False),
            key="learn-fusion",
            name="fusion",
        )
        for name in ("inconsistency", "consistency"):
            if name in seen.terms:
                term = Contribution(name=name, value=seen.terms[name])
                st.markdown(f"In the logit, {wording.name_of(term)} is worth **{term.value:+.3f}**.")


def a_path(seen: Inspection) -> None:
    pairs, settings = seen.analysis.pairs, seen.settings
    with _beside(
        "Two entities are joined by their cheapest path in the graph. Each end becomes an "
        "average of the path, "
        "in which α decides how quickly the far nodes fade.",
        r"h^u = \frac{1-\alpha}{1-\alpha^{m+1}} \sum_{i=0}^{m} \alpha^i g^{w_i} \quad (11)",
        r"h^v = \frac{1-\alpha}{1-\alpha^{m+1}} \sum_{i=0}^{m} \alpha^{m-i} g^{w_i} \quad (12)",
        r"D_s = \lVert h^u - h^v \rVert_2 \quad (13)",
    ):
        if not pairs:
            st.info("This post has fewer than two linked entities, so there is no path.")
            return
        ordered = sorted(
            pairs, key=lambda pair: (not (pair.path.close and pair.path.steps), pair.path.distance)
        )
        named = {f"{pair.contribution.name} ({pair.pair_set})": pair for pair in ordered}
        chosen = named[st.selectbox("Entity pair", list(named), key="pair", bind="query-params")]
        path, euclidean = chosen.path, seen.euclidean[chosen.first, chosen.second]
        show_network([path], key="learn-path", height=150)
        if path.steps:
            weights = path_weights(len(path.steps), settings.alpha).tolist()
            chart = bars(
                [node.label for node in path.nodes], weights, "weight in the first end's average", signs=False
            )
            show_figure(chart, key="learn-weights", name="path-weights")
        st.markdown(
            f"Eq. 13 gives **{euclidean:.2f}**. The model "
            f"uses **{path.distance:.2f}**, Factloupe's distance, which is closer to people's "
            f"sense of what is related."
        )


def signed_attention(seen: Inspection) -> None:
    side_by_side = st.container(horizontal=True)  # They wrap on a narrow screen.
    side_by_side.latex(
        r"\lambda_{re} = \mathrm{softmax}\big(\hat f^{a\top} h / \sqrt{2 d_e}\big), \quad "
        r"f^{re} \propto \sum_i \frac{\lambda^i_{re}}{d^i} h^i \quad (14)",
        width=560,
    )
    side_by_side.latex(
        r"\lambda_{ir} = -\mathrm{softmax}\big(-\hat f^{a\top} h / \sqrt{2 d_e}\big), \quad "
        r"f^{ir} \propto \sum_i \lambda^i_{ir} d^i h^i \quad (15)",
        width=560,
    )
    show_attention(seen.analysis, f"learn-attention-{hash(seen.analysis)}")


def the_sum(seen: Inspection) -> None:
    analysis = seen.analysis
    with _beside(
        "The classifier is linear, so the logit is exactly a sum. The text, picture and wording terms are "
        "Factloupe's additions to the paper's five blocks.",
        r"\hat y = \sigma\big(W_c^\top [f^{inc}; f^{con}; f_{TT}; f_{TV}; f_{VV}] + b_c\big) \quad (16)",
        rf"\sigma({analysis.logit:.3f}) = {analysis.rumor_probability:.3f}",
    ):
        show_figure(split_chart(analysis, most_pairs=8), key="learn-sum", name="contributions")


STEPS: dict[str, Callable[[Inspection], None]] = {
    "1 Tokens and patches": tokens_and_patches,
    "2 Dictionary": dictionary,
    "3 Compare and Aggregate": compare_and_aggregate,
    "4 A path": a_path,
    "5 Signed attention": signed_attention,
    "6 The sum": the_sum,
}
