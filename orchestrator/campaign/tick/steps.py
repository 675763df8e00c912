"""One tick: observe, decide, reserve, act. It works from stored state alone, so a restart is just another."""

from collections import Counter

from sqlmodel import select

from orchestrator import log
from orchestrator.campaign.buying.planning import Planner
from orchestrator.campaign.buying.situation import Situation
from orchestrator.campaign.store.schema import Assignment, State
from orchestrator.campaign.tick.account.check import check_account
from orchestrator.campaign.tick.account.clock_steps import correct_future_times
from orchestrator.campaign.tick.account.watermark import leave_mark
from orchestrator.campaign.tick.base.context import Context
from orchestrator.campaign.tick.hits.closing import tidy
from orchestrator.campaign.tick.hits.exclusion import sync_exclusions
from orchestrator.campaign.tick.hits.lifecycle import mind_stranded_hits, tend
from orchestrator.campaign.tick.hits.observe import observe
from orchestrator.campaign.tick.hits.pay import pay
from orchestrator.campaign.tick.purchases.act import act
from orchestrator.campaign.tick.purchases.pilot_rounds import pilot_want, reveal
from orchestrator.campaign.tick.purchases.reserve import extendable_hits, reserve
from orchestrator.policy.states import SUSPECT, ItemState, advice

_REMOVED = (
    "The marketplace removed this task's HITs. Their holds are released, and they are not posted again."
)


def tick(context: Context) -> State:
    """Raises `Unavailable` if the marketplace is down. Whatever was done until then is stored."""
    context.notice = ""
    check_account(context)
    correct_future_times(context)
    survey = observe(context)
    pay(context)
    tend(context, survey)
    tidy(context)
    situation = context.records.read()
    ending = None
    if situation.campaign.state == State.RUNNING and context.catalog.checked:
        ending = _buy(context, situation)
    else:
        with context.books() as books:
            books.call_off()
        sync_exclusions(situation, context, owners_only=True)
        ending = State.STOPPED if situation.campaign.state == State.STOPPING else None
    act(context, survey)
    leave_mark(context)
    return _conclude(context, situation, ending)


def _buy(context: Context, situation: Situation) -> State | None:
    """Decide and reserve. With nothing to buy, returns how the campaign ends unless more answers come."""
    if context.pilot:
        want, keep_cents = pilot_want(context, situation, context.pilot), context.pilot.keep_cents
        sync_exclusions(situation, context, owners_only=True)
    else:
        situation = reveal(context, situation)
        _remember(context, situation)
        sync_exclusions(situation, context)
        want, keep_cents = situation.want, 0
    if ItemState.REMOVED in situation.closed.values():
        context.notice = context.notice or _REMOVED
    planner = Planner(situation, context.catalog, want)
    if packs := planner.candidates(context.clock(), keep_cents):
        with context.database.read() as session:
            extendable = extendable_hits(session, (pack.orders[0].item for pack in packs))
        purchases = planner.purchases(packs, extendable, situation.campaign.reservations)
        reserve(context, situation, purchases, keep_cents)
        return None
    mind_stranded_hits(context, situation)
    if not context.notice and any(beliefs.suspects for beliefs in context.records.evidence.beliefs):
        context.notice = next(iter(advice(Counter(situation.item_states), SUSPECT)), "")
    if context.pilot:
        return State.CALIBRATED
    if want.any():
        return State.OUT_OF_BUDGET
    known = context.records.known
    unanswered = (context.records.evidence.stored == 0) & ~known.is_own & ~known.is_gold
    return State.INCOMPLETE if unanswered[list(situation.closed)].any() else State.CONVERGED


def _remember(context: Context, situation: Situation) -> None:
    progress = [decision.progress.model_dump(mode="json") for decision in situation.decisions]
    if progress != situation.campaign.progress:
        with context.books() as books:
            books.campaign.progress = progress


def _conclude(context: Context, situation: Situation, ending: State | None) -> State:
    """End only if the decision was made with no answer due, and everyone has been paid."""
    with context.database.read() as session:
        unpaid = session.exec(select(Assignment.id).where(Assignment.status == "Submitted").limit(1)).all()
    if situation.hits or unpaid:
        ending = None
    if ending and ending.finished:
        tidy(context, everything=True)
    if context.notice and context.notice != situation.campaign.notice:
        log.warn("notice", message=context.notice)
    with context.books() as books:
        books.campaign.notice, books.campaign.ticked_at = context.notice, books.now
        then, now = situation.campaign, books.campaign
        if ending and (now.state, now.reservations) == (
            then.state,
            then.reservations,
        ):  # or the user has acted
            now.state = ending
    return State(books.campaign.state)
