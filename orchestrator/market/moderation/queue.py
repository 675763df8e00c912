"""What the operator sees of the cases."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select

from orchestrator.market.core.base.schema import NOT_DISPOSED, Hit
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.core.market import Market
from orchestrator.market.core.rules import funds
from orchestrator.market.moderation.cases import hits_of, waiting_reports
from orchestrator.market.moderation.describe import describe
from orchestrator.market.moderation.schema import WAITING, Case, State
from orchestrator.money import in_currency, parse_cents

RECENT_DECISIONS = 20
REPORTED_PAGES = 10


@dataclass(frozen=True)
class Entry:
    case: Case
    requester: str
    reward: str
    pages: list[str]  # the text of the HIT that was flagged, and of those that were reported
    hits: int
    held: int
    reports: int
    grounds: Counter[str]  # per question, how many reports answered yes


def waiting(tx: Transaction) -> Sequence[str]:
    """The ids of the cases that need a decision. Reported ones come first, as workers can still see them."""
    order = (Case.state == State.HELD, Case.changed_at, Case.id)
    return tx.session.scalars(select(Case.id).where(Case.state.in_(WAITING)).order_by(*order)).all()


def count_waiting(market: Market) -> int:
    with market.read() as tx:
        return tx.session.execute(select(func.count()).where(Case.state.in_(WAITING))).scalar_one()


def version(tx: Transaction, case: Case, *, removing: bool) -> str:
    """What a decision rests on, which its form sends back.

    Any decision needs the case in the state that the operator saw. A release also needs them to have seen
    the pages: one that was flagged or reported since may be worse.
    """
    state = f"{case.state} {case.changed_at!r}"
    if removing:
        return state
    return f"{state} {case.hit_id} {len({report.hit_id for report in waiting_reports(tx, case)})}"


def decided(tx: Transaction) -> Sequence[Case]:
    recent = select(Case).where(Case.state.in_([State.RELEASED, State.REMOVED]))
    return tx.session.scalars(recent.order_by(Case.changed_at.desc()).limit(RECENT_DECISIONS)).all()


def entry(tx: Transaction, case_id: str) -> Entry:
    case = tx.session.get_one(Case, case_id)
    counts = select(func.count(), func.count(Hit.paused_at)).where(hits_of(case), NOT_DISPOSED)
    hits, held = tx.session.execute(counts).one()
    reports = waiting_reports(tx, case)
    grounds = Counter(name for report in reports for name, yes in report.answers.items() if yes)
    reported = list({report.hit_id: report for report in reports}.values())[:REPORTED_PAGES]
    texts = [case.task["text"]] if case.state == State.HELD or not reported else []
    texts += [describe(tx, report.hit).text for report in reported]
    pages = (text.removeprefix(f"{case.title}\n{case.description}\n") for text in dict.fromkeys(texts))
    currency = funds.fees_of(tx, case.requester).currency
    reward = in_currency(parse_cents(case.task["fields"]["reward"]), currency)
    return Entry(
        case, case.requester.name, reward, list(filter(None, pages)), hits, held, len(reports), grounds
    )
