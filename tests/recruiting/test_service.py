"""Where Prolific differs from what one would assume: prices, rates, 401, 429 and slow publishing."""

from itertools import pairwise

import httpx
import pytest

from orchestrator.errors import InputError
from orchestrator.market.core import accounts
from orchestrator.market.recruiting.prolific import arrivals
from orchestrator.market.recruiting.prolific.books.exposure import spendable_cents
from orchestrator.market.recruiting.prolific.recruiter.loop import pause_studies
from orchestrator.market.recruiting.prolific.remote.client import ProlificError
from orchestrator.market.recruiting.prolific.studies import set_wish
from orchestrator.market.recruiting.schema import Wish
from tests.recruiting.support import lose_reply, post_hit


@pytest.mark.parametrize(("vat", "calculators_vat", "place_cents"), [(0.2, 0, 140), (0, 0.2, 133)])
def test_the_cap_holds_at_the_workspaces_own_price(lab, client, vat, calculators_vat, place_cents):
    lab.fake.vat, lab.fake.calculators_vat = vat, calculators_vat
    accounts.withdraw_funds(lab.market, "lab", 100_00 - 3 * place_cents, spendable_cents)
    lab.publish(pilot=3)
    assert (lab.study.place_cents, lab.fake.studies) == (place_cents, {})
    post_hit(client, 3)
    lab.turn()
    lab.take_part("a", "b", "c")
    lab.turn()
    assert lab.fake.paid_cents == accounts.charged_cents(lab.market, "lab") == 3 * place_cents


@pytest.mark.parametrize("places", [1, 3])
def test_a_draft_that_costs_more_than_was_confirmed_is_not_published(lab, client, places):
    lab.publish().fake.vat = 0.5
    post_hit(client, places)
    assert lab.turn() == lab.turn() == ("UNPUBLISHED", 1)
    assert "At £1.49, a place costs more than the £1.40" in lab.alerts


def test_a_live_study_gets_no_more_places_once_its_price_has_risen(lab, client):
    lab.publish()
    post_hit(client)
    lab.turn()
    lab.fake.vat = 0.5
    post_hit(client)
    assert lab.turn() == ("ACTIVE", 1)


@pytest.mark.parametrize("cost", [None, {"rewards": {"amount": 0}, "fees": {"amount": 0}}])
def test_a_study_with_no_known_price_is_refused_and_leaves_no_draft(lab, cost):
    lab.once("read_cost", lambda _: httpx.Response(200, json={"rewards": cost}))
    with pytest.raises(ProlificError):
        lab.publish()
    assert lab.fake.studies == {}


def test_the_minimum_rate_is_that_of_the_studys_screeners(lab):
    filters = [{"filter_id": name, "selected_values": ["1"]} for name in ("handedness", "mandarin")]
    with pytest.raises(InputError, match=r"minimum is £15\.00"):
        lab.quote(filters=filters)


def test_a_live_study_waits_twice_as_long_after_each_429(lab, client):
    lab.publish()
    post_hit(client)
    lab.turn()
    times, working = [], lab.fake.tap
    lab.fake.tap = lambda *_: times.append(lab.market.clock()) or httpx.Response(429)
    for _ in range(95):
        lab.turn(10)
    assert [round(b - a) for a, b in pairwise(times)] == [10, 20, 40, 80, 160, 300, 300]
    lab.fake.tap = working
    post_hit(client)
    assert lab.turn(300) == ("ACTIVE", 2)
    post_hit(client)
    assert lab.turn(10) == ("ACTIVE", 3)


class TestShutdown:
    @pytest.fixture(autouse=True)
    def waits_on_the_markets_clock(self, lab, client, monkeypatch):
        monkeypatch.setattr(
            "orchestrator.market.recruiting.prolific.recruiter.loop.sleep", lab.market.clock.advance
        )
        lab.publish()
        post_hit(client)

    def test_a_study_that_is_still_publishing_is_paused_once_it_can_be(self, lab):
        lab.fake.publishing_seconds = 5
        assert lab.turn() == ("PUBLISHING", 1)
        pause_studies(lab.market, lab.prolific)
        lab.market.clock.advance(60)
        assert not lab.fake.start("a")
        assert lab.turn() == ("ACTIVE", 1)

    def test_a_429_does_not_leave_the_study_live(self, lab):
        lab.turn()
        pause_studies(lab.market, lab.once("move_study", lambda _: httpx.Response(429)).prolific)
        assert lab.fake.study["status"] == "PAUSED"

    def test_a_stopped_study_whose_publishing_was_never_confirmed_is_ended(self, lab):
        lab.once("move_study", lose_reply).turn()
        set_wish(lab.market, "lab", Wish.STOPPED)
        pause_studies(lab.market, lab.prolific)
        assert lab.fake.study["status"] == "COMPLETED"

    def test_the_wait_ends_and_the_log_says_what_to_do(self, lab, caplog):
        lab.fake.publishing_seconds = 3600
        lab.turn()
        pause_studies(lab.market, lab.prolific)
        assert "pause lab's study on Prolific's site. It is still publishing" in caplog.text


def test_a_401_for_one_submission_holds_up_no_other_and_does_not_blame_the_token(lab, client):
    lab.publish()
    post_hit(client, 2)
    lab.turn()
    came = lab.take_part("a", "b")
    lab.once("approve", lambda _: httpx.Response(401)).turn()
    assert sorted(each.status for each in came) == ["APPROVED", "AWAITING REVIEW"]
    assert "does not let this account" in lab.status.owed[0].reason


def test_a_link_with_another_accounts_submission_is_a_strangers(lab):
    lab.publish().fake.foreign.add("abc123")
    with pytest.raises(arrivals.Stranger):
        arrivals.verify(lab.market, lab.prolific, lab.study, "ann", "abc123")


def test_a_workspace_that_is_closed_to_the_account_does_not_hide_the_others(lab):
    lab.fake.workspaces["w2"] = "Another lab"
    lab.fake.foreign.add("w2")
    assert lab.quote().workspace.name == "Bird lab"
