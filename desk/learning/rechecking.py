"""The labels that a cross-validated model most doubts."""

from collections.abc import Sequence
from itertools import compress

from desk.learning.comparison import answers_to
from desk.learning.evaluation import judge_examples
from desk.learning.examples import LabelledRow
from desk.learning.training import Plan, fit
from desk.scoring.catalogue import SHIPPED, Role, folder_named, load
from desk.workspace import Workspace
from engine.backbones.cache import disk_cache
from engine.errors import FactloupeError
from engine.graph.graph import open_graph
from engine.khicl.training.adapting import as_read_by, held_out_probabilities
from engine.records import Progress, quietly
from engine.splits import leaving_out

FEWEST = 20
LISTED = 100


def most_doubted(
    workspace: Workspace, role: Role, labelled: Sequence[LabelledRow], progress: Progress = quietly
) -> list[tuple[str, str, float]]:
    """Each one's id, its label and how likely that seems, the least likely first.

    The folds start from the shipped model, since the one in use may have learned these very labels.
    """
    if len({each.example.group for each in labelled}) < FEWEST:
        raise FactloupeError(f"This needs at least {FEWEST} labels that are not copies of one another.")
    shipped = folder_named(workspace, SHIPPED[role])
    examples = [each.example for each in labelled]
    found = []
    if role == "pair":
        groups = {group: str(number % 5) for number, group in enumerate(sorted({e.group for e in examples}))}
        with disk_cache():
            for fold in leaving_out(examples, [groups[example.group] for example in examples]):
                model = fit(workspace, Plan(role, shipped), list(compress(examples, fold.trains)), progress)
                judged = judge_examples(workspace, model, list(compress(examples, fold.scored)), progress)
                for each, pair in zip(compress(labelled, fold.scored), judged, strict=True):
                    found += [
                        (each.id, f"{a.side} {a.truth}", a.probabilities.get(a.truth, 0.0))
                        for a in answers_to(*pair)
                    ]
    else:
        start, graph = load(shipped), open_graph(workspace.graphs)
        chances = held_out_probabilities(start, as_read_by(start, examples, graph, progress), graph)
        for each, chance in zip(labelled, chances.tolist(), strict=True):
            found.append(
                (each.id, each.example.label, chance if each.example.label == "rumor" else 1 - chance)
            )
    return sorted((entry for entry in found if entry[2] < 0.5), key=lambda entry: entry[2])[:LISTED]
