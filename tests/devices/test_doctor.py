import shutil

import pytest

from assets import ASSETS
from desk.scoring.catalogue import SLOTS, change_adopted
from desk.storage import store
from tests.intake.files import command, picture, write


@pytest.fixture
def desk(workspace, tmp_path):
    write(tmp_path, "a.png", picture())
    command("import", write(tmp_path, "a.csv", "id,text,image\np1,A tip,a.png\np2,Another,\n"))
    return workspace


def problems():
    result = command("doctor")
    found = [line for line in result.stdout.splitlines() if "problem:" in line]
    assert (result.exit_code, "Workspace" in result.stdout) == (bool(found), True)
    return " ".join(found)


def test_it_creates_no_workspace(workspace):
    assert "There is none" in command("doctor").stdout
    assert not workspace.root.exists()


def test_a_sound_desk_is_described(desk):
    assert not problems()
    said = command("doctor").stdout
    assert all(part in said for part in ("PyTorch", "factify@", "siglip", "Items: 2, of which 2 wait"))


def test_a_lost_picture_and_cut_weights_are_both_named(desk):
    next(desk.images.iterdir()).unlink()
    own = shutil.copytree(ASSETS / "models" / "factify", desk.models / "own")
    change_adopted(desk, SLOTS["pair"], lambda names: [*names, "own"])
    (own / "weights.safetensors").write_bytes(b"cut")
    found = problems()
    assert "picture: 1 (p1)" in found and f"weights in {own} cannot be read" in found


def test_a_damaged_database_is_named(desk):
    store.close_all()
    content = desk.database_file.read_bytes()
    desk.database_file.write_bytes(content[:-8192] + b"\xff" * 8192)
    assert "database is damaged" in problems()
