"""The tick's last step: make the calls that stored intents stand for.

A call ends done, refused or unknown. An unknown intent keeps its hold until it is proven one or the other.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from sqlmodel import col, select

from orchestrator.campaign.store.schema import Hit, Intent, Outcome, State
from orchestrator.campaign.tick.account.turns import take_turn
from orchestrator.campaign.tick.base import intents
from orchestrator.campaign.tick.base.context import Context
from orchestrator.campaign.tick.hits.lifecycle import offer_again, withdraw_all
from orchestrator.campaign.tick.hits.observe import Survey, current_view
from orchestrator.campaign.tick.hits.pay import pay
from orchestrator.campaign.tick.purchases.fee_check import FeeCheck, Overcharged
from orchestrator.campaign.tick.purchases.posting import prepare_hit
from orchestrator.campaign.tick.purchases.refusals import Refusal, Removed, handle_refusals
from orchestrator.mturk.protocol import (
    LAG_SECONDS,
    TOKEN_SECONDS,
    Duplicate,
    HitView,
    NoFunds,
    NotReached,
    Refused,
)


def act(context: Context, survey: Survey) -> None:
    try:
        _pursue_all(context, survey)
    except Overcharged:
        # Any open HIT may be as dear, and one whose reply was lost has to be found before it can go.
        with context.books() as books:
            books.call_off()
        with suppress(Overcharged):
            _pursue_all(context, survey)
        withdraw_all(context)
        pay(context)
        raise


def _pursue_all(context: Context, survey: Survey) -> None:
    with context.database.read() as session:
        query = select(Intent, Hit).join(Hit).where(intents.UNFINISHED).order_by(col(Intent.id))
        unfinished = session.exec(query).all()
    has_turn = bool(unfinished) and context.campaign().state == State.RUNNING and take_turn(context)
    purchases = _Purchases(context, survey.listed_at, FeeCheck(context), has_turn)
    context.each("post or extend a HIT", unfinished, lambda pair: purchases.pursue(*pair))
    if purchases.refusals:
        handle_refusals(context, purchases.refusals)


@dataclass
class _Purchases:
    context: Context
    listed_at: float | None
    fees: FeeCheck
    has_turn: bool
    out_of_funds: bool = False
    refusals: list[Refusal] = field(default_factory=list)

    def pursue(self, intent: Intent, hit: Hit) -> None:
        if intent.outcome == Outcome.READY and not self._may_send(intent):
            return
        view = current_view(self.context, hit) if hit.remote_id else None
        if intent.outcome == Outcome.UNKNOWN:
            if view and view.assignments >= hit.ordered:
                intents.confirm(self.context, intent, view.id)
                return
            if self.context.clock() - intent.first_sent_at > TOKEN_SECONDS:
                if not self._absent(intent, hit):
                    return  # the token no longer guards a repeat, so only looking can settle it
                intent = intents.mark_unsent(self.context, intent, proven=True)
            if not self._may_send(intent):
                return
        self._buy(intent, hit, view)

    def _may_send(self, intent: Intent) -> bool:
        """A stop still repeats an unknown call: nothing else tells whether there is a HIT to expire."""
        if self.out_of_funds:
            return False
        state = self.context.campaign().state
        if state == State.RUNNING:
            return self.has_turn
        return (state, intent.outcome) == (State.STOPPING, Outcome.UNKNOWN)

    def _absent(self, intent: Intent, hit: Hit) -> bool:
        """We looked, by `MaxAssignments` or by annotation, late enough for any effect to show."""
        looked_at = self.context.clock() if hit.remote_id else self.listed_at
        return looked_at is not None and looked_at - intent.last_sent_at > LAG_SECONDS

    def _buy(self, intent: Intent, hit: Hit, view: HitView | None) -> None:
        context = self.context
        try:
            call = self._extension(intent, view, hit) if hit.remote_id else self._creation(intent, hit)
            with self.fees.watching(intent, hit):
                self._send(intent, hit, call)
        except Refused as refusal:
            # The refusal of a repeat says nothing of the first call, which may be what used up the funds.
            intent = intents.mark_unsent(context, intent, proven=self._absent(intent, hit))
            if isinstance(refusal, NoFunds):
                self.out_of_funds, money = True, context.settings.money
                context.notice = (
                    f"Waiting for funds: the account has {money(context.marketplace.balance_cents())}, and"
                    f" the next purchase costs {money(intent.assignments * hit.assignment_cents)}."
                )
            elif intent.outcome == Outcome.READY:
                self.refusals.append(Refusal(intent, hit, refusal))

    def _creation(self, intent: Intent, hit: Hit) -> Callable[[], str | None]:
        request = prepare_hit(self.context, intent, hit)
        return lambda: self.context.marketplace.create_hit(request, intent.token)

    def _extension(self, intent: Intent, view: HitView | None, hit: Hit) -> Callable[[], str | None]:
        """New places keep the HIT's old expiry, so that is moved first if it is near."""
        context = self.context
        if view is None:
            raise Refused("the HIT is gone")
        if view.disposed:
            raise Removed("the HIT was removed")
        near = view.expires_at - context.clock() < context.settings.marketplace.lifetime_seconds / 2
        if near and not offer_again(context, hit, view):
            raise Refused("the HIT's media links would lapse")
        return lambda: context.marketplace.add_assignments(view.id, intent.assignments, intent.token)

    def _send(self, intent: Intent, hit: Hit, call: Callable[[], str | None]) -> None:
        if not intents.mark_sent(self.context, intent):
            return
        try:
            remote_id = call() or hit.remote_id
        except Duplicate as duplicate:
            remote_id = None if hit.remote_id else duplicate.hit_id
            # Without an id, the next look confirms it, or shows that a failed call had used the token up.
            if remote_id is None and intent.outcome == Outcome.UNKNOWN:
                used_up = hit.remote_id is not None and self._absent(intent, hit)
                intents.mark_unsent(self.context, intent, proven=used_up)
        except NotReached:
            intents.mark_unsent(self.context, intent)
            raise
        if remote_id:
            intents.confirm(self.context, intent, remote_id)
