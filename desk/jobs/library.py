"""The jobs that fill the library and index it."""

from desk.jobs.records import Attempt, Work
from desk.library.adding import Shelved, add_source
from desk.library.indexing import index_some, pending
from desk.scoring.rematching import has_rematches, rematch_some
from desk.scoring.turns import TURNS
from desk.workspace import Workspace
from engine.environment import environment
from engine.errors import FactloupeError


class AddSource(Work):
    queue = "library"

    name: str
    origin: str = ""
    """A link or a path. Without one, the source is the file in the job's folder."""
    encoding: str | None = None
    outcome: Shelved = Shelved()

    def run(self, attempt: Attempt) -> None:
        if not (origin := self.origin or next(map(str, attempt.folder.iterdir()), "")):
            raise FactloupeError("The uploaded file is gone, since a backup holds none.")
        outcome = add_source(
            attempt.workspace,
            origin,
            self.name,
            attempt.progress,
            lasting=bool(self.origin),
            encoding=self.encoding,
        )
        with attempt.finishing(self.model_copy(update={"outcome": outcome})):
            pass


class IndexLibrary(Work):
    """Computes vectors, and looks up the earlier checks of the posts in the queue."""

    queue = "indexing"
    needs_models = True

    @classmethod
    def is_due(cls, workspace: Workspace) -> bool:
        return environment().scoring and (has_rematches(workspace) or pending(workspace) > 0)

    def run(self, attempt: Attempt) -> None:
        workspace = attempt.workspace
        while environment().scoring:  # If not, an earlier server left this job.
            with TURNS.taken():
                if not (index_some(workspace) or rematch_some(workspace)):
                    return
            attempt.progress("Indexing", 0)
