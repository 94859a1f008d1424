"""The folder that holds everything a desk stores."""

from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from engine.environment import environment


@dataclass(frozen=True)
class Workspace:
    """Naming one creates nothing, so that commands which only read leave no trace."""

    root: Path

    @classmethod
    def find(cls, chosen: Path | None = None) -> "Workspace":
        root = chosen or environment().workspace or user_data_path("factloupe")
        return cls(Path(root).expanduser().resolve())

    @property
    def database_file(self) -> Path:
        return self.root / "factloupe.db"

    @property
    def images(self) -> Path:
        return self.root / "images"

    @property
    def graphs(self) -> Path:
        return self.root / "graphs"

    @property
    def models(self) -> Path:
        return self.root / "models"

    # Backups leave out the folders whose names begin with a dot.

    @property
    def jobs(self) -> Path:
        """A folder for each job that is under way, and the queues' locks."""
        return self.root / ".jobs"

    @property
    def reports(self) -> Path:
        """What recent jobs had to say about single rows."""
        return self.root / ".reports"

    @property
    def log_file(self) -> Path:
        return self.root / ".logs" / "factloupe.log"

    def make(self, folder: Path) -> Path:
        """Creates one of its folders, and itself, for this user alone."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder
