"""The data card: what a data set holds, and how far its labels can be trusted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from jinja2 import Template

from desk.records import Item, now
from desk.review.agreement import WINDOW, Agreement

_CARD = """\
---
pretty_name: Labels from a Factloupe desk
tags: [fact-checking, misinformation]
configs:
{% for kind in kinds %}
- config_name: {{ kind }}s
  default: {{ loop.first | lower }}
  data_files: [{split: train, path: {{ kind }}s.parquet}]
{% endfor %}
---

# Labels from a Factloupe desk

Written on {{ today }}. Each label is a verdict: the adjudicated one, or else the one on which the reviewers
agreed. None is a model's. Items left out for lack of a settled verdict: {{ tally.unsettled }}.

```python
from datasets import load_dataset

{% for kind in kinds %}
{{ kind }}s = load_dataset("path/to/this/folder", "{{ kind }}s", split="train")
{% endfor %}
```

## Counts

| Kind | Label | Items |
|---|---|---|
{% for (kind, label), count in tally.labels | dictsort %}
| {{ kind }} | {{ label }} | {{ count }} |
{% endfor %}

| Of these items | Count |
|---|---|
| With a picture | {{ tally.marks.pictured }} |
| Judged by two people or more | {{ tally.marks.several }} |
| Adjudicated | {{ tally.marks.adjudicated }} |
| Labelled in bulk: as a copy of another item, or with many others | {{ tally.marks.bulk }} |
| With evidence marked in the document | {{ tally.marks.evidence }} |

Reviewers: {{ tally.reviewers | length }}. Verdicts: {{ tally.marks.verdicts }}, of which blind: \
{{ tally.marks.blind }}. The others were given where
the model's suggestion or a colleague's answer could be seen, and may lean toward it.

## Agreement

{% if agreement %}
Before adjudication, on the newest items with several opinions ({{ window }} at most).

| Question | Items | Krippendorff's alpha | Answers given blind |
|---|---|---|---|
{% for each in agreement %}
| {{ each.question }} | {{ each.items }} | \
{{ "undefined: all answers are the same" if each.alpha is none else "%.2f" % each.alpha }} | \
{{ "%.0f%%" % (100 * each.blind) }} |
{% endfor %}
{% else %}
Not measured: no item was judged by two people.
{% endif %}

## Use

"Rumor" means unverified when posted, not false. Only `rating` says whether a claim is true.
Items may be near-copies of each other, so a random split will flatter a model.
The texts and pictures belong to their authors, and may be personal or graphic. No licence is granted here.
"""


@dataclass
class Tally:
    labels: Counter[tuple[str, str]] = field(default_factory=Counter)
    marks: Counter[str] = field(default_factory=Counter)
    reviewers: set[str] = field(default_factory=set)
    unsettled: int = 0

    def count(self, item: Item, row: dict[str, Any]) -> None:
        verdicts = [*item.opinions.values(), *filter(None, [item.adjudication])]
        self.labels[item.kind, row["label"] or f"picture only: {row.get('image_label')}"] += 1
        self.reviewers.update(verdict.reviewer for verdict in verdicts)
        self.marks.update(
            pictured=int(any(row.get(name) for name in ("image", "claim_image", "document_image"))),
            several=int(row["opinions"] > 1),
            adjudicated=int(row["adjudicated"]),
            bulk=int(row["bulk"]),
            evidence=int(bool(row.get("evidence"))),
            verdicts=len(verdicts),
            blind=sum(verdict.blind for verdict in verdicts),
        )


def data_card(tally: Tally, agreement: Sequence[Agreement]) -> str:
    kinds = sorted({kind for kind, _ in tally.labels}, reverse=True)
    template = Template(_CARD, trim_blocks=True, keep_trailing_newline=True)
    return template.render(tally=tally, agreement=agreement, kinds=kinds, window=WINDOW, today=now().date())
