"""The small modules that the models and the desk share."""

import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from engine.atomic import atomic_file, atomic_folder
from engine.links import link_pattern
from engine.logistic import fit_logistic
from engine.sentences import split_sentences


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    (tmp_path / "file").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_file(tmp_path / "file") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt), atomic_folder(tmp_path / "folder") as draft:
        draft.mkdir()
        raise KeyboardInterrupt
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("file", b"old")]


@pytest.mark.parametrize("classes", [2, 3])
def test_logistic_fits_agree_with_scikit_learn(classes):
    random = np.random.default_rng(0)
    inputs, weights = random.normal(size=(200, 5)), random.uniform(0.5, 2, 200)
    labels = (inputs[:, :classes] + random.normal(size=(200, classes))).argmax(1)
    truth = labels == 1 if classes == 2 else np.eye(classes, dtype=bool)[labels]
    theirs = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8).fit(inputs, labels, weights)
    assert fit_logistic(inputs, truth, weights, 0.5) == pytest.approx(theirs.coef_.T.squeeze(), abs=5e-3)


@pytest.mark.parametrize(
    ("options", "links"),
    [
        ({}, ["http://t.cn/a转发"]),
        ({"ascii_only": True}, ["http://t.cn/a"]),
        ({"bare": True}, ["http://t.cn/a转发", "www.b.org"]),
        ({"cut_off": True}, ["http://t.cn/a转发", "https:/…"]),
    ],
)
def test_each_option_changes_what_counts_as_a_link(options, links):
    assert re.findall(link_pattern(**options), "http://t.cn/a转发 www.b.org https:/…") == links


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("de", ["Am 3. Oktober kam er 🔥 an.", "Dann ging er."]),
        ("en", ["She said “It is false.", "It never was.”", "“Why?” he asked."]),
        ("hi", ["यह सच है।", "वह झूठ है।"]),
        ("zh", ["今天下雨！", "是吗？"]),
        ("unknown", ["Half a \ud83d pair.", "Another."]),
    ],
)
def test_sentences_are_split_by_their_languages_rules(language, sentences):
    text = " ".join(sentences)
    assert [text[span.start : span.end] for span in split_sentences(text, language)] == sentences
