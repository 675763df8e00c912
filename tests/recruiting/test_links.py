"""Coming in by an entry link, over HTTP."""

import pytest
from playwright.sync_api import expect

from orchestrator.errors import InputError
from orchestrator.market.core import accounts
from orchestrator.market.recruiting import links, records
from orchestrator.market.site.invitations import invite
from tests.campaign.world import read_csv
from tests.market.support import in_process, post
from tests.recruiting.served import code_on, do_task
from tests.site.support import answers, press, serving, soup, task_page, text

AGREE = "I agree, start"


@pytest.fixture
def site(market):
    with serving(market) as site:
        yield site


def add_link(market, **settings):
    return links.add_link(market, "lab", links.LinkSettings(**{"name": "class", "entries": 5, **settings}))


def come_in(site, link, participant):
    visitor = site.visitor()
    return visitor, press(visitor, visitor.get(link.path, params={link.id_parameter: participant}), AGREE)


def test_each_person_consents_works_and_gets_a_code_of_their_own(site, market, client, tmp_path):
    for _ in range(3):
        post(client)
    link, codes = add_link(market, hits=2, id_parameter="participantId", consent="We keep <b>this</b>."), {}
    assert "We keep <b>this</b>." in text(site.visitor().get(link.path))
    for name in ("s1", "s2"):
        visitor, page = come_in(site, link, name)
        assert "1 of 2" in text(page)
        do_task(visitor, page)
        page = visitor.get(link.path, params={"participantid": name.upper()})
        assert "2 of 2" in text(page)
        codes[name] = code_on(do_task(visitor, page))
    come_in(site, link, "s3")

    claims = [
        ("S1", f" {codes['s1'].lower()}"),
        ("s2", codes["s1"]),
        ("s3", codes["s1"]),
        ("s4", codes["s1"]),
    ]
    assert [records.check_code(market, "class", *claim).valid for claim in claims] == [
        True,
        False,
        False,
        False,
    ]
    records.write_records(market, "lab", tmp_path / "who.csv")
    rows = [(row["participant"], row["code"], row["status"]) for row in read_csv(tmp_path / "who.csv")]
    assert rows == [
        *[("s1", codes["s1"], "Submitted")] * 2,
        *[("s2", codes["s2"], "Submitted")] * 2,
        ("s3", "", ""),
    ]


def test_an_id_in_a_url_opens_nobodys_work_or_code(site, market, client):
    post(client)
    link = add_link(market)
    owner, page = come_in(site, link, "s1")
    neighbour, _ = come_in(site, link, "s2")
    assignment = soup(page).select_one("[data-assignment]")["data-assignment"]
    assert neighbour.post(f"/work/assignments/{assignment}/submit", data={"label": "no"}).status_code == 409
    code = code_on(do_task(owner, page))
    for other in (site.visitor(), neighbour):
        tries = [
            other.get(link.path, params={"participant": "s1"}),
            other.post(link.path, data={"participant": "S1 "}),
        ]
        replies = [*tries, other.get(page.url)]
        assert [reply.status_code for reply in replies] == [409, 409, 401]
        assert not any(code in reply.text for reply in replies)


def test_an_id_that_is_an_invited_workers_name_is_another_person(site, market, client):
    hit_id = post(client)
    invite(market, "Ann via class")
    do_task(*come_in(site, add_link(market), "Ann"))
    (assignment,) = client.list_assignments_for_hit(HITId=hit_id)["Assignments"]
    assert assignment["WorkerId"] != accounts.add_worker(market, "Ann via class")


def test_a_guest_reaches_only_the_work_that_they_came_for(site, market, client):
    foreign = post(in_process(market, accounts.add_requester(market, "other lab", 100)))
    own = post(client)
    post(client)
    visitor, page = come_in(site, add_link(market), "s1")
    assert own in soup(page).iframe["src"]
    for reply in (
        visitor.get("/work"),
        visitor.get("/earnings"),
        visitor.post(f"/work/hits/{foreign}/accept"),
    ):
        assert reply.status_code == 401 and "open that link again" in text(reply)
    assert visitor.get("/operator/recruiting").status_code == 401
    assert [visitor.get(f"/work/hits/{hit}/report").status_code for hit in (own, foreign)] == [200, 409]


def test_entries_are_capped_and_those_inside_can_finish(site, market, client):
    post(client)
    link = add_link(market, entries=1)
    inside = come_in(site, link, "s1")
    assert "All places are taken" in text(site.visitor().post(link.path, data={"participant": "s2"}))
    links.set_cap(market, "class", 2)
    assert soup(come_in(site, link, "s2")[1]).iframe
    links.set_cap(market, "class", 0)
    assert code_on(do_task(*inside))


def test_with_no_work_nobody_uses_up_a_place_and_with_too_little_they_still_finish(site, market, client):
    link = add_link(market, entries=1, hits=3)
    assert "no work here" in text(site.visitor().post(link.path, data={"participant": "early"}))
    post(client)
    assert code_on(do_task(*come_in(site, link, "s1")))


def test_an_unfilled_placeholder_is_not_taken_for_an_id(site, market, client):
    post(client)
    link, visitor = add_link(market), site.visitor()
    page = visitor.get(link.path, params={"participant": "{{MW_ID}}"})
    assert press(visitor, page, AGREE).status_code == 400
    assert soup(press(visitor, page, AGREE, participant="山田 花子")).iframe


def test_a_shared_code_and_a_redirect(site, market, client):
    post(client)
    link = add_link(market, code="A&B", redirect="http://127.0.0.1:9/done?cc={code}&who={participant}")
    page = do_task(*come_in(site, link, "ann+1@lab"))
    assert soup(page).select_one("a.primary")["href"] == "http://127.0.0.1:9/done?cc=A%26B&who=ann%2B1%40lab"


def test_an_account_has_links_or_a_study_but_never_both(market, lab):
    accounts.add_requester(market, "paid", 100_00)
    add_link(market)
    with pytest.raises(InputError, match="account of its own"):
        lab.publish()
    lab.publish(requester="paid")
    with pytest.raises(InputError, match="recruits from Prolific"):
        links.add_link(market, "paid", links.LinkSettings(name="second", entries=1))


@pytest.mark.slow
def test_a_student_goes_through_in_chromium(site, market, client, browser):
    hit_ids = [post(client, Question=task_page(sentence)) for sentence in ("A wren sang.", "It rained.")]
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(site.url + add_link(market, hits=2).path)
        tab.get_by_label("Your participant id").fill("s1024")
        tab.get_by_role("button", name=AGREE).click()
        for sentence, label in (("A wren sang.", "yes"), ("It rained.", "no")):
            frame = tab.frame_locator("#task")
            expect(frame.get_by_text(sentence)).to_be_visible()
            frame.locator(f"label:has(input[value={label}])").click()
            frame.get_by_role("button", name="Submit").click()
        code = tab.get_by_label("Completion code").input_value()
    assert records.check_code(market, "class", "s1024", code).valid
    assert [answers(client, hit_id)[0]["k0.label"] for hit_id in hit_ids] == ["yes", "no"]
