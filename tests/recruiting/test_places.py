"""A study's places follow the work, the money and the pilot."""

import tomllib

import httpx
import pytest

from orchestrator.errors import InputError
from orchestrator.market.core import accounts, work
from orchestrator.market.core.base.schema import Hit
from orchestrator.market.core.base.settings import fees_block
from orchestrator.market.core.rules import hits
from orchestrator.market.moderation import cases
from orchestrator.market.moderation.schema import Case, State
from orchestrator.market.recruiting.prolific import overview
from orchestrator.market.recruiting.prolific.books.exposure import spendable_cents
from orchestrator.market.recruiting.prolific.recruiter.loop import SWEEP_SECONDS
from orchestrator.market.recruiting.prolific.remote.client import ProlificError
from orchestrator.market.recruiting.prolific.studies import set_wish
from orchestrator.market.recruiting.schema import Wish
from orchestrator.money import FeeSchedule, parse_cents
from tests.market.support import DAY, lacking, qualification, refused, state
from tests.recruiting.support import PLACE_CENTS, expire, lose_reply, market_settings, post_hit


def test_nothing_is_published_until_there_is_work(lab, client):
    assert lab.publish().turn() == ("UNPUBLISHED", 1)
    blocklist = lab.fake.study["filters"][-1]
    assert blocklist == {"filter_id": "participant_group_blocklist", "selected_values": list(lab.fake.groups)}
    post_hit(client, 3)
    assert lab.turn() == ("ACTIVE", 3)


def test_places_rise_in_steps_and_never_pass_the_open_assignments(lab, client):
    lab.publish(pilot=2, step=3)
    post_hit(client, 7)
    assert lab.turn() == ("ACTIVE", 2)
    lab.take_part("a", "b")
    assert lab.turn() == ("ACTIVE", 5)
    lab.take_part("c", "d", "e")
    assert lab.turn() == ("ACTIVE", 7)
    lab.take_part("f", "g")
    lab.turn()
    assert lab.turn() == ("COMPLETED", 7)
    assert lab.fake.paid_cents == accounts.charged_cents(lab.market, "lab") == 7 * PLACE_CENTS
    assert not lab.alerts


def test_it_pauses_with_nothing_open_and_admits_only_as_many_as_there_is_work_for(lab, client):
    lab.publish()
    hit_id = post_hit(client, 4)
    lab.turn()
    expire(client, hit_id)
    assert lab.turn() == ("PAUSED", 4)
    post_hit(client, 1)
    assert lab.turn() == ("ACTIVE", 4)
    assert lab.arrive("a").held
    assert lab.fake.start("b") is None
    assert lab.turn() == ("PAUSED", 4)


def test_a_hit_about_to_expire_recruits_nobody(lab, client):
    lab.publish()
    post_hit(client, 2, LifetimeInSeconds=600)
    assert lab.turn() == ("UNPUBLISHED", 1)


def test_a_hit_that_screening_holds_or_removes_recruits_nobody(lab, client):
    def screen(action):
        with lab.market.write() as tx:
            hit = tx.session.get_one(Hit, hit_id)
            cases.report(tx, hit, reporter, {})
            action(tx, hit, tx.find(Case, id=cases.case_id(hit.type)))

    def hold(tx, hit, case):
        case.state = State.HELD
        hits.pause(tx, hit)

    lab.publish()
    hit_id, reporter = post_hit(client, 3), accounts.add_worker(lab.market, "Ann")
    screen(hold)
    assert lab.turn() == ("UNPUBLISHED", 1)
    assert "screening holds" in lab.alerts
    screen(lambda tx, _, case: cases.release(tx, case))
    assert lab.turn() == ("ACTIVE", 3)
    screen(hold)
    assert lab.arrive("a").held is None
    assert lab.turn() == ("PAUSED", 3)
    screen(lambda tx, _, case: cases.remove(tx, case))
    assert lab.turn() == ("PAUSED", 3)


def test_hits_that_no_newcomer_can_take_recruit_nobody_and_the_operator_is_told(lab, client):
    lab.publish()
    veterans = {
        "QualificationTypeId": "00000000000000000040",
        "Comparator": "GreaterThan",
        "IntegerValues": [50],
    }
    post_hit(client, 2, QualificationRequirements=[veterans])
    assert lab.turn() == ("UNPUBLISHED", 1)
    assert "qualifications that newcomers lack" in lab.alerts


@pytest.mark.parametrize("ending", ["RETURNED", "TIMED-OUT"])
def test_work_that_is_left_goes_back_on_offer(lab, client, ending):
    lab.publish()
    hit_id = post_hit(client)
    lab.turn()
    left = lab.arrive("a")
    assert lab.turn() == ("PAUSED", 1)
    lab.fake.drop(left, ending)
    assert lab.turn() == ("ACTIVE", 1)
    assert state(client, hit_id) == ("Assignable", 1, 0, 0)
    (done,) = lab.take_part("b")
    assert done.held.assignment_id == left.held.assignment_id
    lab.turn()
    assert (left.status, done.status, lab.status.owed) == (ending, "APPROVED", [])


def test_a_replacement_who_comes_before_the_next_turn_gets_the_returned_work(lab, client):
    lab.publish()
    post_hit(client)
    lab.turn()
    lab.fake.drop(lab.arrive("a"), "RETURNED")
    assert lab.arrive("b").held
    assert not lab.alerts


def test_a_reservation_that_vanishes_frees_its_place(lab, client):
    lab.publish()
    post_hit(client)
    lab.turn()
    reserved = lab.fake.start("a")
    assert lab.turn() == ("PAUSED", 1)
    del lab.fake.submissions[reserved.id]
    assert lab.turn() == ("ACTIVE", 1)


def test_a_server_that_started_before_it_had_an_address_makes_no_study(lab, client):
    lab.publish()
    lab.market.settings = market_settings(public_url=None)
    post_hit(client, 3)
    assert lab.turn() is lab.turn() is None
    assert "public_url" in lab.alerts
    lab.market.settings = market_settings()
    assert lab.turn() == ("ACTIVE", 3)


@pytest.mark.parametrize(("reward", "fee", "assignments"), [("1.00", 1 / 3, 3), ("0.77", 0.428, 12)])
def test_the_balance_falls_by_the_printed_fees_alone_while_places_open(lab, client, reward, fee, assignments):
    """This is what a campaign checks on its first HIT."""
    lab.fake.fee = fee
    printed = tomllib.loads(fees_block(lab.quote(reward=reward).fees))["marketplace"]["fees"]
    lab.publish(reward=reward)
    post_hit(client, assignments, Reward=reward)
    assert lab.turn()[0] == "ACTIVE"
    fall = 100_00 - parse_cents(client.get_account_balance()["AvailableBalance"])
    declared = FeeSchedule(**printed).assignment_cents(parse_cents(reward), assignments)
    assert fall == declared * assignments == lab.fake.with_fees(parse_cents(reward)) * assignments


def test_someone_whose_submission_is_still_being_set_up_is_asked_to_reload(lab, client):
    lab.publish()
    post_hit(client)
    lab.turn()
    submission = lab.fake.start("a")
    submission.status = "PROCESSING"
    with pytest.raises(ProlificError):
        lab.enter(submission)
    submission.status = "ACTIVE"
    assert lab.enter(submission)


def test_someone_who_finds_no_work_is_reported(lab, client):
    lab.publish()
    hit_id = post_hit(client)
    lab.turn()
    expire(client, hit_id)
    assert lab.arrive("late").held is None
    assert "late came and found no HIT" in lab.alerts


def test_an_underpaid_pilot_pauses_recruiting(lab, client):
    lab.publish(pilot=3)
    post_hit(client, 9, AssignmentDurationInSeconds=3600)
    lab.turn()
    lab.take_part("quick", minutes=2)
    lab.take_part("slow", "slower", minutes=12)
    lab.turn()
    assert lab.turn() == ("COMPLETED", 3)
    assert "median pay is £5.00 an hour" in lab.alerts and "due £0.20 more" in lab.alerts
    set_wish(lab.market, "lab", Wish.RUNNING)
    assert lab.turn() == ("ACTIVE", 6)


def test_low_pay_is_reported_even_when_the_study_waits_anyway(lab, client):
    lab.publish(pause_after_pilot=True, pilot=1)
    post_hit(client, 2, AssignmentDurationInSeconds=3600)
    lab.turn()
    lab.take_part("slow", minutes=12)
    lab.turn()
    assert lab.status.state == "paused" and "due £0.20 more" in lab.alerts


def test_the_pilot_times_different_people_and_can_wait_for_the_operator(lab, client):
    lab.publish(pause_after_pilot=True, pilot=2)
    post_hit(client, 5), post_hit(client, 5)
    lab.turn()
    lab.take_part("a")
    lab.turn()
    assert lab.fake.start("a") is None
    lab.take_part("b")
    assert lab.turn()[1] == 2 and lab.status.state == "paused"
    set_wish(lab.market, "lab", Wish.RUNNING)
    assert lab.turn() == ("ACTIVE", 7)
    assert lab.arrive("a").held


def test_holders_of_the_exclusion_are_blocked_but_not_those_who_have_only_seen_an_item(lab, client):
    lab.publish(pilot=2)
    done, seen = (
        qualification(client, "crowdtally ab12 done"),
        qualification(client, "crowdtally ab12 seen 1"),
    )
    post_hit(client, 2)
    lab.turn()
    lab.take_part("spammer", "honest")
    for name, type_id in (("spammer", done), ("honest", seen)):
        client.associate_qualification_with_worker(QualificationTypeId=type_id, WorkerId=lab.worker_id(name))
    lab.once("add_members", lose_reply)
    lab.turn()
    assert lab.fake.group("blocked") == {"spammer"}
    client.disassociate_qualification_from_worker(QualificationTypeId=done, WorkerId=lab.worker_id("spammer"))
    lab.turn()
    assert lab.fake.group("blocked") == set()


def test_someone_with_nothing_left_to_do_rests_until_there_is(lab, client):
    lab.publish(pilot=1)
    seen = qualification(client)
    post_hit(client, 2)
    lab.turn()
    (first,) = lab.take_part("a")
    client.associate_qualification_with_worker(QualificationTypeId=seen, WorkerId=lab.worker_id("a"))
    post_hit(client, 1, QualificationRequirements=[lacking(seen)])
    assert lab.turn() == ("ACTIVE", 3)
    assert lab.fake.start("a") is None
    fresh = post_hit(client, 5)
    lab.turn()
    assert lab.arrive("a").held.hit_id == fresh != first.held.hit_id


def test_open_places_bind_the_balance_even_after_their_hits_are_gone(lab, client):
    accounts.withdraw_funds(lab.market, "lab", 100_00 - 5 * PLACE_CENTS - 70, spendable_cents)
    lab.publish()
    hit_id = post_hit(client, 5)
    lab.turn()
    (done,) = lab.take_part("a")
    expire(client, hit_id)
    with refused("InsufficientFunds"):
        lab.bonus(done, "0.51")
    with pytest.raises(InputError, match=r"only £0\.70"):
        accounts.withdraw_funds(lab.market, "lab", 71, spendable_cents)
    lab.bonus(done, "0.50")
    lab.turn()
    assert lab.fake.locked_cents == lab.status.bound_cents == lab.status.cap_cents


def test_a_place_that_was_taken_without_work_is_not_replaced_past_the_balance(lab, client):
    accounts.withdraw_funds(lab.market, "lab", 100_00 - 2 * PLACE_CENTS, spendable_cents)
    lab.publish(pilot=2)
    post_hit(client, 2)
    lab.turn()
    lab.fake.complete(cheat := lab.fake.start("cheat"), lab.study.code)
    lab.take_part("a")
    assert lab.turn()[1] == 2
    assert cheat.status == "AWAITING REVIEW"
    assert "no work handed in" in lab.alerts and "Add funds" in lab.alerts


def test_places_that_are_completed_without_work_do_not_drain_the_balance(lab, client):
    """As when people cannot reach the market, and finish with no code."""

    def come_for_nothing(names):
        for name in names:
            lab.turn()
            if submission := lab.fake.start(name):
                lab.fake.complete(submission, "NOCODE")

    lab.publish(step=1)
    post_hit(client, 5)
    come_for_nothing("aaabcde")
    assert [each.participant for each in lab.fake.submissions.values()] == ["a", "b", "c"]
    assert lab.fake.locked_cents == lab.status.unworked_cents == 3 * PLACE_CENTS
    assert lab.status.halted and "public_url" in lab.status.doing
    set_wish(lab.market, "lab", Wish.RUNNING)
    come_for_nothing("fghij")
    assert lab.fake.locked_cents == 6 * PLACE_CENTS

    paid, *others = lab.fake.submissions.values()
    paid.status = "APPROVED"
    for submission in others:
        lab.fake.drop(submission, "REJECTED")
    assert lab.turn(SWEEP_SECONDS)[0] == "ACTIVE"
    assert "no approved work come to £1.40" in overview.of_status(lab.status)
    come_for_nothing("bcfklmno")
    assert [each.participant for each in lab.fake.submissions.values()][6:] == ["k", "l", "m"]


def test_places_are_not_raised_at_a_price_that_was_never_confirmed(lab, client):
    lab.publish()
    lab.fake.fee = 0.428
    post_hit(client, 3)
    assert lab.turn() == lab.turn() == ("UNPUBLISHED", 1)
    assert "costs more than the £1.40" in lab.alerts


def test_an_empty_workspace_is_reported_and_recruiting_goes_on_after_a_top_up(lab, client):
    lab.publish().fake.funds_cents = 0
    post_hit(client, 3)
    lab.turn(), lab.turn()
    assert "sufficient funds" in lab.alerts
    lab.fake.funds_cents = 10_000
    assert lab.turn() == ("ACTIVE", 3)
    assert not lab.alerts


@pytest.mark.parametrize("operation", ["create_group", "create_study", "change_study", "move_study"])
def test_a_lost_reply_makes_nothing_twice(lab, client, operation):
    lab.publish().once(operation, lose_reply)
    post_hit(client, 3)
    lab.turn()
    assert lab.turn() == ("ACTIVE", 3)
    assert (len(lab.fake.studies), len(lab.fake.groups)) == (1, 2)


def test_it_waits_as_long_as_prolific_asks(lab):
    lab.publish().turn()
    lab.once("read_study", lambda _: httpx.Response(429, headers={"Retry-After": "200"}))
    lab.turn()
    calls = lab.fake.calls.total()
    lab.turn(199)
    assert lab.fake.calls.total() == calls
    lab.turn(1)
    assert lab.fake.calls.total() > calls


def test_a_quiet_turn_reads_one_page_however_long_the_study_is(lab, client):
    lab.publish(pilot=8, step=8)
    post_hit(client, 8)
    lab.turn()
    lab.take_part(*"abcdefgh")
    lab.turn(), lab.turn()
    lab.fake.calls.clear()
    lab.turn()
    assert lab.fake.calls == {"read_study": 1, "list_submissions": 1}


def test_the_accounts_hits_are_for_the_study_alone_and_at_its_reward(lab, client):
    earlier = post_hit(client, Reward="0.05")
    with pytest.raises(InputError, match="HITs open"):
        lab.publish()
    expire(client, earlier)
    lab.publish()
    with refused("InvalidParameterValue", "pay 1.00"):
        post_hit(client, Reward="0.99")
    with refused("InvalidParameterValue", "pay 1.00"):
        client.update_expiration_for_hit(HITId=earlier, ExpireAt=lab.market.clock() + DAY)
    hit_id, member = post_hit(client), accounts.add_worker(lab.market, "Ann")
    assert work.offers(lab.market, member) == []
    with pytest.raises(work.WorkError):
        work.accept(lab.market, member, hit_id)
