from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import DisjointSet

from assets import ASSETS
from desk.duplicates import linking
from desk.duplicates.fingerprints import same_text, text_buckets, text_fingerprint

WORDS = ["police", "reported", "flooding", "beneath", "northern", "bridges", "during", "midnight", "storms"]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(3, 9)), max_size=12))
def test_the_groups_are_those_of_comparing_every_pair_that_shares_a_bucket(spans):
    texts = [" ".join(WORDS[start:end]) for start, end in spans]
    prints = {at: found for at, text in enumerate(texts) if (found := text_fingerprint(text))}
    groups = DisjointSet(range(len(texts)))
    for (a, one), (b, other) in combinations(prints.items(), 2):
        if set(text_buckets(one)) & set(text_buckets(other)) and same_text(one, other):
            groups.merge(a, b)
    assert linking.copy_groups(texts, [None] * len(texts)) == [
        min(groups.subset(at)) for at in range(len(texts))
    ]


def test_a_picture_that_many_posts_share_is_read_once(monkeypatch):
    read, fingerprint = [], linking.picture_fingerprint
    monkeypatch.setattr(linking, "picture_fingerprint", lambda each: read.append(each) or fingerprint(each))
    pictures = [ASSETS / "examples" / name for name in ("rocket.jpg", "cat.jpg", "rocket-repost.jpg")]
    assert linking.copy_groups([""] * 30, pictures * 10) == [0, 1, 0] * 10
    assert read == pictures
