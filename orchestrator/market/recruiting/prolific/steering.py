"""Bringing the study on Prolific into line with the plan. Each call follows from a fresh read."""

from orchestrator.market.recruiting.prolific import pricing
from orchestrator.market.recruiting.prolific.client import RemoteStudy
from orchestrator.market.recruiting.prolific.planning import Plan
from orchestrator.market.recruiting.prolific.settings import submissions_config
from orchestrator.market.recruiting.prolific.submissions import count_dropouts
from orchestrator.market.recruiting.prolific.turn import Turn
from orchestrator.market.recruiting.tables import ENDED, Wish

_OPENING = {"UNPUBLISHED": "PUBLISH", "PAUSED": "START"}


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
        pricing.require_confirmed(turn)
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
