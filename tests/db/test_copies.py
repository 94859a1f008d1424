import io

from PIL import Image

from desk.duplicates.index import index_some, is_behind, near_copies
from desk.storage.erasure import erase_item
from desk.storage.loading import find_item
from engine.cases import Post
from tests.desks import add_cases, judge, picture

SHARK = "A shark is swimming down the flooded motorway in Houston"


def copies(workspace, id):
    item = find_item(workspace, id)
    return [(copy.item.id, copy.parts) for copy in near_copies(workspace, item.case, item.key)]


def test_a_retweet_and_a_cropped_picture_have_been_seen_before(workspace):
    Image.open(io.BytesIO(picture(1))).crop((15, 10, 310, 230)).save(
        repost := io.BytesIO(), "JPEG", quality=70
    )
    add_cases(
        workspace,
        retweet=Post(f"RT @somebody: {SHARK.upper()}!"),
        photo=Post("", repost.getvalue()),
        other=Post("The council meets on Tuesday to discuss parking", picture(2)),
    )
    index_some(workspace)
    add_cases(workspace, new=Post(SHARK, picture(1)))
    assert is_behind(workspace)
    assert copies(workspace, "new") == [("retweet", ("text",)), ("photo", ("picture",))]
    erase_item(workspace, "retweet")
    assert (index_some(workspace), is_behind(workspace)) == (1, False)
    assert (copies(workspace, "new"), copies(workspace, "other")) == ([("photo", ("picture",))], [])


def test_the_one_judged_copy_among_many_comes_first(workspace):
    add_cases(workspace, **{f"c{n}": Post(SHARK) for n in range(100)})
    index_some(workspace)
    judge(workspace, "c90")
    assert copies(workspace, "c0")[0][0] == "c90"


def test_a_missing_picture_file_stops_nothing(workspace):
    add_cases(workspace, a=Post(SHARK, picture(1)), b=Post(SHARK))
    find_item(workspace, "a").picture.unlink()
    index_some(workspace)
    assert copies(workspace, "b") == [("a", ("text",))]
