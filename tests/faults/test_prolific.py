import pytest

from orchestrator.market.recruiting.prolific.recruiter import payments
from orchestrator.market.recruiting.prolific.remote import client
from tests.faults.prolific import simulate


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_everyone_is_paid_once_within_the_balance_after_seeded_faults(seed):
    simulate(seed)


@pytest.mark.slow
def test_the_simulation_notices_a_bonus_that_is_sent_again_after_a_lost_reply(monkeypatch):
    monkeypatch.setattr(payments, "Unavailable", client.ProlificError)
    monkeypatch.setattr("tests.faults.prolific.RATES", {"lost reply": 0.05})
    with pytest.raises(AssertionError, match=r"a bonus is not paid or owed exactly once|passed the account"):
        for seed in range(20):
            simulate(seed)
