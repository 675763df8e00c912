"""Telling when a campaign that is open on a page has to be loaded again."""

from pathlib import Path

from sqlalchemy import func
from sqlmodel import select

from orchestrator.campaign.buying.records import Records
from orchestrator.campaign.setup.settings import Settings, load_settings, stamps_of
from orchestrator.campaign.store.database import campaign_row
from orchestrator.campaign.store.intake import check_questions
from orchestrator.campaign.store.schema import Item
from orchestrator.database import Database


class Watched(Records):
    """Records that know whether the files or the stored items have changed since they were loaded."""

    def __init__(self, settings: Settings, database: Database, more_own: Path | None = None) -> None:
        self._stamps = stamps_of(settings.watched_files)
        with database.read() as session:
            check_questions(settings, campaign_row(session))
        super().__init__(settings, database, more_own)

    def is_stale(self) -> bool:
        return self._has_other_items() or stamps_of(self._stamps) != self._stamps

    def current_settings(self) -> Settings:
        path = self.settings.path
        return self.settings if stamps_of([path])[path] == self._stamps[path] else load_settings(path)

    def _has_other_items(self) -> bool:
        with self.database.read() as session:
            stored = campaign_row(session).uid, session.exec(select(func.max(Item.id))).one()
        return stored != (self.uid, len(self.names) - 1)
