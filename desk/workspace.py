"""The folder that holds everything a desk stores."""

from contextlib import suppress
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

    @property
    def scratch(self) -> Path:
        """What work under way would leave behind if it were killed, and notes of where the rest is."""
        return self.root / ".scratch"

    @property
    def uploads(self) -> Path:
        """The files that are chosen on the Import page."""
        return self.scratch / "uploads"

    def make(self, folder: Path) -> Path:
        """Creates one of its folders, and itself, for this user alone."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.make_private()
        return folder

    def make_private(self) -> None:
        """Takes other users' access from its own files, and from its folder if that holds nothing else."""
        folders = self.images, self.graphs, self.models, self.jobs, self.reports, self.scratch
        names = {path.name for path in (*folders, self.log_file.parent)} | {".index"}
        entries = list(self.root.iterdir())
        own = [
            path for path in entries if path.name in names or path.name.startswith(self.database_file.name)
        ]
        if not (others := len(entries) > len(own)):
            own.append(self.root)
        # Among a user's own files, a folder named "images" may be theirs, until a database says otherwise.
        for path in own if not others or self.database_file.exists() else ():
            with suppress(OSError):  # It is gone or another user's, or this disk keeps no permissions.
                if (mode := path.stat().st_mode) & 0o077:
                    path.chmod(mode & ~0o077)
