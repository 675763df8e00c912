"""A participant who returns a submission after handing in has withdrawn the work."""

import pytest

from orchestrator.market.core import accounts
from orchestrator.market.recruiting.prolific.recruiter.loop import SWEEP_SECONDS
from orchestrator.market.recruiting.schema import Submission
from tests.market.support import refused, state
from tests.recruiting.support import PLACE_CENTS, post_hit
from tests.site.support import answers


@pytest.fixture
def store(database_url):
    return database_url


@pytest.fixture
def hit_id(lab, client):
    lab.publish()
    hit_id = post_hit(client, 2, AutoApprovalDelayInSeconds=3600)
    lab.turn()
    return hit_id


def test_work_that_was_not_fetched_is_never_seen_and_goes_to_someone_else(lab, client, hit_id):
    leaver, _ = lab.take_part("a", "b", approve=False)
    lab.fake.drop(leaver, "RETURNED")
    lab.turn()
    with refused("InvalidAssignmentState"):
        client.get_assignment(AssignmentId=leaver.held.assignment_id)
    first = client.list_assignments_for_hit(HITId=hit_id)
    assert [each["WorkerId"] for each in first["Assignments"]] == [lab.worker_id("b")]
    assert state(client, hit_id) == ("Assignable", 1, 0, 0)

    lab.take_part("c")
    second = client.list_assignments_for_hit(HITId=hit_id, NextToken=first["NextToken"])
    assert [each["WorkerId"] for each in second["Assignments"]] == [lab.worker_id("c")]
    lab.turn(3600)
    assert lab.fake.paid_cents == accounts.charged_cents(lab.market, "lab") == 2 * PLACE_CENTS
    assert (lab.status.owed, lab.alerts, lab.status.finished) == ([], "", 2)


@pytest.mark.parametrize("fetch", ["get", "list"])
def test_work_that_was_fetched_is_erased_and_named_to_the_operator(lab, client, hit_id, fetch):
    (leaver,) = lab.take_part("a")
    assignment_id = leaver.held.assignment_id
    client.get_assignment(AssignmentId=assignment_id) if fetch == "get" else answers(client, hit_id)
    lab.fake.drop(leaver, "RETURNED")
    lab.turn()
    assert f"drop assignment {assignment_id}" in lab.alerts
    assert (answers(client, hit_id), lab.status.owed, lab.fake.paid_cents) == ([{}], [], 0)


def test_work_that_the_timer_approved_unseen_is_withheld_too(lab, client, hit_id):
    (leaver,) = lab.take_part("a", approve=False)
    lab.fake.drop(leaver, "RETURNED")
    lab.turn(3600)
    assert (answers(client, hit_id), lab.status.owed, lab.alerts) == ([{}], [], "")


def test_a_slot_that_earned_a_bonus_passes_to_nobody_else(lab, client, hit_id):
    (leaver,) = lab.take_part("a", approve=False)
    lab.bonus(leaver, "0.25")
    lab.fake.drop(leaver, "RETURNED")
    lab.turn()
    assert lab.arrive("b").held.assignment_id != leaver.held.assignment_id


def test_a_return_that_is_in_the_store_already_is_honoured(lab, client, hit_id):
    (leaver,) = lab.take_part("a")
    answers(client, hit_id)
    lab.fake.drop(leaver, "RETURNED")
    with lab.market.write() as tx:
        tx.session.get_one(Submission, leaver.id).status = "RETURNED"
    lab.turn(SWEEP_SECONDS)
    assert "drop assignment" in lab.alerts and answers(client, hit_id) == [{}]
