"""Responses of the X API, version 2."""

import html
from typing import Any

from desk.intake.values import as_text, member, members


def is_response(value: dict[str, Any]) -> bool:
    data = value.get("data")
    if isinstance(data, list):
        marked = "includes" in value or "meta" in value or any(map(_is_post, data))
        return marked and all(isinstance(post, dict) and "text" in post for post in data)
    return isinstance(data, dict) and "text" in data and ("includes" in value or _is_post(data))


def _is_post(post: Any) -> bool:
    marks = ("edit_history_tweet_ids", "note_tweet", "attachments", "author_id")
    return isinstance(post, dict) and not post.keys().isdisjoint(marks)


def response_posts(response: dict[str, Any]) -> list[dict[str, Any]]:
    """Each post with its whole text, and with the pictures and the author that the response lists apart."""
    includes = response.get("includes")
    media = {as_text(entry.get("media_key")): entry for entry in members(includes, "media")}
    users = {as_text(user.get("id")): user.get("username") for user in members(includes, "users")}
    posts = []
    for post in response["data"] if isinstance(response["data"], list) else [response["data"]]:
        keys = member(post, "attachments", "media_keys")
        attached = [media.get(as_text(key), {}) for key in keys] if isinstance(keys, list) else []
        urls = [entry.get("url") or entry.get("preview_image_url") for entry in attached]
        posts.append(
            {name: value for name, value in post.items() if name not in ("note_tweet", "attachments")}
            | {
                # The API writes &, < and > as entities.
                "text": html.unescape(as_text(member(post, "note_tweet", "text") or post["text"])),
                "image": [url for url in urls if url],
                "author": users.get(as_text(post.get("author_id"))),
            }
        )
    return posts
