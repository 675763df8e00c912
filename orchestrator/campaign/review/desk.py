"""A campaign opened for the owner's actions, with or without a daemon, and before its first run too."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import func
from sqlmodel import select

from orchestrator.campaign.buying.records import Records
from orchestrator.campaign.review.owner import Owner
from orchestrator.campaign.setup.item_pages import Catalog
from orchestrator.campaign.setup.settings import Settings, load_settings
from orchestrator.campaign.store.database import campaign_row, daemon_lock, has_begun, open_store
from orchestrator.campaign.store.intake import check_questions, take_in
from orchestrator.campaign.store.schema import Item
from orchestrator.database import Database


class Desk:
    def __init__(self, path: Path, database: Database, who: str | None) -> None:
        self._path, self._database, self._who = path, database, who
        self._load()

    @property
    def owner(self) -> Owner:
        """With the campaign's files and items as they are now."""
        if self._stamp != self._stamp_of(self._owner.records.settings):
            self._load()
        return self._owner

    def _load(self) -> None:
        settings = load_settings(self._path)
        if not has_begun(settings):
            with closing(daemon_lock(settings, self._database)) as lock:
                if lock.acquire():  # or a run that is starting has taken the items in
                    with self._database.write() as session:
                        take_in(session, settings, Catalog(settings), time.time())
        stamp = self._stamp_of(settings)
        with self._database.read() as session:
            check_questions(settings, campaign_row(session))
        self._owner, self._stamp = Owner(Records(settings, self._database), self._who), stamp

    def _stamp_of(self, settings: Settings) -> object:
        sources = filter(None, (settings.items, settings.gold, settings.own_labels))
        files = [self._path, *(source.file for source in sources)]
        with self._database.read() as session:
            campaign, last_item = campaign_row(session), session.exec(select(func.max(Item.id))).one()
        return campaign.uid, last_item, [file.exists() and file.stat().st_mtime_ns for file in files]


@contextmanager
def open_desk(settings: Settings, who: str | None = None) -> Iterator[Desk]:
    with open_store(settings) as database:
        yield Desk(settings.path, database, who)
