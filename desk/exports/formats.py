"""The formats by name. Light, so that `--help` can list them."""

from enum import StrEnum


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    XLSX = "xlsx"
    BUNDLE = "bundle"
    LABEL_STUDIO = "label-studio"
    LABEL_STUDIO_CONFIG = "label-studio-config"
    CLAIMREVIEW = "claimreview"
    DATASET = "dataset"
    FACTIFY = "factify"

    @property
    def binary(self) -> bool:
        return self in (Format.XLSX, Format.BUNDLE, Format.DATASET)

    @property
    def names_pictures(self) -> bool:
        """Whether it gives the pictures' paths, and does not hold them."""
        return self in (Format.JSONL, Format.CSV, Format.XLSX)
