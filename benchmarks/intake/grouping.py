"""The processor time that grouping for training takes, when all posts are copies of one.

python -m benchmarks.intake.grouping
"""

import time

from assets import ASSETS
from desk.duplicates.linking import copy_groups

TIP = "Police say that the dam above the town has burst, and that everybody must leave before midnight"


def main() -> None:
    print("| Posts | Groups | Time |\n|---|---|---|")
    cases = {f"{n:,} near-copies": ([f"{TIP} {at}" for at in range(n)], [None] * n) for n in (300, 3000)}
    shared = {"1,000 of one picture": ([""] * 1000, [ASSETS / "examples" / "cat.jpg"] * 1000)}
    for name, (texts, pictures) in (cases | shared).items():
        began = time.process_time()
        groups = copy_groups(texts, pictures)
        print(f"| {name} | {len(set(groups))} | {time.process_time() - began:.2f} s |")


if __name__ == "__main__":
    main()
