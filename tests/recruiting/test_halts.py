"""A study that is paused, stopped or resumed: by the operator, on Prolific's site, or by itself."""

import httpx
import pytest

from orchestrator.market.core import accounts
from orchestrator.market.core.base.errors import Stale
from orchestrator.market.recruiting.prolific.books.exposure import spendable_cents
from orchestrator.market.recruiting.prolific.studies import set_wish
from orchestrator.market.recruiting.schema import Wish
from tests.recruiting.support import PLACE_CENTS, expire, lose_reply, post_hit


def halt_on_site(lab, action):
    return lab.fake.move_study({"action": action}, lab.fake.study["id"])["status"]


def test_a_study_that_paused_itself_is_started_again(lab, client):
    lab.publish(pilot=3)
    post_hit(client, 3)
    lab.turn()
    oldest, *_ = lab.take_part("a", "b", "c", approve=False)
    assert lab.turn() == ("AWAITING REVIEW", 3)
    lab.fake.drop(oldest, "REJECTED")
    assert lab.fake.study["status"] == "PAUSED"
    post_hit(client)
    assert lab.turn() == ("ACTIVE", 3)


@pytest.mark.parametrize("action", ["PAUSE", "STOP"])
def test_a_halt_on_prolifics_site_stands_until_the_operator_resumes(lab, client, action):
    lab.publish()
    post_hit(client, 2)
    lab.turn()
    halted = halt_on_site(lab, action)
    post_hit(client, 2)
    assert lab.turn() == lab.turn() == (halted, 2)
    assert "on Prolific's site" in lab.alerts
    set_wish(lab.market, "lab", Wish.RUNNING)
    assert lab.turn() == ("ACTIVE", 4)
    assert not lab.alerts


def test_resume_from_an_old_page_does_not_override_a_halt_that_it_never_showed(lab, client):
    lab.publish()
    post_hit(client, 2)
    lab.turn()
    seen = lab.status.versions
    halt_on_site(lab, "PAUSE")
    lab.turn()
    with pytest.raises(Stale):
        set_wish(lab.market, "lab", Wish.RUNNING, seen[Wish.RUNNING])
    assert lab.turn() == ("PAUSED", 2)
    set_wish(lab.market, "lab", Wish.STOPPED, seen[Wish.STOPPED])
    assert lab.status.state == "stopped"


def test_a_stopped_study_reopens_by_one_more_place_if_the_balance_covers_it(lab, client):
    accounts.withdraw_funds(lab.market, "lab", 100_00 - 2 * PLACE_CENTS, spendable_cents)
    lab.publish(pilot=2)
    post_hit(client, 2)
    lab.turn()
    halt_on_site(lab, "STOP")
    set_wish(lab.market, "lab", Wish.RUNNING)
    assert lab.turn() == ("COMPLETED", 2)
    assert "Add funds" in lab.alerts
    accounts.add_funds(lab.market, "lab", PLACE_CENTS)
    lab.once("change_study", lambda _: httpx.Response(503)).turn()
    assert lab.turn() == ("ACTIVE", 3)
    assert [bool(lab.fake.start(name)) for name in "abc"] == [True, True, False]


def test_a_study_that_a_raise_does_not_reopen_is_raised_once(lab, client):
    def stays_ended(operation, send):
        reply = send()
        lab.fake.study["status"] = "COMPLETED"
        return httpx.Response(200, json=lab.fake.study) if operation == "change_study" else reply

    lab.publish()
    post_hit(client, 2)
    lab.turn()
    halt_on_site(lab, "STOP")
    lab.fake.tap = stays_ended
    set_wish(lab.market, "lab", Wish.RUNNING)
    assert lab.turn() == lab.turn() == lab.turn() == ("COMPLETED", 3)
    assert lab.status.halted


@pytest.mark.parametrize(("published", "status"), [(False, "UNPUBLISHED"), (True, "PAUSED")])
def test_a_reward_that_was_changed_on_prolifics_site_halts_recruiting(lab, client, published, status):
    lab.publish().turn()
    post_hit(client, 2)
    if published:
        lab.turn()
    lab.fake.study["reward"] = 150
    assert lab.turn()[0] == status
    assert "changed from £1.00 to £1.50" in lab.alerts


def test_the_status_tells_a_full_study_from_one_that_was_stopped(lab, client):
    def shown():
        lab.turn()
        return lab.status.on_prolific, lab.status.doing

    lab.publish()
    post_hit(client)
    lab.turn()
    working = lab.arrive("a")
    assert shown() == ("paused", "Everyone who is needed for now is at work. More follow when there is work.")
    lab.fake.drop(working, "RETURNED")
    lab.turn()
    lab.take_part("b")
    lab.turn()
    assert shown() == ("full", "Waiting for open assignments.")
    set_wish(lab.market, "lab", Wish.STOPPED)
    assert shown() == ("completed", "Stopped.")


@pytest.mark.parametrize(("action", "places"), [("PAUSE", 1), ("PAUSE", 3), ("STOP", 3)])
def test_a_halt_on_prolifics_site_outlasts_a_later_dropout(lab, client, action, places):
    lab.publish()
    post_hit(client, places)
    lab.turn()
    working = lab.arrive("a")
    halt_on_site(lab, action)
    lab.turn()
    lab.fake.drop(working, "TIMED-OUT")
    assert lab.turn()[0] != "ACTIVE"
    assert "on Prolific's site" in lab.alerts


def test_a_dropout_explains_no_halt_of_a_study_that_was_not_full(lab, client):
    lab.publish()
    post_hit(client, 3)
    lab.turn()
    lab.fake.drop(lab.arrive("a"), "RETURNED")
    halt_on_site(lab, "PAUSE")
    assert lab.turn() == ("PAUSED", 3)


def test_a_halt_on_prolifics_site_just_after_our_own_restart_stands(lab, client):
    lab.publish()
    hit_id = post_hit(client, 2)
    lab.turn()
    expire(client, hit_id)
    lab.turn()
    post_hit(client, 2)
    assert lab.turn() == ("ACTIVE", 2)
    halt_on_site(lab, "PAUSE")
    assert lab.turn() == ("PAUSED", 2)


@pytest.mark.parametrize("wish", [Wish.PAUSED, Wish.STOPPED])
def test_a_wish_that_comes_in_the_middle_of_a_turn_opens_no_place(lab, client, wish):
    def meanwhile(send):
        set_wish(lab.market, "lab", wish)
        return send()

    lab.publish().once("read_cost", meanwhile)
    post_hit(client, 3)
    assert lab.turn() == ("UNPUBLISHED", 1)


def test_a_stop_is_not_put_off_by_a_lost_reply_and_a_failed_read(lab, client):
    lab.publish().once("move_study", lose_reply)
    post_hit(client, 3)
    assert lab.turn() == ("ACTIVE", 3)
    set_wish(lab.market, "lab", Wish.STOPPED)
    lab.once("read_study", lose_reply)
    lab.turn()
    assert lab.turn() == ("COMPLETED", 3)


def test_a_study_whose_submissions_cannot_be_read_recruits_nobody_meanwhile(lab, client):
    lab.publish()
    post_hit(client, 3)
    lab.turn()
    lab.once("list_submissions", lambda _: httpx.Response(500))
    assert lab.turn() == ("PAUSED", 3)
    assert lab.turn() == ("ACTIVE", 3)


def test_one_resume_is_enough_when_the_pilot_ended_during_a_pause(lab, client):
    lab.publish(pause_after_pilot=True, pilot=1)
    post_hit(client, 3)
    lab.turn()
    set_wish(lab.market, "lab", Wish.PAUSED)
    lab.take_part("a")
    lab.turn()
    set_wish(lab.market, "lab", Wish.RUNNING)
    assert lab.turn() == ("ACTIVE", 3)


def test_after_a_stop_those_at_work_are_paid_and_nobody_more_is_recruited(lab, client):
    lab.publish()
    post_hit(client, 9)
    lab.turn()
    working = lab.arrive("a")
    set_wish(lab.market, "lab", Wish.STOPPED)
    assert lab.turn() == ("AWAITING REVIEW", 5)
    lab.hand_in(working)
    lab.fake.complete(working, lab.study.code)
    client.approve_assignment(AssignmentId=working.held.assignment_id)
    assert lab.turn() == ("COMPLETED", 5)
    assert lab.status.bound_cents == lab.fake.paid_cents == PLACE_CENTS
