"""How often the encoding of a short table is guessed rightly, on real posts that are not plain ASCII.

python -m benchmarks.intake.encodings DATA
"""

import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from more_itertools import chunked

from desk.intake.encoding import encoding_of

POSTS = {
    "cp1252": ("pheme/posts.jsonl", "constraint/posts.jsonl", "checkworthy/tweets.jsonl"),
    "gb18030": ("weibo/posts.jsonl",),
}


def texts(data: Path, encoding: str) -> Iterator[str]:
    for name in POSTS[encoding]:
        with (data / name).open(encoding="utf-8") as lines:
            found = (json.loads(line)["text"] for line in lines)
            yield from (
                t for t in found if not t.isascii() and t.encode(encoding, "ignore").decode(encoding) == t
            )


def is_right(rows: list[str], encoding: str) -> bool:
    table = "id\ttext\r\n" + "".join(f"{number}\t{text}\r\n" for number, text in enumerate(rows, 1))
    content = table.encode(encoding)
    return content.decode(encoding_of(io.BytesIO(content), None), "replace") == table


def three_words(post: str) -> str:
    """Around the first that is not ASCII."""
    words = post.split(" ")
    start = max(next(at for at, word in enumerate(words) if not word.isascii()) - 1, 0)
    return " ".join(words[start : start + 3])


def main(data: Path) -> None:
    print("| Encoding | Table | Read rightly |\n|---|---|---|")
    for encoding in POSTS:
        posts = list(texts(data, encoding))[:1000]
        kinds = {"One post": list(chunked(posts, 1)), "Three posts": list(chunked(posts, 3))}
        if encoding == "gb18030":
            kinds["A post's first five characters"] = [[post[:5]] for post in posts]
        else:
            kinds["Three words of a post"] = [[three_words(post)] for post in posts]
        for kind, tables in kinds.items():
            right = sum(is_right(rows, encoding) for rows in tables)
            print(f"| {encoding} | {kind} | {right:,} of {len(tables):,} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
