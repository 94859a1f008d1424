import json
import os
import subprocess
import sys

from engine.cases import Pair, Post
from tests.desks import add_cases, judge, picture
from tests.intake.files import command

LOAD = """
import json, sys
from datasets import load_dataset
posts, pairs = (load_dataset(sys.argv[1], name, split="train") for name in ("posts", "pairs"))
print(json.dumps([
    [[r["text"], r["label"], r["image"] and r["image"].size, len(r["more_images"])] for r in posts],
    [[row["claim"], row["text_label"], row["document_image"].size] for row in pairs],
]))
"""


def test_the_data_set_loads_in_the_datasets_library(workspace, tmp_path):
    pair = Pair("It sank", "It floats", None, picture(3))
    add_cases(
        workspace, a=Post("Look", picture(1), more_images=(picture(2),)), b=Post("Hi"), c=pair, d=Post("Open")
    )
    judge(workspace, "a"), judge(workspace, "b", label="non-rumor")
    judge(workspace, "c", label=None, text_label="refuted")
    assert command("export", "--format", "dataset", "--output", tmp_path / "set").exit_code == 0
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub"), "USE_TORCH": "0"}
    assert json.loads(
        subprocess.check_output([sys.executable, "-c", LOAD, tmp_path / "set"], env=offline)
    ) == [
        [["Look", "rumor", [320, 240], 1], ["Hi", "non-rumor", None, 0]],
        [["It sank", "refuted", [320, 240]]],
    ]
