"""Items that the Zeeschuimer extension captured on X. Each holds X's own object, whose shape changes."""

from typing import Any

from desk.intake.columns import listed
from desk.intake.values import as_text, member, members
from desk.intake.x_api import whole_text
from desk.rows import Cells, Rejected

_PLATFORMS = ("twitter.com", "x.com")


def is_item(value: dict[str, Any]) -> bool:
    return value.keys() >= {"item_id", "source_platform", "data"}


def item_cells(number: int, item: dict[str, Any]) -> Cells | Rejected:
    advice = "Upload the file to 4CAT, and import its CSV."
    if (platform := as_text(item["source_platform"])) not in _PLATFORMS:
        return Rejected(number, f"Zeeschuimer captured it on {platform[:60]}, and only X is read. {advice}")
    post = _unwrapped(item["data"])
    if _text(post) is None:
        has = listed(list(post)) if isinstance(post, dict) and post else "nothing"
        cause = f"Zeeschuimer's item has an unknown shape: its data has {has}, and no legacy.full_text."
        return Rejected(number, f"{cause} X may have changed its format. {advice}")
    original = _unwrapped(member(post, "legacy", "retweeted_status_result", "result"))
    quoted = _unwrapped(member(original or post, "quoted_status_result", "result"))
    text, warnings = whole_text(as_text(_text(post)), as_text(_text(original)))
    shown = member(original or post, "legacy")
    media = members(member(shown, "extended_entities"), "media") or members(
        member(shown, "entities"), "media"
    )
    user = member(post, "core", "user_results", "result")
    names = (
        member(each, "screen_name")
        for each in (member(user, "core"), member(user, "legacy"), post.get("user"))
    )
    id = as_text(member(post, "rest_id") or member(post, "legacy", "id_str") or item["item_id"])
    values = {
        # Older versions of the extension wrote `item_id` as a number, and rounded it.
        "id": item["item_id"] if isinstance(item["item_id"], str) else id,
        "text": text,
        "image": [url for each in media if (url := each.get("media_url_https"))],
        "author": next(filter(None, names), None),
        "date": member(post, "legacy", "created_at"),
        "link": f"https://x.com/i/web/status/{id}",
        "quoted_text": whole_text(as_text(_text(quoted)), "")[0],
    }
    return Cells(number, values, warnings)


def _unwrapped(post: Any) -> Any:
    """A post with limited visibility lies one level deeper."""
    return member(post, "tweet") or post


def _text(post: Any) -> Any:
    long = member(post, "note_tweet", "note_tweet_results", "result", "text")
    return long or member(post, "legacy", "full_text")
