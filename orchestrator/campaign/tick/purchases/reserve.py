"""The tick's third step: store each purchase with its token and hold its cost, in one transaction."""

import random
from collections.abc import Iterable, Sequence

from sqlmodel import col, select

from orchestrator.campaign.buying.packing import MAX_ASSIGNMENTS
from orchestrator.campaign.buying.planning import Purchase
from orchestrator.campaign.buying.reasons import reason
from orchestrator.campaign.buying.situation import Situation
from orchestrator.campaign.store.ledger import Ledger, available_cents
from orchestrator.campaign.store.schema import Hit, Intent, Stage, State
from orchestrator.campaign.tick.base.intents import new_token
from orchestrator.campaign.tick.base.store import Store


def extendable_hits(store: Store, items: Iterable[int]) -> dict[int, Hit]:
    """For each of these items, its one-item HIT if that can take more assignments."""
    query = select(Hit).where(col(Hit.extends_item).in_(list(items)), Hit.stage == Stage.POSTED)
    return {hit.slots[0]: hit for hit in store.all(query)}


def reserve(store: Store, situation: Situation, purchases: Sequence[Purchase], keep_cents: int = 0) -> None:
    """Take the purchases in order, as far as the budget goes."""
    with store.books() as books:
        campaign = books.campaign
        if campaign.state != State.RUNNING or campaign.reservations != situation.campaign.reservations:
            return
        campaign.reservations += 1
        campaign.active_at = books.now
        for purchase in purchases:
            hit = books.session.get_one(Hit, purchase.extends.id) if purchase.extends else None
            unit = (
                hit.assignment_cents
                if hit
                else situation.records.settings.price.assignment_cents(purchase.slots)
            )
            affordable = (available_cents(campaign) - keep_cents) // unit if unit else purchase.assignments
            if (count := min(purchase.assignments, affordable)) <= 0:
                break
            _order(books, hit or _new_hit(books, situation, purchase), count, _why(situation, purchase))


def _new_hit(books: Ledger, situation: Situation, purchase: Purchase) -> Hit:
    settings = situation.records.settings
    slots = purchase.items + purchase.riders
    random.Random(f"{situation.records.uid}{slots}").shuffle(slots)
    standings = [situation.standings[item] for item in purchase.items if item in situation.standings]
    hit = Hit(
        slots=slots,
        riders=purchase.riders,
        barred=sorted(purchase.barred),
        reward_cents=settings.price.reward_cents(len(slots)),
        assignment_cents=settings.price.assignment_cents(len(slots)),
        extends_item=slots[0] if settings.task.items_per_hit == 1 else None,
        idle_terms=min((standing.idle_terms for standing in standings), default=0),
    )
    books.session.add(hit)
    books.session.flush()
    return hit


def _order(books: Ledger, hit: Hit, count: int, why: dict[str, str]) -> None:
    hit.ordered += count
    if hit.ordered >= MAX_ASSIGNMENTS:
        hit.extends_item = None
    books.hold(hit, count)
    books.session.add(
        Intent(hit_id=hit.id, assignments=count, why=why, token=new_token(), created_at=books.now)
    )


def _why(situation: Situation, purchase: Purchase) -> dict[str, str]:
    evidence, first = situation.records.evidence, situation.records.settings.policy.first_answers
    return {str(item): reason(situation, item) for item in purchase.items if evidence.received[item] >= first}
