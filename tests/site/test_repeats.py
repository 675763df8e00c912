"""The operator's forms when they are reloaded, double-clicked, or sent from an old tab."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator.errors import InputError
from orchestrator.market.core import accounts, payouts
from orchestrator.market.core.base.schema import Worker
from orchestrator.market.site.invitations import invite
from tests.market.support import answer, balance, in_process, post
from tests.site.support import press, soup, text


@pytest.fixture
def boss(site):
    return site.operator()


def copyable(reply):
    return [field["value"] for field in soup(reply).select("[data-copy]")]


def double_click(client, page, button, **fields):
    """Send the form twice at once. Returns the reply that took effect, and the one that was refused."""
    with ThreadPoolExecutor() as pool:
        replies = pool.map(lambda _: press(client, page, button, **fields), range(2))
    done, refused = sorted(replies, key=lambda reply: reply.status_code)
    assert (done.status_code, refused.status_code) == (200, 409)
    assert soup(refused).main.a["href"] == page.url.path
    return done, refused


def test_invitations_sent_twice_make_one_set_of_links(site, boss):
    page = boss.get("/operator/invitations")
    done, refused = double_click(boss, page, "Make links", names="Ann")
    [link] = copyable(done)
    assert "still work" in text(refused) and not copyable(refused)
    assert site.visitor().get(link).status_code == 200
    assert len(soup(boss.get("/operator/invitations")).select("tbody tr")) == 1
    assert copyable(press(boss, page, "Make links", names="Bob"))  # an old tab can still invite others


def test_a_new_link_replaces_an_unused_one_and_signs_nobody_out(site, market):
    signed_in = site.worker("Ann")
    lost, found = invite(market, "Ann"), invite(market, "Ann")
    assert [site.visitor().get(link).status_code for link in (lost, found)] == [409, 200]
    assert signed_in.get("/work").status_code == 200


def test_a_bad_name_in_a_list_adds_nobody(boss, market):
    assert press(boss, boss.get("/operator/invitations"), "Make links", names="Ann\n" + "x" * 201).is_error
    assert payouts.all_earnings(market) == []


def test_a_name_in_another_letter_case_is_the_same_worker(boss, market):
    for name in ("Ann", "Zoë"):
        invite(market, name)
    made = press(boss, boss.get("/operator/invitations"), "Make links", names="ann\nZOE\u0308\nBob\nBOB")
    assert "Ann (invited before) Zoë (invited before) Bob Invite" in text(made)
    assert [each.name for each in payouts.all_earnings(market)] == ["Ann", "Bob", "Zoë"]


def test_stored_workers_who_differ_only_in_case_stay_apart(market):
    with market.write() as tx:
        tx.session.add_all(
            Worker(id=f"A{n}", name=name, created_at=0) for n, name in enumerate(["Ann", "ann"])
        )
    assert [accounts.add_worker(market, name) for name in ("Ann", "ann")] == ["A0", "A1"]
    with pytest.raises(InputError, match="Type one of them exactly"):
        accounts.add_worker(market, "ANN")


def test_a_requester_added_twice_is_told_how_to_get_keys(boss, market):
    page = boss.get("/operator/requesters")
    _, refused = double_click(boss, page, "Add requester", name="Bird lab", balance="10")
    assert "crowdtally market new-keys 'Bird lab'" in text(refused)
    assert press(boss, page, "Add requester", name="bird LAB").status_code == 409

    done, _ = double_click(boss, boss.get("/operator/requesters"), "New keys")
    assert balance(in_process(market, accounts.Keys("", *copyable(done)[1:]))) == "10.00"


@pytest.mark.parametrize(("amount", "left"), [("5", "105.00"), ("-5", "95.00")])
def test_funds_sent_twice_change_the_balance_once(boss, requester, amount, left):
    double_click(boss, boss.get("/operator/requesters"), "Add", amount=amount)
    assert balance(requester) == left


def test_spending_does_not_make_the_funds_form_stale(boss, market, requester):
    page = boss.get("/operator/requesters")
    requester.approve_assignment(
        AssignmentId=answer(market, accounts.add_worker(market, "Ann"), post(requester))
    )
    assert press(boss, page, "Add", amount="1").status_code == 200


def test_a_payout_from_an_old_tab_is_not_taken_for_one_in_the_books(boss, market, requester):
    ann = accounts.add_worker(market, "Ann")
    requester.approve_assignment(AssignmentId=answer(market, ann, post(requester, Reward="1.00")))
    page = boss.get("/operator/payouts")
    _, refused = double_click(boss, page, "Record", amount="0.60")
    assert "$0.60 to this worker has been recorded" in text(refused)
    assert "$0.40 was not recorded: Ann has been paid $0.60" in text(
        press(boss, page, "Record", amount="0.40")
    )
    assert payouts.earnings(market, ann).owed_cents == 40
