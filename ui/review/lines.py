"""An item's state and a reviewer's last step, in a few words. Inbox and Review share them."""

from desk.review.inbox import Line
from desk.review.rules import visible
from desk.review.undoing import Step
from desk.states import WANTING_OPINIONS, Status, StepKind
from ui.items import STATUSES, excerpt, summary


def status_of(line: Line, reviewer: str | None) -> str:
    settled = visible(line.item, reviewer).settled if line.item.status == Status.DONE else None
    status = STATUSES[line.item.status] + (f": {summary(settled)}" if settled else "")
    return status + ", skipped by you" * line.skipped


def holder_of(line: Line) -> str:
    assignee = line.item.assignee if line.item.status in WANTING_OPINIONS else None
    assigned = [f"{assignee} (assigned)"] if assignee and assignee not in line.holders else []
    return ", ".join([*(f"{name} (has it open)" for name in line.holders), *assigned])


def step_in_words(step: Step) -> str:
    item, several = f"“{excerpt(step.item, 40)}”", f"{step.size:,} item{'s' * (step.size > 1)}"
    if step.kind == StepKind.VERDICT and step.verdict:
        copies = f" and {step.size - 1} of its copies" * (step.size > 1)
        return f"Last saved: {summary(step.verdict)}, for {item}{copies}"
    if step.kind == StepKind.SKIP:
        return f"Skipped {item}"
    if step.kind == StepKind.SWEEP:
        return f"Nothing to check: {several}"
    return f"Assigned {several} to {step.item.assignee or 'nobody'}"
