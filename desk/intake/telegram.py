"""Telegram Desktop's result.json, of one chat or of a whole account."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Any

from desk.intake.json_stream import JsonStream, decode, list_named, no_object
from desk.intake.values import as_text, member, members, no_posts
from desk.rows import Cells, Read

_MESSAGES = list_named("messages")
_CHAT_FIELD = re.compile(r'(?<!\\)"(name|type|id)"\s*:\s*')
_ACCOUNT = re.compile(r'"about"\s*:\s*"[^\n]{0,2000}Telegram|"(?:left_)?chats"\s*:\s*\{\s*"(?:about|list)"')
_MESSAGE = re.compile(r'"type"\s*:\s*"(?:message|service)"')


def is_export(start: str) -> bool:
    if not start.startswith("{"):
        return False
    found = _MESSAGES.search(start)
    before = start[: found.start()] if found else start
    if '"text"' in before:  # A row of the user's own, with such a column.
        return False
    return bool(_ACCOUNT.search(before) or (found and _MESSAGE.search(start, found.end())))


def read_export(stream: JsonStream, *, senders: bool) -> Iterator[Read]:
    """Rows are numbered by their place among the file's messages."""
    passed: Counter[str] = Counter()
    numbers = count(1)
    while (before := stream.skip_past(_MESSAGES)) is not None:
        chat = {found[1]: decode(before, found.end())[0] for found in _CHAT_FIELD.finditer(before)}
        for message, number in zip(stream.elements(), numbers, strict=False):
            if not isinstance(message, dict):
                yield no_object(number, message)
            elif isinstance(post := _post(number, message, chat, senders=senders), Cells):
                yield post
            else:
                passed[post] += 1
    yield from no_posts(passed)


def _post(number: int, message: dict[str, Any], chat: dict[str, Any], *, senders: bool) -> Cells | str:
    """Or, in the plural, what it is if it is no post."""
    if message.get("type") == "service":
        return "service messages"
    parts = message["text"] if isinstance(message.get("text"), list) else [message.get("text")]
    text = "".join(as_text(part.get("text") if isinstance(part, dict) else part) for part in parts)
    poll = [
        member(message, "poll", "question"),
        *(each.get("text") for each in members(message.get("poll"), "answers")),
    ]
    text = "\n".join(filter(None, map(as_text, [text, *poll])))
    picture = as_text(_picture(message))
    absent = picture.startswith("(") and picture.endswith(")")
    if not text.strip() and absent:
        return "pictures without a caption, which the export leaves out"
    if not text.strip() and not picture:
        return "stickers, recordings and other files without a caption"

    values = {
        "id": f"{as_text(chat.get('id'))}-{id}".removeprefix("-")
        if (id := as_text(message.get("id")))
        else None,
        "text": text,
        "image": [] if absent else [picture],
        "date": message.get("date"),
        "links": " ".join(as_text(part["href"]) for part in members(message, "text") if part.get("href")),
    }
    kind = as_text(chat.get("type"))
    if senders or kind.endswith(("channel", "group")):  # Any other chat is named after a person.
        values["chat"] = chat.get("name")
    if senders:
        values |= {"sender": message.get("from"), "forwarded_from": message.get("forwarded_from")}
    return Cells(number, values, omitted=int(absent))


def _picture(message: dict[str, Any]) -> Any:
    """A photo, a picture that was sent as a file, or a video's still."""
    if message.get("media_type") == "sticker":
        return None
    kind = as_text(message.get("mime_type")).partition("/")[0]
    return message.get({"image": "file", "video": "thumbnail"}.get(kind, "photo"))
