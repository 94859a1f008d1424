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
