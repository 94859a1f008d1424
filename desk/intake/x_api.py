"""Responses of the X API, version 2, under its older names ("tweet") and its newer ones ("post")."""

import html
import re
from typing import Any, NamedTuple

from desk.intake.values import as_text, member, members

_NOTES = ("note_post", "note_tweet")
_REPOST = re.compile(r"RT @\w+: ")
_MARKS = ("edit_history_tweet_ids", "edit_history_post_ids", *_NOTES, "attachments", "author_id")


class Post(NamedTuple):
    values: dict[str, Any]
    warnings: tuple[str, ...]


def is_response(value: dict[str, Any]) -> bool:
    data = value.get("data")
    if isinstance(data, list):
        marked = "includes" in value or "meta" in value or any(map(_is_post, data))
        return marked and all(isinstance(post, dict) and "text" in post for post in data)
    return isinstance(data, dict) and "text" in data and ("includes" in value or _is_post(data))


def _is_post(post: Any) -> bool:
    return isinstance(post, dict) and not post.keys().isdisjoint(_MARKS)


def response_posts(response: dict[str, Any]) -> list[Post]:
    """Each post with its whole text, and with the pictures and the author that the response lists apart."""
    includes = response.get("includes")
    media = {as_text(entry.get("media_key")): entry for entry in members(includes, "media")}
    users = {as_text(user.get("id")): user.get("username") for user in members(includes, "users")}
    given = response["data"] if isinstance(response["data"], list) else [response["data"]]
    others = {
        as_text(each.get("id")): each
        for each in (*given, *members(includes, "tweets"), *members(includes, "posts"))
    }
    posts = []
    for post in given:
        referred = (*members(post, "referenced_tweets"), *members(post, "referenced_posts"))
        reposted = (
            as_text(each.get("id")) for each in referred if each.get("type") in ("retweeted", "reposted")
        )
        original = others.get(next(reposted, "-"))
        text, warnings = whole_text(_text(post), _text(original))
        keys = member(post, "attachments", "media_keys") or member(original, "attachments", "media_keys")
        attached = [media.get(as_text(key), {}) for key in keys] if isinstance(keys, list) else []
        urls = [entry.get("url") or entry.get("preview_image_url") for entry in attached]
        values = {name: value for name, value in post.items() if name not in (*_NOTES, "attachments")}
        author = users.get(as_text(post.get("author_id")))
        posts.append(
            Post(values | {"text": text, "image": list(filter(None, urls)), "author": author}, warnings)
        )
    return posts


def _text(post: dict[str, Any] | None) -> str:
    return as_text(next(filter(None, (member(post, note, "text") for note in _NOTES)), member(post, "text")))


def whole_text(text: str, original: str) -> tuple[str, tuple[str, ...]]:
    """With a warning if it is cut. X cuts a repost's text short, and writes &, < and > as entities."""
    repost = _REPOST.match(text)
    if original:
        return html.unescape((repost[0] if repost else "") + original), ()
    cut = ("It is a repost whose text X has cut short, and the file lacks the original.",)
    return html.unescape(text), cut if repost and text.endswith("…") else ()
