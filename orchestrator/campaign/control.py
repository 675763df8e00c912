"""Pause, resume and stop. Each only records the wish; the daemon's next tick carries it out."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np
from sqlalchemy import update
from sqlmodel import Session, col, select

from orchestrator.campaign.buying.records import Records
from orchestrator.campaign.daemon import Daemon
from orchestrator.campaign.setup.item_pages import Catalog
from orchestrator.campaign.setup.settings import Settings
from orchestrator.campaign.startup import check_marketplace, connect
from orchestrator.campaign.store.database import (
    campaign_row,
    daemon_lock,
    has_begun,
    locked_campaign,
    open_store,
)
from orchestrator.campaign.store.intake import check_unchanged
from orchestrator.campaign.store.schema import Campaign, Item, Standing, State
from orchestrator.campaign.tick.base.context import Context
from orchestrator.campaign.tick.base.store import Store
from orchestrator.campaign.tick.steps import Steps
from orchestrator.database import Database
from orchestrator.errors import InputError
from orchestrator.files.reading.table import Table
from orchestrator.policy.states import ItemState


def pause(settings: Settings) -> State:
    with _campaign(settings) as (_, campaign):
        if campaign.state in (State.NEW, State.RUNNING):
            campaign.state = State.PAUSED
        return State(campaign.state)


def stop(settings: Settings) -> State:
    with _campaign(settings) as (_, campaign):
        if not State(campaign.state).finished:
            campaign.state = State.STOPPING
        return State(campaign.state)


def see_stopped(settings: Settings) -> None:
    """Wait for the daemon to finish stopping or, whenever there is none, do its work here."""
    with open_store(settings) as database, closing(daemon_lock(settings, database)) as lock:
        while True:
            with database.read() as session:
                campaign = campaign_row(session)
            if campaign.state != State.STOPPING:
                return
            if lock.acquire():
                break
            time.sleep(0.5)
        context = _as_stored(settings, database)
        check_unchanged(settings, context.catalog.page, campaign)
        steps = Steps(context)
        check_marketplace(steps.account)
        Daemon(steps, lock).run(until=lambda state: state is not State.STOPPING)


def resume(settings: Settings) -> State:
    """Also gives another chance to the items that ran out of workers."""
    with _campaign(settings) as (session, campaign):
        reopened = (
            update(Standing).where(col(Standing.closed) == ItemState.NO_WORKERS_LEFT).values(closed=None)
        )
        session.execute(reopened)
        if State(campaign.state).halted:
            campaign.state = State.RUNNING
        return State(campaign.state)


def _as_stored(settings: Settings, database: Database) -> Context:
    """Edits to the budget or to any table must not hold up a stop, so they are not taken in."""
    try:
        records = Records(settings, database)
    except InputError:
        records = Records(settings.model_copy(update={"gold": None, "own_labels": None}), database)
    with database.read() as session:
        rows = session.exec(select(Item.columns).order_by(col(Item.id))).all()
    columns = {"item": records.names} | {key: [row[key] for row in rows] for key in rows[0]}
    stored = Table(settings.items.file, columns, np.arange(len(rows)))
    return Context(Store(database, time.time), records, Catalog(settings, stored=stored), connect(settings))


@contextmanager
def _campaign(settings: Settings) -> Iterator[tuple[Session, Campaign]]:
    if not has_begun(settings):
        raise InputError(f"{settings.path}: this campaign has not been run yet")
    with open_store(settings) as database, locked_campaign(database) as locked:
        yield locked
