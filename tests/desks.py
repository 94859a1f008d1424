"""Short ways to fill a workspace."""

import io
from collections import Counter

import numpy as np
from PIL import ExifTags, Image

from desk.records import History, Verdict
from desk.review.people import ALONE
from desk.review.verdicts import save_verdict
from desk.rows import Row
from desk.scoring.backlog import score_some
from desk.storage import progress
from desk.storage.adding import add_rows
from desk.storage.loading import every_item
from engine.cases import Post
from engine.khicl.records import Contribution, PostAnalysis


def picture(seed, kind="PNG", size=(320, 240)):
    """Smooth blotches, unlike those of any other seed."""
    blotches = np.random.default_rng(seed).integers(0, 256, (9, 12, 3), dtype=np.uint8)
    content = io.BytesIO()
    Image.fromarray(blotches).resize(size, Image.Resampling.BICUBIC).save(content, kind)
    return content.getvalue()


def photo(size=(320, 240)):
    """A JPEG whose file says when, with what and where it was taken."""
    exif = Image.Exif()
    exif.update({ExifTags.Base.Make: "Canon", ExifTags.Base.Model: "Canon EOS 5D"})
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2011:08:24 09:30:00"
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (48.0, 51.0, 30.0), 3: "E", 4: (2.0, 17.0, 40.0)})
    Image.open(io.BytesIO(picture(1, size=size))).save(content := io.BytesIO(), "JPEG", exif=exif)
    return content.getvalue()


def add_cases(workspace, batch="batch", **cases):
    return add_rows(workspace, [Row(number, *each) for number, each in enumerate(cases.items(), 1)], batch)


def add_posts(workspace, count, batch="batch", prefix="p"):
    """With the ids p0, p1 and so on."""
    return add_cases(workspace, batch, **{f"{prefix}{n}": Post(f"Post {prefix}{n}") for n in range(count)})


def add_pair_of(workspace, post, pair, source="https://example.org/source"):
    """As version 0.1.0 stored a source. Returns the pair's id."""
    row = Row(1, id := f"{post}+source", pair, columns={"source": source}, history=History(parent=post))
    add_rows(workspace, [row], "Sources")
    return id


def judge(workspace, id, reviewer="Ada", label="rumor", **more):
    return save_verdict(workspace, id, Verdict(reviewer=reviewer, label=label, **more), by=ALONE)


def analysis(probability, model="made-up@1"):
    logit = float(np.log(probability / (1 - probability)))
    return PostAnalysis(
        model=model,
        graph="none",
        rumor_probability=probability,
        suggestion="rumor" if probability > 0.5 else "non-rumor",
        logit=logit,
        blocks=(Contribution(name="bias", value=logit),),
    )


def score(workspace, *probabilities, model="made-up@1"):
    """Gives the waiting posts these probabilities, in order."""
    results = [analysis(each, model) for each in probabilities]
    return score_some(workspace, "post", len(results), lambda _, cases: results[: len(cases)])


def assert_counters_are_right(workspace):
    items = list(every_item(workspace))
    counted = {
        (batch.name, *lane): total
        for batch in progress.batches(workspace)
        for lane, total in batch.lanes.items()
    }
    assert counted == Counter((item.batch, item.status, item.kind) for item in items)
    assert progress.verdict_counts(workspace) == Counter(
        each.reviewer for item in items for each in item.standing
    )
