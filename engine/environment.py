"""The settings that come from environment variables. Nothing else reads one."""

import os
from dataclasses import dataclass, fields
from pathlib import Path

PREFIX = "FACTLOUPE_"
FEED_URL = "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json"


@dataclass(frozen=True)
class Environment:
    """Each field is the variable FACTLOUPE_ and its name in capitals. An empty one counts as not set."""

    workspace: Path | None
    database_url: str | None
    sign_in: bool | None
    """Whether requests on loopback sign in. None leaves it to whether a token was ever issued."""
    learn_only: bool
    scoring: bool
    """Whether the server scores imported items in the background."""
    ray_address: str | None
    backbones: Path | None
    feature_cache: Path | None
    device: str | None
    precision: str | None
    uofa_backbone: str
    feed_url: str
    google_url: str
    wikipedia_url: str
    """These three can name a mirror or a proxy."""


def environment() -> Environment:
    given = {field.name: os.environ.get(PREFIX + field.name.upper()) or None for field in fields(Environment)}

    def path(name: str) -> Path | None:
        return Path(value) if (value := given[name]) else None

    return Environment(
        workspace=path("workspace"),
        database_url=given["database_url"],
        sign_in={"0": False, "1": True}.get(given["sign_in"] or ""),
        learn_only=given["learn_only"] == "1",
        scoring=given["scoring"] != "0",
        ray_address=given["ray_address"],
        backbones=path("backbones"),
        feature_cache=path("feature_cache"),
        device=given["device"],
        precision=given["precision"],
        uofa_backbone=given["uofa_backbone"] or "resnet",
        feed_url=given["feed_url"] or FEED_URL,
        google_url=given["google_url"] or "https://factchecktools.googleapis.com/v1alpha1/claims:search",
        wikipedia_url=given["wikipedia_url"] or "https://{language}.wikipedia.org/w/api.php",
    )


def set_environment(**settings: Path | str | bool) -> None:
    """Sets fields of `Environment` for this process and for those that it starts."""
    for name, value in settings.items():
        os.environ[PREFIX + name.upper()] = str(int(value) if isinstance(value, bool) else value)
