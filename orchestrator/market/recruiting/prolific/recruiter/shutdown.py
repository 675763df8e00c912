"""Pausing the studies of a market that is going down, so that nobody is sent to a dead address."""

import logging
from contextlib import suppress
from time import sleep

from sqlalchemy import select

from orchestrator.market.core.market import Market
from orchestrator.market.recruiting.prolific.recruiter import steering
from orchestrator.market.recruiting.prolific.recruiter.turn import Superseded, Turn
from orchestrator.market.recruiting.prolific.remote.client import Prolific, ProlificError, Refused
from orchestrator.market.recruiting.schema import ENDED, QUIET, Study, Wish

_WAITS_SECONDS = (0.5, 1, 2, 4, 8)

log = logging.getLogger(__name__)


def pause_studies(market: Market, prolific: Prolific) -> None:
    """The next turn, of any process, undoes the pause.

    A study that is still PUBLISHING cannot be paused yet and will go live by itself, so this waits for it.
    """
    with market.write() as tx:
        idle = select(Study).where(Study.remote_id.is_not(None), Study.holder.is_(None))
        studies = [
            study
            for study in tx.session.scalars(idle)
            if not (study.wish == Wish.STOPPED and study.remote_status in ENDED)
        ]
        for study in studies:
            study.due_at = tx.now
    waiting = [turn for study in studies if (turn := Turn.claim(market, prolific, study.id))]
    for seconds in _WAITS_SECONDS:
        waiting = [turn for turn in waiting if not _pause(turn, last_try=False)]
        if not waiting:
            return
        sleep(seconds)
    for turn in waiting:
        _pause(turn, last_try=True)


def _pause(turn: Turn, *, last_try: bool) -> bool:
    """False if it is worth another try."""
    with suppress(Superseded):
        try:
            remote = turn.prolific.study(turn.remote_id)
            if remote.status not in ("ACTIVE", *QUIET):
                raise ProlificError(f"It is still {remote.status.lower()}")
            steering.hold_back(turn, remote)
        except ProlificError as error:
            if not last_try and not isinstance(error, Refused):
                return False
            log.warning("pause %s's study on Prolific's site. %s", turn.study.requester.name, error)
        with turn.write() as (tx, study):
            study.holder, study.due_at = None, tx.now
    return True
