"""Processor time and peak memory of each reader, at some size and at ten times that.

python -m benchmarks.intake.readers [NAME...]

Each is read in a process of its own. What a first, tiny file takes there is not counted.
"""

import io
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import xlsxwriter
from PIL import Image
from pypdf import PdfReader

from tests.intake import documents
from tests.intake.files import zipped


def tip(number: int) -> str:
    return f"The ferry to pier {number} has not sailed since the storm, a neighbour says."


def picture(number: int) -> bytes:
    Image.new("RGB", (64, 48), (number % 256, number // 256, 0)).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def chat(count: int) -> bytes:
    return "".join(f"1/2/26, 09:00 - Bo: {tip(n)}\nPass it on\n" for n in range(count)).encode()


def chat_with_pictures(count: int) -> bytes:
    lines = (f"1/2/26, 09:00 - Bo: {n}.png (file attached)\n{tip(n)}\n" for n in range(count))
    return zipped({"chat.txt": "".join(lines)} | {f"{n}.PNG": picture(n) for n in range(count)})


def telegram(count: int) -> bytes:
    messages = [{"id": n, "type": "message", "text": [{"text": "Urgent: "}, tip(n)]} for n in range(count)]
    return json.dumps({"name": "Tips", "id": 1, "messages": messages}, indent=1).encode()


def zeeschuimer(count: int) -> bytes:
    posts = ({"item_id": str(n), "data": {"legacy": {"full_text": tip(n)}}} for n in range(count))
    return "\n".join(json.dumps(post | {"source_platform": "twitter.com"}) for post in posts).encode()


def workbook(count: int) -> bytes:
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["text", *map(tip, range(count))])
        for n in range(count):
            place = sheet.embed_image if n % 2 else sheet.insert_image
            place(n + 1, 1, "a.png", {"image_data": io.BytesIO(picture(n))})
    return content.getvalue()


def pairs(count: int) -> bytes:
    table = "claim,document_file\n" + "".join(f"It sails,{n}.txt\n" for n in range(count))
    return zipped({"pairs.csv": table} | {f"{n}.txt": tip(n) for n in range(count)})


def scans(count: int) -> bytes:
    pages = [PdfReader(io.BytesIO(documents.scan([f"The ferry to pier {n} sails."]))) for n in range(count)]
    return documents.pdf(change=lambda writer: list(map(writer.append, pages)))


def pdf(count: int) -> bytes:
    return documents.pdf(*(documents.column(*map(tip, range(25 * n, 25 * n + 25))) for n in range(count)))


def word(count: int) -> bytes:
    return documents.word(
        "".join(documents.paragraph(f"<w:ins>{documents.run(tip(n))}</w:ins>") for n in range(count))
    )


def page(count: int) -> bytes:
    body = "".join(f"<p>{tip(n)}</p><figure><figcaption>Pier {n}</figcaption></figure>" for n in range(count))
    return f"<nav>Home</nav><article>{body}</article>".encode()


READERS: dict[str, tuple[str, int, Callable[[int], bytes]]] = {
    "list.txt": ("tips", 10_000, lambda count: "\n".join(map(tip, range(count))).encode()),
    "whatsapp.txt": ("messages", 10_000, chat),
    "whatsapp.zip": ("pictures", 500, chat_with_pictures),
    "telegram.json": ("messages", 10_000, telegram),
    "zeeschuimer.ndjson": ("items", 10_000, zeeschuimer),
    "pictures.xlsx": ("pictures", 500, workbook),
    "document_file.zip": ("documents", 500, pairs),
    "text.pdf": ("pages", 45, pdf),
    "scan.pdf": ("pages", 4, scans),
    "word.docx": ("paragraphs", 1000, word),
    "page.html": ("paragraphs", 1000, page),
}


def read(path: Path) -> None:
    from desk.intake.documents import read_document_file
    from desk.intake.readers import read_rows
    from desk.rows import Row

    if path.suffix in (".pdf", ".docx", ".html"):
        assert read_document_file(path).text
    else:
        with read_rows(path) as rows:
            assert all(isinstance(row, Row) and not row.warnings for row in rows)


def measure(tiny: Path, path: Path) -> None:
    """Prints seconds, and the megabytes of the whole process."""
    read(tiny)
    start = time.process_time()
    read(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(time.process_time() - start, peak)


def in_process(*words: object) -> list[float]:
    """The files are made in one too, since a process inherits its parent's peak."""
    return list(
        map(float, subprocess.check_output([sys.executable, "-m", __spec__.name, *map(str, words)]).split())
    )


def main(names: list[str]) -> None:
    print("| Reader | Size | At that size | At ten times | Time ratio |\n|---|---|---|---|---|")
    for name in names:
        unit, count, _ = READERS[name]
        with tempfile.TemporaryDirectory() as scratch:
            tiny, *paths = (Path(scratch, f"{size}-{name}") for size in (1, count, 10 * count))
            in_process("--make", tiny, *paths)
            (seconds, memory), (longer, more) = (in_process("--measure", tiny, path) for path in paths)
        costs = f"{seconds:.2f} s, {memory:.0f} MB | {longer:.2f} s, {more:.0f} MB"
        print(f"| `{name}` | {count:,} {unit} | {costs} | {longer / seconds:.1f} |")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--make", *files]:
            for file in map(Path, files):
                size, _, kind = file.name.partition("-")
                file.write_bytes(READERS[kind][2](int(size)))
        case ["--measure", first, second]:
            measure(Path(first), Path(second))
        case chosen:
            main(chosen or list(READERS))
