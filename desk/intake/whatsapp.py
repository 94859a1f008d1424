"""A chat as WhatsApp exports it. Its dates and its own remarks are in the phone's language."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from desk.intake.folders import PICTURE_SUFFIXES
from desk.intake.limits import MAX_RECORD
from desk.intake.values import no_posts
from desk.rows import Cells, Read
from engine.errors import FactloupeError

_MARK = "\u200e\u200f"
"""An iPhone puts one of these before words that are the app's, and not the sender's."""
_DIRECTIONS = re.compile("[\ufeff\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_DATE = rf"\d{{1,4}}(?:[{_MARK}]?[./-] ?\d{{1,4}}){{2}}\.?(?: г\.)?"
_HALF = r"[^\W\d_][^\d\[\]:,-]{0,15}?"
"""The half of the day, as in "p. m.", "下午" or "in the evening", or a word like "klo"."""
_TIME = rf"(?:{_HALF})?\d{{1,2}}(?:[:.]| h )\d\d(?:[:.]\d\d)?(?:\s?{_HALF})?"
_STAMP = rf"(?:{_DATE}[,،]?\s{_TIME}|{_TIME},\s{_DATE})"
_HEAD = re.compile(rf"[\ufeff{_MARK}]*(?:\[[{_MARK}]?(?P<iphone>{_STAMP})\]|(?P<android>{_STAMP})\s[-–])\s")
_LOOSE_HEAD = re.compile(r".{0,12}\d.{4,24}\d[:.]\d\d\b.{0,20}[\]–-] [^:]{1,40}: ")
_SENDER = re.compile(
    r'((?:[^"“”„«»:\n]|["“„«][^"“”„«»:\n]{0,40}["“”»]|:(?=\S)){1,100}?):(?: |$)', re.MULTILINE
)
"""A colon within quotation marks is that of a notice, which may quote a group's new name."""
_ATTACHED = re.compile(
    rf"[{_MARK}]?<[^<>:：\n]{{1,30}}[:：]\s?(?P<iphone>[^<>/\n]{{1,200}}\.\w{{2,5}})[{_MARK}]?>"
    rf"|\A[{_MARK}]?(?P<android>[^/\n]{{1,200}}\.[a-z][a-z0-9]{{1,4}}) [(（][^()\d\n]{{2,30}}[)）]$",
    re.MULTILINE,
)
_OWN_NAME = re.compile(r"[A-Z]{3}-\d{8}-WA\d+\.\w+")
_OMITTED = re.compile(r"\A<(?![a-z])(?:[^\W\d_]|[ '’-]){3,40}>$", re.MULTILINE)
_EDITED = re.compile(rf"\s?[{_MARK}]<[^<>:：\n]+>\Z| <This message was edited>\Z")
_REMARK = re.compile(r"(?:(?<=\s)|\A)\u200e[^\W\d][^\u200e\n]{2,30}\Z")
"""As "image omitted" after a caption."""
_NOTICE = re.compile(r"\u200e[^\W\d][^\n]*")
_FILE_TITLE = re.compile(rf"\A[^\n]{{1,200}} • [{_MARK}]\d+ [^\n]{{1,20}}$", re.MULTILINE)
"""As in "Letter.pdf • 3 pages"."""
_MENTION = re.compile(r"(?<!\w)@(?:\u2068([^\u2069\n]{1,100})\u2069|(\+?\d{7,20})\b)")
_NO_MESSAGE = ("null", "This message was deleted", "You deleted this message", "Waiting for this message")


@dataclass
class _Message:
    number: int
    head: re.Match[str]
    lines: list[str] = field(default_factory=list)


def is_chat(start: str) -> bool:
    """Whether it begins with a stamp or has many, and one is followed by a sender."""
    lines = [line for line in start.splitlines() if line.strip()][:200]
    heads = [head for line in lines if (head := _HEAD.match(line))]
    if not any(_SENDER.match(head.string, head.end()) for head in heads):
        return False
    return heads[0].string == lines[0] or len(heads) > max(len(lines) / 3, 1)


def resembles_chat(start: str) -> bool:
    """Whether most lines begin with a date, a time and a name, in a form that `read_chat` does not know."""
    lines = [line[:120] for line in start.splitlines() if line.strip()][:20]
    return 2 * sum(bool(_LOOSE_HEAD.match(line)) for line in lines) > len(lines)


def read_chat(lines: Iterable[str], *, senders: bool) -> Iterator[Read]:
    """Rows are numbered by the line on which a message begins."""
    passed: Counter[str] = Counter()
    for message in _messages(lines, passed):
        if isinstance(post := _post(message, senders=senders), Cells):
            yield post
        else:
            passed[post] += 1
    yield from no_posts(passed)


def _messages(lines: Iterable[str], passed: Counter[str]) -> Iterator[_Message]:
    """A stamp of the other kind of phone was pasted into a message, and begins none."""
    message, length = None, 0
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
        if (head := _HEAD.match(line)) and (not message or head.lastgroup == message.head.lastgroup):
            yield from [message] if message else ()
            message, length, line = _Message(number, head), 0, line[head.end() :]
        if message:
            message.lines.append(line)
            if (length := length + len(line) + 1) > MAX_RECORD:
                raise FactloupeError(f"A message is longer than {MAX_RECORD:,} characters.")
        elif line.strip():
            passed["lines above the first message"] += 1
    yield from [message] if message else ()


def _post(message: _Message, *, senders: bool) -> Cells | str:
    """Or, in the plural, what it is if it is no post."""
    whole, iphone = "\n".join(message.lines), bool(message.head["iphone"])
    if not (sender := _SENDER.match(whole)):
        return "notices of WhatsApp's own"
    body, files = _without_files(_EDITED.sub("", whole[sender.end() :].strip()))
    omitted = 0
    if not files:
        body, omitted = (_REMARK if iphone else _OMITTED).subn("", body, 1)
    if (iphone and _NOTICE.fullmatch(body) and not files) or body.strip() in _NO_MESSAGE:
        return "notices of WhatsApp's own"
    pictures = [name for name in files if name.lower().endswith(PICTURE_SUFFIXES) and not _is_sticker(name)]
    text = _MENTION.sub("@someone", _FILE_TITLE.sub("", body)).strip(f"{_MARK} \n")
    if not text and not pictures:
        if files:
            return "stickers, videos, recordings and other files without a caption"
        return "pictures, calls and the like, which the export leaves out"

    values = {
        "text": text,
        "image": pictures,
        "date": _DIRECTIONS.sub("", message.head[message.head.lastgroup or 0]),
    }
    # Only its kind, since a contact's card or a letter is named after a person.
    values["attachment"] = " ".join(PurePath(name).suffix[1:] for name in files if name not in pictures)
    if senders:
        values["sender"] = _DIRECTIONS.sub("", sender[1]).strip()
        values["mentions"] = ", ".join(name or number for name, number in _MENTION.findall(body))
    return Cells(message.number, values, omitted=omitted)


def _without_files(body: str) -> tuple[str, list[str]]:
    files = []

    def take(found: re.Match[str]) -> str:
        name = _DIRECTIONS.sub("", found["iphone"] or found["android"]).strip()
        marked = found[0].startswith(tuple(_MARK)) or found[0].endswith("(file attached)")
        if found["android"] and not (marked or _OWN_NAME.fullmatch(name) or name.endswith((".vcf", ".pdf"))):
            return found[0]  # As in "Read example.org (now)".
        files.append(name)
        return ""

    return _ATTACHED.sub(take, body), files


def _is_sticker(name: str) -> bool:
    return name.startswith("STK-") or "-STICKER-" in name
