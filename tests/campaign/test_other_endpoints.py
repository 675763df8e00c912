"""Endpoints that differ from our market where the API leaves room, or that misbehave for a while."""

import pytest
from sqlalchemy.exc import OperationalError

from orchestrator.campaign import control
from orchestrator.market.core import work
from tests.campaign.world import DAY, Call, alternating, crowd, refusal
from tests.faults.invariants import check_books


def without(*fields):
    """A tap that leaves these optional fields out of every reply."""

    def strip(value):
        if isinstance(value, dict):
            return {key: strip(inner) for key, inner in value.items() if not key.startswith(fields)}
        return [strip(inner) for inner in value] if isinstance(value, list) else value

    def tap(call):
        status, body = call.send()
        return status, strip(body)

    return tap


@pytest.fixture
def world(make_world):
    return make_world(1, loopback=False, policy={"max_answers": 4}).start()


def test_a_listing_that_never_shows_the_hit_does_not_outrank_a_live_token(world):
    world.tap = without("RequesterAnnotation")
    world.once("CreateHIT", Call.lose_reply)
    world.tick()
    world.clock.advance(3600)
    world.finish(lambda: world.work(crowd(3)))
    check_books(world)


def test_optional_fields_may_be_absent(world):
    world.tap = without("NumberOfAssignments", "Expiration", "AcceptTime", "SubmitTime")
    assert [world.tick() for _ in range(5)] == ["running"] * 5
    assert world.finish(lambda: world.work(crowd(4), alternating)) == "converged"
    assert world.status().answers == 4
    check_books(world)


def test_a_hold_stays_while_the_hit_has_work_that_is_not_listed(world):
    world.tick()
    world.work(["w0"])
    world.tap = without("Assignments")
    control.stop(world.settings)
    for _ in range(4):
        world.clock.advance(3600)
        assert world.tick() == "stopping"
    world.tap = without()
    assert world.finish(lambda: 0) == "stopped"
    check_books(world)


def test_stop_expires_a_hit_whose_places_are_all_taken(world):
    world.tick()
    taken = [world.accept(name) for name in crowd(3)]
    control.stop(world.settings)
    world.tick()
    work.give_back(world.market, world.worker("w0"), taken[0].assignment_id)
    assert world.accept("newcomer") is None


def test_a_token_used_up_by_a_failed_extension_is_replaced(world):
    world.tick()
    world.work(crowd(3), alternating)
    used = []

    def tap(call):
        token = call.params.get("UniqueRequestToken")
        if token and not used:
            used.append(token)
            return 500, {"__type": "ServiceFault"}
        return refusal("DuplicateCall", "Already processed.") if token in used else call.send()

    world.tap = tap
    for _ in range(30):
        world.tick()
    assert world.hits()[0].max_assignments == 4


def test_a_marketplace_whose_clock_is_ahead_still_gets_its_extra_answers(world):
    world.tick()
    world.work(crowd(3), alternating)
    world.context.store.clock = lambda: world.clock() - 5 * DAY
    world.clock.advance(5 * DAY)
    for _ in range(5):
        world.tick()
        world.work(crowd(4), alternating)
    assert world.labels("answers") == {"i0": "4"}


def test_repeats_use_up_the_items_limit_where_qualifications_do_nothing(make_world):
    world = make_world(2, loopback=False, task={"items_per_hit": 2}, policy={"max_answers": 5}).start()
    world.tap = lambda call: (200, {}) if call.operation.startswith("Associate") else call.send()
    assert world.finish(lambda: world.work(crowd(3), alternating)) == "converged"
    assert (world.charged_cents(), set(world.labels("state").values())) == (5 * 6, {"at_limit"})


@pytest.mark.slow
def test_a_spell_of_refusals_does_not_shrink_the_hits(make_world):
    world = make_world(8, loopback=False, task={"items_per_hit": 4}, marketplace={"max_open_hits": 1}).start()
    world.tick()
    world.work(crowd(3))
    world.tap = lambda call: (
        refusal("AccountSuspended", "No.") if call.operation == "CreateHIT" else call.send()
    )
    assert [world.tick() for _ in range(4)] == ["running"] * 4
    assert "refuses new HITs" in world.status().notice
    world.tap = without()
    assert world.finish(lambda: world.work(crowd(3))) == "converged"
    assert world.charged_cents() == 6 * 6


def test_a_qualification_too_new_to_be_known_is_waited_for(world):
    def unknown(call):
        (requirement,) = call.params["QualificationRequirements"]
        return refusal(
            "QualificationTypeDoesNotExist", f"{requirement['QualificationTypeId']} does not exist."
        )

    world.once("CreateHIT", unknown)
    assert world.finish(lambda: world.work(crowd(3))) == "converged"


def test_a_database_outage_in_the_progress_display_does_not_end_the_run(make_world):
    world = make_world(1, loopback=False, marketplace={"poll_seconds": 0.01}).start()

    def after_tick():
        world.work(crowd(3))
        raise OperationalError("SELECT", None, Exception("the server has gone away"))

    assert world.daemon.run(after_tick) == "converged"
