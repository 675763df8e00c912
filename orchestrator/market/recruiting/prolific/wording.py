"""A study's price and progress, as the commands print them."""

from functools import partial

from orchestrator.market.recruiting.prolific.overview import StudyStatus
from orchestrator.market.recruiting.prolific.studies import Quote
from orchestrator.money import in_currency


def of_quote(priced: Quote) -> str:
    settings, money = priced.settings, partial(in_currency, currency=priced.currency)
    caution = " (an estimate: publishing shows your workspace's own price first)" if priced.estimated else ""
    lines = {
        "Study": settings.title,
        "Description": " ".join(settings.description.split()),
        "Project": priced.project.name,
        "Workspace": f"{priced.workspace.name}, with {money(priced.workspace_cents)} available",
        "Open to": ", ".join([*settings.devices, *(each.filter_id for each in settings.filters)]),
        "Reward": f"{money(settings.reward)} for {settings.minutes} minutes",
        "An hour": (
            f"{money(priced.hourly_cents)}. Prolific's minimum is {money(priced.least_hourly_cents)}, "
            f"and it recommends {money(priced.recommended_hourly_cents)}"
        ),
        "One place": f"{money(priced.place_cents)} with Prolific's fee and VAT{caution}",
        "Pilot": f"{settings.pilot} places, {money(settings.pilot * priced.place_cents)}",
        "Hard cap": (
            f"{money(priced.cap_cents)}, the balance of {settings.requester}: "
            f"at most {priced.cap_cents // priced.place_cents:,} places, opened {settings.step} at a time"
        ),
    }
    return "\n".join(f"{name:<13}{value}" for name, value in lines.items())


def quote_fields(priced: Quote) -> dict[str, object]:
    amounts = ("place_cents", "hourly_cents", "least_hourly_cents", "cap_cents", "workspace_cents")
    return {
        "study": priced.settings.model_dump(mode="json"),
        "project_id": priced.project.id,
        "currency": priced.currency,
        "estimated": priced.estimated,
        **{name: getattr(priced, name) for name in amounts},
        "fees": priced.fees.model_dump(mode="json"),
    }


def of_status(study: StudyStatus) -> str:
    money = partial(in_currency, currency=study.currency)
    pay = "not measured yet" if study.hourly_cents is None else f"{money(study.hourly_cents)} an hour"
    lines = [
        f"{study.title} ({study.requester}): {study.doing}",
        f"On Prolific: {study.on_prolific}. Places: {study.places:,}. "
        f"At work: {study.at_work:,}. Finished: {study.finished:,}. Approved: {study.approved:,}.",
        f"Median pay: {pay} (minimum {money(study.least_hourly_cents)}).",
        f"Spent or bound: {money(study.bound_cents)} of {money(study.cap_cents)}.",
        *filter(None, [of_unworked(study)]),
        *(f"Alert: {alert.text}" for alert in study.alerts if alert.text != study.doing),
        *(
            f"Owed ({debt.id}): a {debt.kind} of {money(debt.cents)} to {debt.participant}. {debt.reason}"
            for debt in study.owed
        ),
    ]
    return "\n  ".join(lines)


def of_unworked(study: StudyStatus) -> str | None:
    if not study.unworked_cents:
        return None
    cost = in_currency(study.unworked_cents, study.currency)
    return f"Places with no approved work come to {cost} of what is bound. No campaign's budget counts them."
