"""A campaign opened for the owner's actions, with or without a daemon, and before its first run too."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import func
from sqlmodel import select

from orchestrator.campaign.buying.records import Records
from orchestrator.campaign.review.owner import Owner
from orchestrator.campaign.setup.item_pages import Catalog
from orchestrator.campaign.setup.settings import Settings, load_settings, stamps_of
from orchestrator.campaign.store.database import campaign_row, daemon_lock, has_begun, open_store
from orchestrator.campaign.store.intake import check_questions, take_in
from orchestrator.campaign.store.schema import Item
from orchestrator.clock import Clock
from orchestrator.database import Database


class Desk:
    def __init__(self, settings: Settings, database: Database, who: str | None, clock: Clock) -> None:
        self._database, self._who, self._clock = database, who, clock
        self._load(settings)

    @property
    def owner(self) -> Owner:
        """With the campaign's files and items as they are now."""
        settings = self._owner.records.settings
        if self._stamp != self._stamp_of(settings):
            self._load(load_settings(settings.path))
        return self._owner

    def _load(self, settings: Settings) -> None:
        if not has_begun(settings):
            with closing(daemon_lock(settings, self._database)) as lock:
                if lock.acquire():  # or a run that is starting has taken the items in
                    with self._database.write() as session:
                        take_in(session, settings, Catalog(settings), time.time())
        stamp = self._stamp_of(settings)
        with self._database.read() as session:
            check_questions(settings, campaign_row(session))
        self._owner, self._stamp = Owner(Records(settings, self._database), self._who, self._clock), stamp

    def _stamp_of(self, settings: Settings) -> object:
        with self._database.read() as session:
            campaign, last_item = campaign_row(session), session.exec(select(func.max(Item.id))).one()
        return campaign.uid, last_item, stamps_of(settings.watched_files)


@contextmanager
def open_desk(settings: Settings, who: str | None = None, clock: Clock = time.time) -> Iterator[Desk]:
    with open_store(settings) as database:
        yield Desk(settings, database, who, clock)
