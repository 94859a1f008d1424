"""An equation with every one of its symbols defined beside it."""

from collections.abc import Mapping, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def beside(text: str, equations: Sequence[str], symbols: Mapping[str, str]) -> DeltaGenerator:
    """Draws the explanation on the left, and returns the place for the numbers."""
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.markdown(f"##### {text}", anchors=False)
        for equation in equations:
            st.latex(equation)
        define(symbols)
    return right


def define(symbols: Mapping[str, str]) -> None:
    st.markdown("  \n".join(f"${symbol}$ :small[{meaning}]" for symbol, meaning in symbols.items()))
