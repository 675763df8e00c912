"""The API tells no fees, but the balance shows them. Each tick checks the declared fees on a purchase."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from orchestrator.campaign.store.schema import Ending, Hit, Intent, Outcome
from orchestrator.campaign.tick.base.context import Context
from orchestrator.campaign.tick.hits.closing import finish_closing
from orchestrator.campaign.tick.hits.lifecycle import begin_closing
from orchestrator.campaign.tick.hits.observe import current_view
from orchestrator.errors import InputError

_STILL_SECONDS = 2

_Kind = tuple[bool, int]
"""Whether a purchase extends a HIT, and what one of its assignments should cost."""


class Overcharged(InputError):
    """HITs take more than the ledger holds for them, so the budget caps nothing."""


@dataclass
class FeeCheck:
    """A HIT keeps its fee, so a new HIT and an extension are each checked.

    So is each price, since the minimum fee on a cheap HIT can hide a higher percentage.
    """

    context: Context
    passed: set[_Kind] = field(default_factory=set)  # the kinds of purchase that this tick has checked
    proven: set[_Kind] = field(default_factory=set)  # those that were right when last checked, in any tick

    @contextmanager
    def watching(self, intent: Intent, hit: Hit) -> Iterator[None]:
        context, kind = self.context, (hit.remote_id is not None, hit.assignment_cents)
        if kind in self.passed or intent.outcome != Outcome.READY:
            yield
            return
        before = context.marketplace.balance_cents()
        yield
        after = context.marketplace.balance_cents()
        charged = (before - after) // intent.assignments
        with context.database.read() as session:
            hit = session.get_one(Hit, hit.id)
            if session.get_one(Intent, intent.id).outcome != Outcome.DONE:
                return
        if 0 <= charged <= hit.assignment_cents:  # else the next purchase is watched too
            self.passed.add(kind)
            self.proven.add(kind)
        elif charged > hit.assignment_cents and self._stays_at(after):
            finish_closing(
                context, begin_closing(context.store, hit, Ending.STOPPED), current_view(context, hit)
            )
            if kind not in self.proven:
                raise self._overcharged(charged, hit)
            self.proven.remove(kind)

    def _stays_at(self, balance_cents: int) -> bool:
        """A balance that goes on moving is being spent by another campaign too, and proves nothing."""
        self.context.leaving.wait(_STILL_SECONDS)
        return self.context.marketplace.balance_cents() == balance_cents

    def _overcharged(self, charged_cents: int, hit: Hit) -> Overcharged:
        settings = self.context.settings
        return Overcharged(
            f"{settings.path}: marketplace.fees: the account was charged {settings.money(charged_cents)} an"
            f" assignment, and these fees make it {settings.money(hit.assignment_cents)}. The open HITs are"
            " withdrawn. `crowdtally market fees` prints the block to paste. If something else was spending"
            " from the account at that moment, just run again."
        )
