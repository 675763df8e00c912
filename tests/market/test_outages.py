"""Time in which the market was not running. `beat` stands for a server."""

import pytest

from orchestrator.market.core import work
from orchestrator.market.core.outages import BEAT_SECONDS, GRACE_SECONDS, beat
from tests.market.support import DAY, post, state


@pytest.fixture
def held(market, client, workers):
    """An assignment with 30 seconds to go, on a market that is up."""
    beat(market)
    return work.accept(market, workers[0], post(client, MaxAssignments=1, AssignmentDurationInSeconds=30))


def keep_up(market, seconds):
    for _ in range(seconds // BEAT_SECONDS):
        market.clock.advance(BEAT_SECONDS)
        beat(market)


@pytest.mark.parametrize("resuming", [True, False], ids=["restart", "sleep"])
def test_an_outage_is_given_back_once_however_many_servers_return(market, client, clock, workers, resuming):
    beat(market)
    held = work.accept(market, workers[0], post(client))
    clock.advance(DAY)
    assert state(client, held.hit_id) == ("Unassignable", 0, 1, 0)
    for _ in range(2):
        beat(market, resuming=resuming)
    assert [each.deadline for each in work.in_progress(market, workers[0])] == [held.deadline + DAY]
    work.submit(market, workers[0], held.assignment_id, [("label", "yes")])
    assert client.list_assignments_for_hit(HITId=held.hit_id)["NumResults"] == 1


def test_work_taken_after_an_outage_gains_nothing_by_it(market, client, clock, workers):
    beat(market)
    clock.advance(DAY)
    held = work.accept(market, workers[0], post(client))
    beat(market)
    assert [each.deadline for each in work.in_progress(market, workers[0])] == [held.deadline]


def test_a_quick_restart_across_the_deadline_leaves_time_to_send_again(market, client, clock, held):
    keep_up(market, 27)
    clock.advance(4)
    beat(market, resuming=True)
    keep_up(market, GRACE_SECONDS - BEAT_SECONDS)
    assert state(client, held.hit_id) == ("Unassignable", 0, 1, 0)
    keep_up(market, BEAT_SECONDS)
    assert state(client, held.hit_id) == ("Assignable", 1, 0, 0)


def test_time_that_ran_out_while_the_market_was_up_is_not_given_back(market, client, clock, held):
    keep_up(market, 30)
    clock.advance(60)
    beat(market, resuming=True)
    assert state(client, held.hit_id) == ("Assignable", 1, 0, 0)
