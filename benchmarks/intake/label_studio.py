"""Beside a real Label Studio: whether labels survive the trip there and back, and which tool is faster.

python -m venv /tmp/ls && /tmp/ls/bin/pip install label-studio
python -m benchmarks.intake.label_studio /tmp/ls/bin/label-studio [ROWS]
"""

import io
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx
from PIL import Image

from benchmarks.desk.rows import write_csv
from benchmarks.intake.servers import factloupe, factloupe_server, label_studio
from desk.exports.label_studio import CONFIG
from desk.records import History, Scored, Verdict, new_token, now
from desk.rows import Row
from desk.storage.adding import add_rows
from desk.storage.loading import every_item
from desk.workspace import Workspace
from engine.cases import Pair, Post
from engine.khicl.records import PostAnalysis

TEXT_CONFIG = """<View><Text name="text" value="$text"/><Choices name="label" toName="text">
<Choice value="rumor"/><Choice value="non-rumor"/></Choices></View>"""
RUMOR = [{"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": ["rumor"]}}]
VERDICTS = 100


def sample() -> list[Row]:
    Image.effect_noise((64, 48), 50).save(file := io.BytesIO(), "PNG")
    picture = file.getvalue()
    guess = PostAnalysis(
        model="m", graph="g", rumor_probability=0.1, suggestion="non-rumor", logit=-2.2, blocks=()
    )
    scored = History(analyses=(Scored(at=now(), analysis=guess),))
    ann, bo = Verdict(reviewer="Ann", label="rumor"), Verdict(reviewer="Bo", label="non-rumor")

    def judged(*verdicts: Verdict) -> History:
        return History(verdicts=tuple(each.model_copy(update={"token": new_token()}) for each in verdicts))

    adjudication = Verdict(reviewer="Cy", label="rumor", adjudicated=True)
    sides = Verdict(reviewer="Ann", text_label="entailed", image_label="refuted")
    return [
        Row(1, "1294030472427835393", Post("Fire 🔥 in Paris", picture), history=judged(ann)),
        Row(2, "disputed", Post("=1+1"), history=judged(ann, bo)),
        Row(3, "adjudicated", Post("<b>Bold</b>"), history=judged(ann, bo, adjudication)),
        Row(4, "pair", Pair("A claim", "A document\nof two lines", picture, picture), history=judged(sides)),
        Row(5, "labelled there", Post("NA"), history=scored),
        Row(6, "skipped there", Post("007"), history=scored),
    ]


def send(studio: httpx.Client, config: str, path: Path) -> int:
    project = studio.post("/api/projects", json={"title": path.name, "label_config": config}).json()["id"]
    with path.open("rb") as file:
        studio.post(f"/api/projects/{project}/import", files={"file": file})
    return project


def round_trip(studio: httpx.Client, folder: Path) -> None:
    here, there = Workspace(folder / "here"), Workspace(folder / "there")
    add_rows(here, sample(), "sample")
    factloupe(here.root, "export", "--format", "label-studio", "--output", folder / "tasks.json")
    project = send(studio, CONFIG, folder / "tasks.json")

    def fetched() -> httpx.Response:
        return studio.get(f"/api/projects/{project}/export?exportType=JSON&download_all_tasks=true")

    tasks = {task["data"]["id"]: task for task in fetched().json()}
    assert [len(task["annotations"]) for task in tasks.values()] == [1, 2, 3, 1, 0, 0]
    assert len(tasks["labelled there"]["predictions"]) == 1
    for id, skipped in (("labelled there", False), ("skipped there", True)):
        studio.post(
            f"/api/tasks/{tasks[id]['id']}/annotations", json={"result": RUMOR, "was_cancelled": skipped}
        )
    (folder / "back.json").write_bytes(fetched().content)

    def state(workspace: Workspace) -> dict[str, tuple]:
        return {
            item.id: (item.settled and item.settled.choice, len(item.verdicts), item.text)
            for item in every_item(workspace)
        }

    expected = state(here) | {"labelled there": (("rumor", None, None), 1, "NA")}
    for workspace in (here, there):
        factloupe(workspace.root, "import", folder / "back.json")
        assert state(workspace) == expected, state(workspace)
    assert {each.name for each in here.images.iterdir()} == {each.name for each in there.images.iterdir()}
    print("Label Studio took our export, and its export came back with the same labels.")


def seconds(step: Callable[[], object]) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def race(studio: httpx.Client, folder: Path, count: int) -> None:
    """Our import is the whole command, with its start-up. Label Studio's server is running already."""
    table, projects = write_csv(folder / "rows.csv", count), []
    their_import = seconds(lambda: projects.append(send(studio, TEXT_CONFIG, table)))
    our_import = seconds(lambda: factloupe(folder / "race", "import", table))

    with factloupe_server(folder / "race") as desk:
        task = studio.get(f"/api/projects/{projects[0]}/next").json()
        item = desk.post("/api/next", json={"reviewer": "Ann"}).json()

        def theirs() -> None:
            nonlocal task
            studio.post(f"/api/tasks/{task['id']}/annotations", json={"result": RUMOR})
            task = studio.get(f"/api/projects/{projects[0]}/next").json()

        def ours() -> None:
            nonlocal item
            verdict = {
                "id": item["id"],
                "label": "rumor",
                "reviewer": "Ann",
                "token": new_token(),
                "next": True,
            }
            item = desk.post("/api/verdicts", json=verdict).json()["next"]

        # In turns, so that whatever else the machine is doing weighs on both.
        turns = [(seconds(theirs), seconds(ours)) for _ in range(VERDICTS)]
    version = studio.get("/api/version").json()["release"]
    their_step, our_step = (1000 * statistics.median(times) for times in zip(*turns, strict=True))
    print(f"| {count:,} items | Label Studio {version} | Factloupe | Ratio |")
    print("|---|---|---|---|")
    print(f"| Import a CSV | {their_import:.1f} s | {our_import:.1f} s | {their_import / our_import:.1f} |")
    print(
        f"| Save a verdict, fetch the next | {their_step:.0f} ms "
        f"| {our_step:.1f} ms | {their_step / our_step:.1f} |"
    )


def main(program: Path, count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, label_studio(program, Path(scratch)) as studio:
        round_trip(studio, Path(scratch))
        race(studio, Path(scratch), count)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100_000)
