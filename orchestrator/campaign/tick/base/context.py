"""All that one tick works with."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from threading import Event
from typing import TypeVar

from orchestrator import log
from orchestrator.campaign.buying.records import Records
from orchestrator.campaign.setup.item_pages import Catalog
from orchestrator.campaign.setup.settings import Settings
from orchestrator.campaign.store.database import campaign_row, locked_campaign
from orchestrator.campaign.store.ledger import Ledger
from orchestrator.campaign.store.schema import Campaign
from orchestrator.campaign.tick.base.mark import Fingerprint, Mark, fingerprint_of
from orchestrator.clock import Clock
from orchestrator.database import Database
from orchestrator.mturk.events import EventQueue
from orchestrator.mturk.media import MediaHost
from orchestrator.mturk.protocol import Marketplace, Refused, Unavailable

T = TypeVar("T")


class Interrupted(Exception):
    """The daemon was asked to leave. Raised between steps, never inside one."""


@dataclass(frozen=True)
class Services:
    """The outside world."""

    marketplace: Marketplace
    media: MediaHost
    queue: EventQueue | None = None


@dataclass(frozen=True)
class PilotGoal:
    """Set while calibration collects its answers on the gold items."""

    target_accuracy: float | None
    question: int
    keep_cents: int  # what the first round of the other items will need


@dataclass
class Context:
    records: Records
    catalog: Catalog
    services: Services
    clock: Clock
    pilot: PilotGoal | None = None
    leaving: Event = field(default_factory=Event)
    swept_at: float | None = None
    """When every open HIT was last polled. Forgetting it only brings the next poll forward."""
    subscribed: bool = False
    """Notifications are set up for the HITs' shared type. Forgetting it costs two calls."""
    account_checked: bool = False
    """Cleared by an outage, since what comes back at the same address may be another market."""
    fees_proven: set[str] = field(default_factory=set)
    """Kinds of purchase that last cost what was declared. One dear one then may be another's spending."""
    mark: Mark | None = None
    """What the marketplace has on record, once this tick has found it to be this store's; see `watermark`."""
    start_over: bool = False
    """The user means to buy again what this account has bought from another store."""
    market_restored: bool = False
    """The user says that the marketplace is a backup from before the campaign began."""
    notice: str = ""
    """What this tick has found that the user should act on."""

    @property
    def settings(self) -> Settings:
        return self.records.settings

    @property
    def database(self) -> Database:
        return self.records.database

    @property
    def marketplace(self) -> Marketplace:
        return self.services.marketplace

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return fingerprint_of(self.records)

    def leave_if_asked(self) -> None:
        if self.leaving.is_set():
            raise Interrupted

    def campaign(self) -> Campaign:
        with self.database.read() as session:
            return campaign_row(session)

    @contextmanager
    def books(self) -> Iterator[Ledger]:
        """A write transaction in which money may move."""
        with locked_campaign(self.database) as (session, campaign):
            yield Ledger(session, campaign, self.clock())

    def each(self, name: str, things: Iterable[T], step: Callable[[T], object]) -> bool:
        """Take `step` for each thing, and say whether all went well.

        One that fails is left for the next tick and holds up no other. If the marketplace itself is
        down, its `Unavailable` ends this tick.
        """
        well = True
        for thing in things:
            self.leave_if_asked()
            try:
                step(thing)
            except (Refused, Unavailable) as error:
                if isinstance(error, Unavailable):
                    self.marketplace.balance_cents()
                log.warn("step_failed", step=name, error=str(error))
                self.notice = self.notice or f"Could not {name}, and will try again: {error}"
                well = False
        return well
