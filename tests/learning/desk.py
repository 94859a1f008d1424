from dataclasses import replace

from desk.scoring.backlog import score_some
from tests import tiny
from tests.desks import add_cases, judge


def fill(workspace, judged, waiting=0):
    """Scored posts with the ids 0, 1 and so on, the first `judged` of them with a verdict."""
    examples = tiny.examples(judged + waiting, words=tiny.NEW_WORDS, pictures=0)
    add_cases(workspace, **{each.group: replace(each.case, entities=None) for each in examples})
    score_some(workspace, "post", len(examples))
    for each in examples[:judged]:
        judge(workspace, each.group, label=each.label)
