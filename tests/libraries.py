"""An invented library."""

import json

POST = "Share this! A spoon of millet every day protects you against the flu virus, a new study shows."
CHECKS = [
    {
        "id": "millet",
        "claim": "A study shows that a daily spoon of millet protects against the flu virus.",
        "title": "Does millet protect against the flu?",
        "url": "https://checks.example/millet",
        "rating": "False",
        "date": "2026-03-04",
        "publisher": "Harbour Checks",
    },
    {
        "id": "quay",
        "claim": "The quay at Port Ellery will close for a year.",
        "rating": "True",
        "url": "javascript:alert(1)",
    },
    {"id": "eels", "claim": "Eels were found in the town's drinking water <img src=x> ![x](//x)."},
]
DOCUMENT = {
    "id": "trial",
    "title": "The millet trial",
    "text": "The study found that a daily spoon of millet does not protect against the flu virus.",
}


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
