import random
from contextlib import closing

import pytest

from orchestrator.campaign.buying import planning
from orchestrator.campaign.store import ledger
from orchestrator.campaign.tick.account import check as account
from orchestrator.campaign.tick.hits import observe
from orchestrator.campaign.tick.purchases import act, reserve
from orchestrator.mturk.client import BotoMarketplace
from tests.campaign.world import World, crowd
from tests.faults.injection import Faults
from tests.faults.simulation import Run, simulate


@pytest.mark.parametrize("seed", range(30))
def test_the_books_are_right_after_seeded_faults(seed):
    simulate(seed)


@pytest.mark.parametrize("seed", range(30, 36))
def test_the_same_on_postgres(seed, new_postgres):
    simulate(seed, database=new_postgres())


@pytest.mark.parametrize("first", [1, 2, 3, 4])
def test_a_crash_at_each_call_and_commit_in_turn(tmp_path, first):
    """One item through a first round and an extension. The points are dealt out, to share the cores."""

    def points_passed(crash_at):
        folder = tmp_path / str(crash_at)
        folder.mkdir()
        with closing(World(folder, 1, loopback=False, policy={"n": 2, "max_answers": 3})) as world:
            faults = Faults(world.clock, random.Random(0), {}, crash_at=crash_at)
            run = Run(world, faults, crowd(3))
            run.workers_turn = lambda: world.work(
                run.workers, lambda worker, _: "no" if worker == "w0" else "yes"
            )
            run.to_the_end()
            assert (world.charged_cents(), world.labels()) == (18, {"i0": "yes"})
            return faults.points

    points = points_passed(None)
    assert points > 50
    for crash_at in range(first, points + 1, 4):
        points_passed(crash_at)


def without_tokens(monkeypatch):
    call = BotoMarketplace._call

    def untokened(self, *args, UniqueRequestToken=None, **params):
        return call(self, *args, **params)

    monkeypatch.setattr(BotoMarketplace, "_call", untokened)


def without_reservation(monkeypatch):
    """The budget is checked against what has been spent, as if holds did not exist."""
    for module in (ledger, planning, reserve):
        monkeypatch.setattr(
            module, "available_cents", lambda campaign: campaign.budget_cents - campaign.spent_cents
        )
    enter = ledger.Ledger._enter
    monkeypatch.setattr(ledger.Ledger, "_enter", lambda *args, held, **more: enter(*args, held=0, **more))
    monkeypatch.setattr("tests.faults.simulation.check_books", lambda *_: None)  # or every seed would fail


def without_reconciliation(monkeypatch):
    """An unknown call is simply sent again with its token, however old that is."""
    listing = observe._list
    monkeypatch.setattr(
        observe, "_list", lambda context, survey, hits, unsure: listing(context, survey, hits, [])
    )
    monkeypatch.setattr(act.Buyer, "_absent", lambda *args: False)
    monkeypatch.setattr(act, "TOKEN_SECONDS", float("inf"))


def without_the_check_for_copies(monkeypatch):
    monkeypatch.setattr(account, "refuse_old_copy", lambda *args: None)
    monkeypatch.setattr(act, "take_turn", lambda context: True)


def without_the_check_for_a_restore(monkeypatch):
    monkeypatch.setattr(account, "examine", lambda *args: [])


@pytest.mark.parametrize(
    ("remove", "rates"),
    [
        (without_tokens, {"lost reply": 0.1}),
        (without_reservation, {"work after expiry": 0.1}),
        (without_reconciliation, {"lost reply": 0.1, "25-hour outage": 1}),
        (without_the_check_for_copies, {"folder copied": 1}),
        (without_the_check_for_a_restore, {"market backed up": 1, "market restored": 1}),
    ],
)
def test_the_simulation_fails_without_each_safeguard(remove, rates, monkeypatch):
    """Only the faults that the safeguard is for strike, so that an early seed shows it."""
    remove(monkeypatch)
    with pytest.raises(
        AssertionError,
        match=r"seed \d+ failed.*(of a budget of|orphaned or doubled|still held|charges|not those submitted)",
    ):
        for seed in range(20):
            simulate(seed, rates)
