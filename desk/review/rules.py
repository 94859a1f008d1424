"""Who may see and do what. Pages and routes ask here, and decide nothing themselves."""

from dataclasses import dataclass
from enum import StrEnum

from desk.records import Item, Labels, Source, Verdict, Wording
from desk.review.people import Person
from desk.states import WANTING_OPINIONS, Role, Status
from engine.errors import FactloupeError
from engine.predictions import Prediction


class Permission(StrEnum):
    """What is not open to everybody who is let in. Each value completes "Only an admin may"."""

    ADJUDICATE = "adjudicate"
    ASSIGN = "assign items to others, or take them from others"
    EXPORT = "export, since an export shows what blind review hides"
    ERASE = "erase an item"
    IMPORT_HISTORY = "import verdicts and analyses"
    MANAGE_DESK = "follow the team and change the desk's settings"
    MANAGE_MODELS = "train and adopt models"
    EDIT_LIBRARY = "add to the library or remove from it"
    EDIT_GRAPH = "add to the graph"


_GRANTED: dict[Role, frozenset[Permission]] = {Role.ADMIN: frozenset(Permission), Role.REVIEWER: frozenset()}


class NotAllowedError(FactloupeError):
    """The person may not do this, and nothing was changed."""


def may(person: Person, permission: Permission) -> bool:
    return permission in _GRANTED[person.role]


def require(person: Person, permission: Permission) -> None:
    if not may(person, permission):
        raise NotAllowedError(f"Only an admin may {permission}.")


def may_adjudicate(person: Person, item: Item) -> bool:
    contested = item.status == Status.DISPUTED or item.adjudication is not None
    return contested and may(person, Permission.ADJUDICATE)


def follows(copy: Item, item: Item, reviewer: str | None) -> bool:
    """Whether a copy has its verdict, or has this reviewer's, from `item`."""
    own = None if copy.adjudication else copy.opinions.get(reviewer or "")
    return {each.copied_from for each in ([own] if own else copy.deciding)} == {item.id}


def may_copy(item: Item, onto: Item, reviewer: str | None) -> bool:
    """Whether a verdict on `item` may be given to its near-copy too. A blind one is judged for itself."""
    takes_one = onto.status != Status.DONE or follows(onto, item, reviewer)
    return takes_one and not onto.blind and onto.case.questions == item.case.questions


def may_sweep(item: Item, reviewer: str) -> bool:
    """Whether the item may be given "nothing to check" unopened. No finding is contradicted that way."""
    undisputed = all(each.label == "non-rumor" for each in item.deciding)
    theirs = item.assignee in (None, reviewer) and reviewer not in item.opinions
    return item.kind == "post" and item.status in WANTING_OPINIONS and theirs and (item.blind or undisputed)


def may_change_source(item: Item, source: Source, reviewer: str | None) -> bool:
    """While an item is in blind review, a colleague's stance would reach whoever attached the source."""
    return source.reviewer == reviewer or not (item.blind and item.status in WANTING_OPINIONS)


def is_hidden(item: Item, reviewer: str | None) -> bool:
    """Whether blind review still keeps the model's and colleagues' answers from this reviewer."""
    return item.blind and item.status in WANTING_OPINIONS and reviewer not in item.opinions


@dataclass(frozen=True)
class Visible:
    """What one reviewer may see of the parts of an item that can give an answer away."""

    hidden: bool
    columns: dict[str, str]
    verdicts: tuple[Verdict, ...]
    sources: tuple[Source, ...]
    """Those that were not removed."""
    wording: Wording | None
    given: Labels | None = None
    analysis: Prediction | None = None
    settled: Verdict | None = None
    earlier_check: str | None = None


def visible(item: Item, reviewer: str | None) -> Visible:
    if not is_hidden(item, reviewer):
        work = item.verdicts, tuple(item.kept_sources), item.wording
        return Visible(
            False, item.columns, *work, item.given, item.analysis, item.settled, item.earlier_check
        )
    return Visible(
        True,
        {name: value for name, value in item.columns.items() if name in item.blind_columns},
        tuple(verdict for verdict in item.verdicts if verdict.reviewer == reviewer),
        tuple(source for source in item.kept_sources if source.reviewer == reviewer),
        next((wording for wording in item.wordings if wording.reviewer == reviewer), None),
    )


def visible_copy(copy: Item, of: Item | None, reviewer: str | None) -> bool:
    """Whether a near-copy's verdict may be shown beside an item. It would give either one's answer away."""
    return not ((of and is_hidden(of, reviewer)) or is_hidden(copy, reviewer))
