"""A campaign's outlook in words, the same in the terminal and on its page."""

from orchestrator.campaign.views.projection import Outlook
from orchestrator.money import Money

_TIME_UNITS = (("days", 86_400), ("hours", 3600), ("minutes", 60))


def final_cost(outlook: Outlook, money: Money, *, finished: bool) -> tuple[str, str]:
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
        notes.append(f"finishing would take about {money(outlook.shortfall_cents)} more than the budget")
    return figure, "; ".join(notes)


def savings(outlook: Outlook, money: Money) -> list[str]:
    return [
        f"{money(abs(baseline.saved_cents))} {'more' if baseline.saved_cents < 0 else 'less'}"
        f" than {baseline.name}"
        for baseline in outlook.baselines
    ]


def titled(title: str, question: str) -> str:
    """A lone question has no name that the user would know."""
    return title if question == "label" else f"{title} on {question}"


def _duration(seconds: float) -> str:
    for unit, length in _TIME_UNITS:
        if seconds >= 2 * length:
            return f"about {seconds / length:,.0f} {unit}"
    return "a minute or two"
