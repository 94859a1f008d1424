"""How a model has fared against the desk's own labels."""

from pathlib import Path

from desk.learning.comparison import Graded, graded
from desk.learning.examples import case_digest
from desk.learning.lineage import read_lineage
from desk.storage.loading import every_item
from desk.workspace import Workspace
from engine.folders import version_of


def scorecard(workspace: Workspace, folder: Path) -> list[tuple[str, Graded]]:
    """Each settled label of an item that the model scored and did not learn from, by the item's id.

    A label that was given in bulk is left out: it followed the model's order, and says nothing against it.
    """
    version, learned = version_of(folder), read_lineage(folder).seen
    found = []
    for item in every_item(workspace, judged=True):
        own = [scored.analysis for scored in item.analyses if scored.analysis.model == version]
        if (
            own
            and not own[-1].outdated
            and item.considered
            and not (learned and case_digest(item.case) in learned)
        ):
            found += [(item.id, each) for each in graded(item.considered.by_question, own[-1])]
    return found
