"""Processor time and peak memory of `import` and `export`, at some number of rows and at ten times that.

python -m benchmarks.intake.files [ROWS]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.desk.rows import write_csv
from benchmarks.intake.servers import FACTLOUPE

FILES = {"jsonl": "out.jsonl", "csv": "out.csv", "xlsx": "out.xlsx", "label-studio": "out.json"}


def cost(*arguments: object) -> tuple[float, float]:
    """Seconds and megabytes."""
    process = subprocess.Popen([FACTLOUPE, *map(str, arguments)], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def costs(count: int) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        desk = ("--workspace", folder / "desk")
        found = {"Import a CSV": cost("import", write_csv(folder / "rows.csv", count), *desk)}
        for format, name in FILES.items():
            found[f"Export {format}"] = cost("export", "--format", format, "--output", folder / name, *desk)
            found[f"Import that {format}"] = cost("import", folder / name, "--workspace", folder / format)
        return found


def main(count: int) -> None:
    few, many = costs(count), costs(10 * count)
    print(f"| | {count:,} rows | {10 * count:,} rows | Time ratio |\n|---|---|---|---|")
    for name, (seconds, memory) in few.items():
        longer, more = many[name]
        print(
            f"| {name} | {seconds:.1f} s, {memory:.0f} MB "
            f"| {longer:.1f} s, {more:.0f} MB | {longer / seconds:.1f} |"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
