"""Guards that show in plain HTTP. Those that only a browser enforces are in test_sandbox.py."""

import re

import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from orchestrator.market.core import work
from orchestrator.market.core.accounts import add_worker
from orchestrator.market.site import operator as operator_pages
from orchestrator.market.site import sign_in, web
from orchestrator.market.site import worker as worker_pages
from tests.market.support import post, state
from tests.site.support import answers, press, soup, start, text


def routes(*modules):
    found = (route for module in modules for route in module.router.routes)
    return [(min(route.methods), re.sub(r"\{.*?\}", "1", route.path)) for route in found]


def test_every_worker_page_needs_a_worker(site):
    boss = site.operator()
    disguised = site.visitor(cookies={"crowdtally_worker": boss.cookies["crowdtally_operator"]})
    for client in (site.visitor(), boss, disguised):
        assert {client.request(*route).status_code for route in routes(worker_pages)} == {401}


def test_every_operator_page_needs_the_operator(site):
    ann = site.worker()
    disguised = site.visitor(cookies={"crowdtally_operator": ann.cookies["crowdtally_worker"]})
    for client in (site.visitor(), ann, disguised):
        assert {client.request(*route).status_code for route in routes(operator_pages)} == {401}


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_every_form_refuses_a_post_from_elsewhere(site, headers):
    both = site.visitor(cookies={**site.worker().cookies, **site.operator().cookies})
    del both.headers["Origin"]
    posts = [path for method, path in routes(worker_pages, operator_pages, sign_in) if method == "POST"]
    assert {both.post(path, headers=headers).status_code for path in posts} == {403}


def test_only_its_holder_opens_submits_or_returns_an_assignment(site, requester):
    hit_id = post(requester)
    path, bob = start(site.worker()).url.path, site.worker("Bob")
    assert not soup(bob.get(path)).iframe
    assert bob.post(f"{path}/submit", data={"label": "yes"}).status_code == 409
    assert bob.post(f"{path}/return").status_code == 409
    assert state(requester, hit_id) == ("Assignable", 2, 1, 0)


def test_knowing_an_assignment_id_submits_nothing(site, market, requester):
    hit_id = post(requester)
    accepted = work.accept(market, add_worker(market, "Ann"), hit_id)
    fields = {"assignmentId": accepted.assignment_id, "label": '"><script>'}
    relay = site.visitor().post("/mturk/externalSubmit", data=fields)
    assert answers(requester, hit_id) == []
    assert {field["name"]: field["value"] for field in soup(relay).select("input")} == fields
    assert "Submitted" in press(site.worker(), relay, "Hand it in").text
    assert answers(requester, hit_id) == [{"label": '"><script>'}]


def test_a_frames_ticket_opens_one_hit_while_its_login_lasts(site, requester):
    first, second = post(requester), post(requester)
    ann, anyone = site.worker(), site.visitor()
    frame = soup(start(ann)).iframe["src"]
    assert anyone.get(frame).status_code == 200
    assert anyone.get(frame.replace(first, second)).status_code == 403
    ann.post("/account/sign-out")
    assert anyone.post(frame, data={"label": "yes"}).status_code == 403
    assert answers(requester, first) == []


def test_a_preview_cannot_be_submitted(site, requester):
    hit_id, ann = post(requester), site.worker()
    preview = ann.get(soup(ann.get("/work")).find("a", string="Preview")["href"])
    press(ann, preview, "Accept")
    fields = {"assignmentId": "ASSIGNMENT_ID_NOT_AVAILABLE", "label": "yes"}
    for action in (soup(preview).iframe["src"], "/mturk/externalSubmit"):
        assert ann.post(action, data=fields).status_code == 409
    assert answers(requester, hit_id) == []


def test_no_page_can_be_framed_or_cached(site):
    for client, path in ((site.worker(), "/work"), (site.operator(), "/operator"), (site.visitor(), "/work")):
        headers = client.get(path).headers
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"data": {f"f{number}": "x" * (web.BODY_BYTES // 8) for number in range(9)}}, 413),
        ({"data": {f"f{number}": "x" for number in range(web.FORM_FIELDS + 1)}}, 400),
        ({"data": {"label": "yes"}, "files": {"upload": ("a.txt", b"a")}}, 400),
    ],
    ids=["bytes", "fields", "files"],
)
def test_a_form_past_its_limits_is_refused_and_the_hit_is_kept(site, requester, body, status):
    hit_id, ann = post(requester), site.worker()
    assert ann.post(f"{start(ann).url}/submit", **body).status_code == status
    assert state(requester, hit_id) == ("Assignable", 2, 1, 0)


def test_odd_numbers_and_characters_are_refused(site):
    boss = site.operator()
    for number in ("9" * 30, "9" * 5000, "-1", "²"):
        assert boss.post(f"/operator/invitations/{number}/revoke").status_code == 404
    assert boss.post(f"/operator/invitations/{'9' * 18}/revoke").status_code == 400
    for reply, name in [
        (boss.get("/join/a%00"), "address"),
        (boss.get("/operator/workers?q=%00"), "q"),
        (boss.post("/operator/invitations", data={"names": "Ann", "locale": "\0"}), "locale"),
    ]:
        assert (reply.status_code, f"'{name}' holds a NUL" in text(reply)) == (400, True)


def test_an_answer_is_kept_whatever_characters_it_holds(site, requester):
    hit_id, ann = post(requester), site.worker()
    ann.post(f"{start(ann).url}/submit", data={"why": "a\0b"})
    assert answers(requester, hit_id) == [{"why": "a\ufffdb"}]


def test_a_store_that_is_away_gives_a_page_that_says_so(site, market):
    ann = site.worker()

    @event.listens_for(market.database.engine, "checkout")
    def fail(*_):
        raise OperationalError(None, None, OSError("connection refused"))

    reply = ann.get("/work")
    assert (reply.status_code, "cannot reach its store" in text(reply)) == (503, True)
