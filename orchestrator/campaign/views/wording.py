"""A campaign's outlook in words, the same in the terminal and on its page."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from orchestrator.money import Money

if TYPE_CHECKING:
    from orchestrator.campaign.views.projection import Outlook

_TIME_UNITS = (("days", 86_400), ("hours", 3600), ("minutes", 60))


def final_cost(outlook: "Outlook", money: Money, *, finished: bool) -> tuple[str, str]:
    """The figure, and what there is to say about it."""
    notes = []
    if outlook.projected_cents is None:
        figure = f"at least {money(outlook.least_cents)}"
        notes.append("too few answers to project")
    else:
        figure = f"{'' if finished else 'about '}{money(outlook.projected_cents)}"
    if outlook.projected_seconds:
        notes.append(f"{_duration(outlook.projected_seconds)} to go at the recent pace")
    if outlook.shortfall_cents:
        notes.append(f"finishing would take {shortfall(outlook, money)} more than the budget")
    return figure, "; ".join(notes)


def shortfall(outlook: "Outlook", money: Money) -> str:
    """Empty if the budget is enough."""
    hedge = "at least" if outlook.projected_cents is None else "about"
    return f"{hedge} {money(outlook.shortfall_cents)}" if outlook.shortfall_cents else ""


def savings(outlook: "Outlook", money: Money) -> list[str]:
    """The usual three answers come first, since hardly anyone would buy the most for every item."""
    return [
        f"{money(abs(baseline.saved_cents))} {'more' if baseline.saved_cents < 0 else 'less'}"
        f" than {baseline.name}"
        for baseline in reversed(outlook.baselines)
    ]


def words(name: str) -> str:
    return name.replace("_", " ")


def titled(title: str, question: str) -> str:
    """A lone question has no name that the user would know."""
    return title if question == "label" else f"{title} on {question}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def _duration(seconds: float) -> str:
    for unit, length in _TIME_UNITS:
        if seconds >= 2 * length:
            return f"about {seconds / length:,.0f} {unit}"
    return "a minute or two"
