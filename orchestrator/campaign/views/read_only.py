"""Opening a campaign to look at it: at any moment, with no lock, no credentials and no marketplace."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmodel import select

from orchestrator.campaign.buying.records import Records
from orchestrator.campaign.setup.item_pages import Catalog
from orchestrator.campaign.setup.settings import Settings
from orchestrator.campaign.store.database import MIGRATIONS, campaign_row, has_begun, open_store
from orchestrator.campaign.store.intake import check_questions, take_in
from orchestrator.campaign.store.schema import Action
from orchestrator.database import Database


@contextmanager
def open_records(settings: Settings, more_own: Path | None = None) -> Iterator[Records]:
    """A campaign that was never run is read from its files into a scratch store."""
    if has_begun(settings):
        with open_store(settings) as database:
            with database.read() as session:
                check_questions(settings, campaign_row(session))
            yield Records(settings, database, more_own)
        return
    with TemporaryDirectory() as folder, closing(Database(Path(folder, "new.db"), MIGRATIONS)) as database:
        with database.write() as session:
            take_in(session, settings, Catalog(settings), time.time())
            session.add_all(_actions_so_far(settings))
        yield Records(settings, database, more_own)


def _actions_so_far(settings: Settings) -> list[Action]:
    """The owner may have labelled gold in the console before the first run."""
    if not settings.database and not settings.state_folder.exists():
        return []
    with open_store(settings) as database, database.read() as session:
        return [Action(**action.model_dump()) for action in session.exec(select(Action))]
