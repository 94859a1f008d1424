"""Text files."""

import io

from desk.intake.documents.lines import ends_sentence, joined, starts_item
from desk.intake.documents.records import Findings, check_length
from desk.intake.encoding import doubts_about, encoding_of

WRAPPED_AT = range(50, 133)
"""The widths at which mail programs and editors break lines."""


def decoded(content: bytes, findings: Findings, *, head: bytes = b"", declared: str | None = None) -> str:
    chosen = findings.encoding or declared
    encoding = encoding_of(io.BytesIO(content), chosen, head)
    findings.notes += doubts_about(encoding, chosen)
    text = content.decode(encoding, errors="replace")
    if text.count("\ufffd") > content.decode(encoding, errors="ignore").count("\ufffd"):
        findings.notes.append("Some characters are damaged, and were replaced by \ufffd.")
    return text


def read_text(content: bytes, findings: Findings) -> None:
    """Joins the lines of a sentence that was wrapped at a fixed width."""
    check_length(len(text := decoded(content, findings)))
    lines = [line.rstrip() for line in text.splitlines()]
    width = max((len(line) for line in lines if line.split()[1:] and len(line) < WRAPPED_AT.stop), default=0)
    paragraph: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        paragraph.append(line)
        full = width in WRAPPED_AT and len(line) <= width < len(line) + 15 + len(
            "".join(following.split()[:1])
        )
        if (
            not (full and following)
            or ends_sentence(line)
            or starts_item(following)
            or line.startswith(("#", "|"))
        ):
            findings.add(joined(paragraph) if len(paragraph) > 1 else line)
            paragraph = []
