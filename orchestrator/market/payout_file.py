"""The list of who is owed what, out to the operator and back once they have paid."""

from collections.abc import Sequence
from pathlib import Path

from orchestrator.errors import InputError
from orchestrator.market import payouts
from orchestrator.market.market import Market
from orchestrator.market.payouts import Earnings, Payout
from orchestrator.money import format_cents, parse_cents
from orchestrator.tables.read import read_table
from orchestrator.tables.write import write_table


def write_payouts(path: Path, rows: Sequence[Earnings]) -> None:
    write_table(
        path,
        {
            "worker": [row.worker_id for row in rows],
            "name": [row.name for row in rows],
            "approved": [row.approved for row in rows],
            "rewards": [format_cents(row.reward_cents) for row in rows],
            "bonuses": [format_cents(row.bonus_cents) for row in rows],
            "paid": [format_cents(row.paid_cents) for row in rows],
            "owed": [format_cents(row.owed_cents) for row in rows],
        },
    )


def mark_paid(market: Market, path: Path, encoding: str | None = None) -> dict[str, int]:
    """Record each row's `owed` as paid, and return the cents that were new, by WorkerId.

    Giving the file twice records nothing more, and what was earned since the export stays owed.
    """
    table = read_table(path, ["worker", "paid", "owed"], encoding=encoding)
    rows: dict[str, Payout] = {}
    for index, worker_id in enumerate(table.columns["worker"]):
        try:
            payout = Payout(*(parse_cents(table.columns[name][index]) for name in ("paid", "owed")))
        except ValueError as error:
            raise InputError(f"{table.where(index)}: {error}") from error
        if worker_id in rows:
            raise InputError(f"{table.where(index)}: worker {worker_id} is listed twice")
        rows[worker_id] = payout
    try:
        return payouts.record_payouts(market, rows)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
