"""Opening a campaign to look at it: at any moment, with no lock, no credentials and no marketplace."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func
from sqlmodel import select

from orchestrator.campaign.buying.records import Records
from orchestrator.campaign.buying.situation import Situation
from orchestrator.campaign.setup.item_pages import Catalog
from orchestrator.campaign.setup.settings import Settings, load_settings, stamps_of
from orchestrator.campaign.store.database import MIGRATIONS, campaign_row, has_begun, open_store
from orchestrator.campaign.store.intake import check_questions, take_in
from orchestrator.campaign.store.schema import Action, Campaign, Item
from orchestrator.database import Database
from orchestrator.errors import InputError


@contextmanager
def open_records(settings: Settings, more_own: Path | None = None) -> Iterator[Records]:
    """A campaign that was never run is read from its files."""
    with store_or_scratch(settings) as database:
        with database.read() as session:
            is_scratch = session.get(Campaign, 1) is None
        if is_scratch:
            with database.write() as session:
                take_in(session, settings, Catalog(settings), time.time())
        yield _Following(settings, database, more_own)


@contextmanager
def store_or_scratch(settings: Settings) -> Iterator[Database]:
    """For a campaign that was never run, a throwaway store with nothing but its owner's actions."""
    if has_begun(settings):
        with open_store(settings) as database:
            yield database
        return
    with TemporaryDirectory() as folder, closing(Database(Path(folder, "new.db"), MIGRATIONS)) as database:
        with database.write() as session:
            session.add_all(_actions_so_far(settings))
        yield database


class _Following(Records):
    """Keeps up with a daemon that takes in items and labels while a page is open."""

    def __init__(self, settings: Settings, database: Database, more_own: Path | None) -> None:
        self._stamps = stamps_of(settings.watched_files)
        with database.read() as session:
            check_questions(settings, campaign_row(session))
        super().__init__(settings, database, more_own)

    def read(self) -> Situation:
        while True:
            if self._has_other_items() or stamps_of(self._stamps) != self._stamps:
                self._load_again()
            situation = super().read()
            if not self._has_other_items():
                return situation

    def _has_other_items(self) -> bool:
        with self.database.read() as session:
            return session.exec(select(func.max(Item.id))).one() != len(self.names) - 1

    def _load_again(self) -> None:
        """While a file is bad, the labels that it gave stand, unless the items are no longer the same."""
        settings, stamps = self.settings, stamps_of(self._stamps)
        try:
            edited = stamps[settings.path] != self._stamps[settings.path]
            fresh = _Following(
                load_settings(settings.path) if edited else settings, self.database, self.more_own
            )
        except InputError:
            self._stamps = stamps
            if not self._has_other_items():
                return
            fresh = _Following(settings.without_labels(), self.database, None)
            fresh.settings, fresh._stamps = settings, stamps
        self.__dict__ = fresh.__dict__


def _actions_so_far(settings: Settings) -> list[Action]:
    """The owner may have labelled gold in the console before the first run."""
    if not settings.database and not settings.state_folder.exists():
        return []
    with open_store(settings) as database, database.read() as session:
        return [Action(**action.model_dump()) for action in session.exec(select(Action))]
