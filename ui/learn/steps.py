"""KhiCL step by step, each equation beside its numbers for one post."""

from collections.abc import Callable

import numpy as np
import streamlit as st
from scipy.special import expit

from engine.graph.relevance import path_weights
from engine.khicl.records import Contribution
from engine.khicl.settings import DIRECT_BLOCKS
from explain import diagrams
from explain.figures import bars, heat_map
from explain.post import wording
from explain.post.figures import doubtful_nodes, split_chart
from explain.post.inspection import Inspection
from ui.figures import show_figure
from ui.learn.equations import beside
from ui.network import show_network
from ui.pictures import show_picture

ATOMS_SHOWN = 12


def tokens_and_patches(seen: Inspection) -> None:
    with beside(
        f"Each token and each cell of the picture becomes {seen.settings.width} numbers. The figures show "
        "how long each vector is.",
        [
            r"f_T^i = W_t^\top \,\mathrm{BiLSTM}(w^i) + b_t \quad (1)",
            r"f_V^i = \mathrm{ReLU}(\mathrm{BN}(\mathrm{Conv}(\mathrm{CNN}(I)))) \quad (2)",
        ],
        {
            "w^i": "the text backbone's vector for token i",
            r"\mathrm{BiLSTM}": "a recurrent layer that reads the tokens forwards and backwards",
            "W_t, b_t": "the weights and the bias of a linear layer",
            r"I, \mathrm{CNN}": "the picture, and the backbone that turns it into 7 × 7 cells",
            r"\mathrm{Conv}, \mathrm{BN}": "a 1 × 1 convolution, and batch normalisation",
            r"\mathrm{ReLU}": "sets negative numbers to zero",
            "f_T^i, f_V^i": "the result, for token i of the text and for cell i of the picture",
        },
    ):
        if names := seen.tokens:
            lengths = seen.token_lengths[None]
            show_figure(heat_map(lengths, [""], names, "length"), key="learn-tokens", name="tokens")
        if seen.post.image:
            cells = seen.cell_lengths
            picture, grid = st.columns(2)
            with picture:
                show_picture(seen.post.image, key="learn-cells", size=(340, 280), tools=False)
            with grid:
                numbers = [str(at + 1) for at in range(len(cells))]
                show_figure(heat_map(cells, numbers, numbers, "length"), key="learn-grid", name="cells")


def dictionary(seen: Inspection) -> None:
    with beside(
        f"Both are rebuilt from the same {seen.settings.atoms} learned atoms, which puts them in one "
        "space. Each row is one token's attention over the atoms that this post uses most.",
        [r"\hat f_T^i = \mathrm{MHA}(f_T^i, D, D)", r"\hat f_V^i = \mathrm{MHA}(f_V^i, D, D) \quad (3)"],
        {
            "f_T^i, f_V^i": "the vectors of a token and of a cell, from Eq. 1 and 2",
            "D": "the dictionary: learned vectors, called atoms",
            r"\mathrm{MHA}": "multi-head attention, of a query over keys and values",
            r"\hat f_T^i, \hat f_V^i": "the token and the cell, rebuilt from atoms",
        },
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
    with beside(
        "Each sequence is averaged. Compare, the close reading, keeps what the atoms could not rebuild. "
        "Aggregate, the joint reading, keeps what they did.",
        [
            r"f^a, \hat f^a = W_a^\top \mathrm{Avg}(\cdot) + b_a \quad (4)",
            r"s_T = f_T^a - \hat f_T^a, \quad s_V = f_V^a - \hat f_V^a \quad (5)",
            r"f^{inc} = [s_T;\; s_T - s_V;\; s_V] \quad (6)",
            r"f^{con} = [\hat f_T^a;\; \hat f_T^a \odot \hat f_V^a;\; \hat f_V^a] \quad (7)",
        ],
        {
            r"\mathrm{Avg}(\cdot)": "the mean over the tokens or the cells, as they were or as rebuilt",
            "W_a, b_a": "the weights and the bias of a linear layer",
            r"f^a, \hat f^a": "that mean before and after the dictionary, of the text (T) or the picture (V)",
            "s_T, s_V": "what is the text's own, and the picture's",
            "f^{inc}, f^{con}": "the inconsistency and the consistency",
            r"[\;;\;], \odot": "vectors set side by side, and multiplied number by number",
        },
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
    pairs, settings = seen.split.pairs, seen.settings
    with beside(
        "Two entities are joined by their cheapest path in the graph. Each end becomes an "
        "average of the path, "
        "in which α decides how quickly the far nodes fade.",
        [
            r"h^u = \frac{1-\alpha}{1-\alpha^{m+1}} \sum_{i=0}^{m} \alpha^i g^{w_i} \quad (11)",
            r"h^v = \frac{1-\alpha}{1-\alpha^{m+1}} \sum_{i=0}^{m} \alpha^{m-i} g^{w_i} \quad (12)",
            r"D_s = \lVert h^u - h^v \rVert_2 \quad (13)",
        ],
        {
            "u, v": "the pair's two entities",
            "w_i, m": "node i of the path from u to v, and the number of its edges",
            "g^{w_i}": "that node's TransE embedding, 50 numbers",
            r"\alpha": "how much of its weight a node passes on to the next",
            "h^u, h^v": "each end, with the path's knowledge mixed in",
            r"D_s, \lVert \cdot \rVert_2": "the paper's distance, and a vector's length",
        },
    ):
        if not pairs:
            st.info("This post has fewer than two linked entities, so there is no path.")
            return
        ordered = sorted(
            pairs, key=lambda pair: (not (pair.path.close and pair.path.steps), pair.path.distance)
        )
        named = {f"{pair.contribution.name} ({pair.pair_set})": pair for pair in ordered}
        chosen = named[st.selectbox("Entity pair", list(named), key="pair", bind="query-params")]
        path, euclidean = chosen.path, seen.euclidean[chosen]
        show_network([path], key="learn-path", doubtful=doubtful_nodes(seen.analysis.entities), height=170)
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


def the_sum(seen: Inspection) -> None:
    split = seen.split
    ours = [wording.name_of(term) for term in split.blocks if term.name in (*DIRECT_BLOCKS, "likeness")]
    with beside(
        "The classifier is linear, so the logit is exactly a sum."
        + (f" Factloupe adds to the paper's blocks: {wording.listed(ours)}." if ours else ""),
        [
            r"\hat y = \sigma\big(W_c^\top [f^{inc}; f^{con}; f_{TT}; f_{TV}; f_{VV}] + b_c\big) \quad (16)",
            rf"\sigma({split.logit:.3f}) = {expit(split.logit):.3f}",
        ],
        {
            "f^{inc}, f^{con}": "Compare's and Aggregate's vectors, from Eq. 6 and 7",
            "f_{TT}, f_{TV}, f_{VV}": "Eq. 14 and 15, of text-text, text-picture and picture-picture pairs"
            + ". This model has only the second" * seen.of_mismatch,
            "W_c, b_c": "the classifier's weights, and its bias: the starting point",
            r"\sigma": "the logistic function, from a logit to a probability",
            r"\hat y": f"the {seen.output.lower()}",
        },
    ):
        axis = wording.MISMATCH_AXIS if seen.of_mismatch else wording.RUMOR_AXIS
        show_figure(split_chart(split, 8, axis=axis), key="learn-sum", name="contributions")


STEPS: dict[str, Callable[[Inspection], None]] = {
    diagrams.TOKENS: tokens_and_patches,
    diagrams.DICTIONARY: dictionary,
    diagrams.FUSION: compare_and_aggregate,
    diagrams.PATH: a_path,
    diagrams.SUM: the_sum,
}
