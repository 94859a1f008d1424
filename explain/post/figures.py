"""A post's figures: what moved the score, where the model looked, and the marks on the post itself."""

import html
from collections.abc import Sequence

import plotly.graph_objects as go

from engine.attribution.records import WordWeight
from engine.entities.records import Entity
from engine.khicl.records import AttendedPair, PairSet, Split
from explain.figures import MARGIN, Chart, bars, label_axis
from explain.marking import Mark
from explain.overlay import Region
from explain.palette import FOCUS, NEUTRAL, translucent
from explain.post.wording import NEGLIGIBLE, RUMOR_AXIS, link, name_of


def split_rows(
    split: Split, most_pairs: int, chosen: int | None = None
) -> list[tuple[str, float, int | None]]:
    """The name, value and pair of each bar. A term of zero has none, and the smallest pairs share one."""
    values = [pair.contribution.value for pair in split.pairs]
    ranked = sorted(range(len(values)), key=lambda at: -abs(values[at]))
    shown = [
        at
        for place, at in enumerate(ranked)
        if at == chosen or (place < most_pairs and abs(values[at]) >= NEGLIGIBLE)
    ]
    others = [values[at] for at in ranked if at not in shown]
    blocks = sorted(split.blocks, key=lambda term: (term.name == "bias", -abs(term.value)))
    rows: list[tuple[str, float, int | None]] = [(name_of(term), term.value, None) for term in blocks]
    rows += [(split.pairs[at].contribution.name, values[at], at) for at in shown]
    rows.append((f"{len(others)} other entity pair{'s' * (len(others) != 1)}", sum(others), None))
    return [row for row in rows if abs(row[1]) >= NEGLIGIBLE or row[2] is not None]


def split_chart(
    split: Split, most_pairs: int = 4, chosen: int | None = None, axis: str = RUMOR_AXIS
) -> Chart:
    rows = split_rows(split, most_pairs, chosen)
    lit = next((place for place, row in enumerate(rows) if chosen is not None and row[2] == chosen), None)
    chart = bars([name for name, _, _ in rows], [value for _, value, _ in rows], axis, lit)
    return Chart(chart.figure, [term.model_dump() for term in split.contributions])


def in_set(split: Split, pair_set: PairSet) -> list[int]:
    """The attended pairs of one set, nearest first."""
    found = [at for at, pair in enumerate(split.pairs) if pair.pair_set == pair_set]
    return sorted(found, key=lambda at: split.pairs[at].path.distance)


def attention_chart(split: Split, pair_set: PairSet, chosen: int | None = None) -> Chart:
    """Eq. 14 and 15. In the colour without a sign, since this sign says nothing of the score.

    The dotted lines are the uniform level.
    """
    positions = in_set(split, pair_set)
    pairs = [split.pairs[at] for at in positions]
    sides = {
        "nearest (+)": ([pair.positive for pair in pairs], ""),
        "farthest (−)": ([pair.negative for pair in pairs], "/"),
    }
    traces = [
        go.Bar(
            name=name,
            x=values,
            y=list(range(len(pairs))),
            orientation="h",
            marker={
                "color": [translucent(FOCUS, 1 if chosen in (None, at) else 0.3) for at in positions],
                "pattern": {"shape": pattern},
            },
            hovertext=[
                html.escape(f"distance {pair.path.distance:.2f}: {link(pair)}", quote=False) for pair in pairs
            ],
            hovertemplate="%{x:+.2f}<br>%{hovertext}<extra></extra>",
        )
        for name, (values, pattern) in sides.items()
    ]
    layout = go.Layout(
        height=90 + 26 * len(pairs),
        margin=MARGIN,
        barmode="relative",
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        xaxis={"range": [-1.05, 1.05], "zeroline": True, "fixedrange": True},
        yaxis={**label_axis([pair.contribution.name for pair in pairs]), "autorange": "reversed"},
    )
    figure = go.Figure(traces, layout)
    for (values, _), sign in zip(sides.values(), (1, -1), strict=True):
        figure.add_vline(
            sign / sum(value is not None for value in values), line={"dash": "dot", "color": NEUTRAL}
        )
    return Chart(figure, [_attention_row(pair) for pair in pairs])


def _attention_row(pair: AttendedPair) -> dict[str, str | float | None]:
    return {
        "pair": pair.contribution.name,
        "distance": pair.path.distance,
        "positive": pair.positive,
        "negative": pair.negative,
    }


def entity_marks(entities: Sequence[Entity], pair: AttendedPair | None = None) -> list[Mark]:
    """A name that the graph lacks is grey and dashed."""
    return [
        Mark(
            entity.start,
            entity.end,
            entity.sense if entity.node else f"{entity.label} is not in the graph",
            FOCUS if entity.node else NEUTRAL,
            1.0 if pair and at in (pair.first, pair.second) else 0.1 if pair else 0.3,
            dashed=not entity.node,
        )
        for at, entity in enumerate(entities)
        if entity.start is not None and entity.end is not None and (entity.node or entity.missing)
    ]


def entity_regions(entities: Sequence[Entity], pair: AttendedPair | None = None) -> list[Region]:
    """With a pair chosen, only its own. A doubtful one is grey, and has a question mark."""
    return [
        Region(
            entity.box,
            entity.shown_as,
            FOCUS if entity.node and not entity.doubtful else NEUTRAL,
            pair is not None,
        )
        for at, entity in enumerate(entities)
        if entity.box and (pair is None or at in (pair.first, pair.second))
    ]


def doubtful_nodes(entities: Sequence[Entity]) -> set[str]:
    """Those that the post has only as a doubtful label of its picture."""
    sure = {entity.node for entity in entities if not entity.doubtful}
    return {entity.node for entity in entities if entity.node and entity.node not in sure}


def paths_to_draw(split: Split, most: int, chosen: int | None = None) -> list[int]:
    """The two pairs that count most, then those with a close link to show, and any that is chosen."""
    pairs = split.pairs
    ranked = sorted(range(len(pairs)), key=lambda at: -abs(pairs[at].contribution.value))
    linked = [at for at in ranked if pairs[at].path.close and pairs[at].path.steps]
    drawn = list(dict.fromkeys([*ranked[:2], *linked, *ranked]))[:most]
    return drawn if chosen is None or chosen in drawn else [*drawn, chosen]


def words_chart(text: str, words: Sequence[WordWeight], axis: str = RUMOR_AXIS, most: int = 5) -> Chart:
    strongest = sorted(words, key=lambda word: -abs(word.weight))[:most]
    chart = bars(
        [text[word.start : word.end] for word in strongest], [word.weight for word in strongest], axis
    )
    return Chart(chart.figure, [{"word": text[word.start : word.end], **word.model_dump()} for word in words])
