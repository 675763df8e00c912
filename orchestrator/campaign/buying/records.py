"""A campaign's store together with its files."""

from pathlib import Path

from sqlmodel import col, select

from orchestrator.campaign.buying.evidence import Evidence
from orchestrator.campaign.buying.situation import Situation
from orchestrator.campaign.setup.given_labels import Known, load_known
from orchestrator.campaign.setup.settings import Settings
from orchestrator.campaign.store.database import campaign_row, open_hits
from orchestrator.campaign.store.schema import Item, Standing, Worker
from orchestrator.database import Database


class Records:
    """Items are numbered by their place in `names`."""

    def __init__(self, settings: Settings, database: Database, more_own: Path | None = None) -> None:
        self.settings, self.more_own = settings, more_own
        self.database = database
        with database.read() as session:
            self.uid = campaign_row(session).uid
            self.names = list(session.exec(select(Item.name).order_by(col(Item.id))))
        self.known: Known = load_known(settings, self.names, more_own)
        self.evidence = Evidence(settings, self.known)

    def read(self) -> Situation:
        with self.database.read() as session:
            campaign = campaign_row(session)
            hits = open_hits(session)
            standings = {row.item_id: row for row in session.exec(select(Standing))}
            revealed = {item: row.revealed for item, row in standings.items() if row.revealed is not None}
            self.evidence.refresh(session, revealed)
            workers = list(session.exec(select(Worker).order_by(col(Worker.id))))
        return Situation(self, campaign, hits, standings, workers[: self.evidence.n_workers])
