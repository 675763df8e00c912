"""Bringing the study on Prolific into line with the plan. Each call follows from a fresh read."""

from collections.abc import Iterable

from orchestrator.market.recruiting.prolific.books.submissions import count_dropouts
from orchestrator.market.recruiting.prolific.recruiter.planning import Plan
from orchestrator.market.recruiting.prolific.recruiter.turn import Turn
from orchestrator.market.recruiting.prolific.remote import pricing
from orchestrator.market.recruiting.prolific.remote.client import Named, Refused, RemoteStudy
from orchestrator.market.recruiting.prolific.remote.settings import submissions_config
from orchestrator.market.recruiting.schema import ENDED, Wish
from orchestrator.money import in_currency

_OPENING = {"UNPUBLISHED": "PUBLISH", "PAUSED": "START"}


def create_draft(turn: Turn) -> None:
    """A draft holds no funds and recruits nobody. Each part is looked for first, in case a reply was lost."""
    if not turn.market.settings.reachable_from_prolific:
        raise Refused("The market was started before market.toml had an HTTPS public_url, so restart it")
    study = turn.study
    name = f"crowdtally {study.id}"
    groups = turn.prolific.groups(study.workspace_id)
    blocked, resting = (
        _named(groups, group) or turn.prolific.create_group(study.workspace_id, group).id
        for group in (f"{name} blocked", f"{name} resting")
    )
    draft = turn.settings.draft(
        internal_name=name,
        project_id=study.project_id,
        url=f"{turn.market.settings.public_origin}{study.path}",
        code=study.code,
        groups=[blocked, resting],
    )
    remote_id = _named(turn.prolific.studies(study.project_id), name) or turn.prolific.create_study(draft).id
    with turn.write() as (_, study):
        study.remote_id, study.blocked_group_id, study.resting_group_id = remote_id, blocked, resting


def _named(known: Iterable[Named], name: str) -> str | None:
    return min((each.id for each in known if each.name == name), default=None)


def hold_back(turn: Turn, remote: RemoteStudy) -> None:
    if turn.study.wish == Wish.STOPPED and remote.status in ("ACTIVE", "PAUSED"):
        _note(turn, turn.prolific.transition(remote.id, "STOP"))
    elif remote.status == "ACTIVE":
        with turn.write() as (_, study):
            study.paused_by_us = True
        _note(turn, turn.prolific.transition(remote.id, "PAUSE"))


def admit(turn: Turn, remote: RemoteStudy, plan: Plan) -> None:
    """A study in a passing state, such as PUBLISHING, is left until the next turn."""
    if remote.status not in ("ACTIVE", *_OPENING, *ENDED):
        return
    if plan.at_once != remote.at_once:
        remote = turn.prolific.change_study(
            remote.id, {"submissions_config": submissions_config(plan.at_once)}
        )
    raising = plan.places > remote.total_available_places
    if raising or remote.status == "UNPUBLISHED":
        _require_confirmed_price(turn)
    with turn.write() as (_, study):
        if study.wish != Wish.RUNNING:  # the operator has spoken since the plan was made
            return
    if raising:
        remote = turn.prolific.change_study(remote.id, {"total_available_places": plan.places})
        if remote.status in ENDED:  # should it stay so, the operator decides on any further raise
            with turn.write() as (tx, study):
                study.dropouts_seen = count_dropouts(tx, study)
    if action := _OPENING.get(remote.status):
        remote = turn.prolific.transition(remote.id, action)
    if remote.status != turn.study.remote_status:
        _note(turn, remote)


def _note(turn: Turn, remote: RemoteStudy) -> None:
    with turn.write() as (_, study):
        study.remote_status = remote.status
        study.paused_by_us &= remote.status != "ACTIVE"


def _require_confirmed_price(turn: Turn) -> None:
    """Before any call that commits money to places."""
    study = turn.study
    cents = pricing.dearest([turn.prolific.projected_cost(turn.remote_id).of_place(study.reward_cents)])
    if cents > study.place_cents:
        now, confirmed = (in_currency(each, study.currency) for each in (cents, study.place_cents))
        raise Refused(
            f"At {now}, a place costs more than the {confirmed} that you confirmed. "
            "Stop the study and publish it again at the new price"
        )
