import json
import subprocess
import sys
from contextlib import closing
from urllib.parse import urlsplit

import httpx
import pytest

from orchestrator.market.core.base.settings import MarketSettings
from orchestrator.market.core.market import Market
from orchestrator.market.site import auth, invitations, logins
from orchestrator.market.site.invitations import invite, invite_operator
from tests.site.support import press, serving, soup, text


def test_a_link_works_once_and_merely_opening_it_does_not_use_it(site, market):
    link, ann = invite(market, "Ann"), site.visitor()
    assert "Welcome, Ann" in text(site.visitor().get(link))
    assert press(ann, ann.get(link), "Sign in").url.path == "/work"
    assert ann.get(link).url.path == "/work"

    other = site.visitor()
    assert "has been used" in text(other.post(link))
    assert other.get("/work").status_code == 401


@pytest.mark.parametrize(
    ("issue", "seconds"),
    [(lambda market: invite(market, "Ann"), invitations.INVITATION_SECONDS), (invite_operator, 15 * 60)],
)
def test_links_expire(site, market, issue, seconds):
    link = issue(market)
    market.clock.advance(seconds)
    assert "expired" in text(site.visitor().post(link))


def test_logins_expire(site, market):
    ann, boss = site.worker(), site.operator()
    market.clock.advance(logins.OPERATOR_SECONDS)
    assert (ann.get("/work").status_code, boss.get("/operator").status_code) == (200, 401)
    market.clock.advance(logins.WORKER_SECONDS)
    assert ann.get("/work").status_code == 401


def test_revoking_voids_a_link_and_signs_out_every_device(site, market):
    laptop, phone, boss = site.worker(), site.visitor(), site.operator()
    link = soup(press(laptop, laptop.get("/account"), "Make a link")).select_one("[data-copy]")["value"]
    phone.post(link)
    assert "Ann" in text(phone.get("/account"))
    unused = invite(market, "Bob")

    for _ in range(2):
        press(boss, boss.get("/operator/invitations"), "Revoke")
    assert [client.get("/work").status_code for client in (laptop, phone)] == [401, 401]
    assert "withdrawn" in text(site.visitor().post(unused))


@pytest.mark.parametrize(("sign_in", "page"), [("worker", "/account"), ("operator", "/operator")])
def test_signing_out_voids_the_cookie_itself(site, sign_in, page):
    client = getattr(site, sign_in)()
    copied = site.visitor(cookies=dict(client.cookies))
    assert copied.get(page).status_code == 200
    press(client, client.get(page), "Sign out")
    assert copied.get(page).status_code == 401


def test_guessing_is_limited_for_the_guesser_alone(site, market):
    guesser, link = site.visitor(headers={"X-Forwarded-For": "192.0.2.7"}), invite(market, "Ann")
    assert {guesser.get(f"/join/{guess}").status_code for guess in range(auth.WRONG_LINKS)} == {404}
    refused = guesser.post(link)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "300")
    assert site.worker("Bob").get("/work").status_code == 200
    market.clock.advance(auth.WINDOW_SECONDS)
    assert guesser.post(link).url.path == "/work"


def test_cookies_are_hidden_from_scripts_and_other_sites(site, market):
    for link, same_site in ((invite(market, "Ann"), "lax"), (invite_operator(market), "strict")):
        cookie = site.visitor().post(link, follow_redirects=False).headers["set-cookie"]
        assert "HttpOnly" in cookie and f"SameSite={same_site}" in cookie


def test_behind_an_https_proxy_cookies_are_secure(tmp_path):
    settings = MarketSettings(public_url="https://market.example.org/")
    with closing(Market(tmp_path, settings=settings)) as market, serving(market) as site:
        proxy = site.visitor(headers={"Host": "market.example.org", "Origin": "https://market.example.org"})
        reply = proxy.post(invite(market, "Ann"), follow_redirects=False)
    assert reply.headers["set-cookie"].startswith("__Host-") and "Secure" in reply.headers["set-cookie"]


def test_tokens_reach_neither_the_store_nor_the_servers_log(market):
    command = [
        sys.executable,
        "-u",
        "-m",
        "orchestrator",
        "market",
        "serve",
        "--port=0",
        f"--data={market.data}",
    ]
    link = invite(market, "Ann")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            url = server.stdout.readline().split()[-1].decode()
            cookie = httpx.post(url + link, headers={"Origin": url}, timeout=60).cookies["crowdtally_worker"]
        finally:
            server.terminate()
        written = server.stdout.read() + b"".join(path.read_bytes() for path in market.data.glob("*.sqlite*"))
    assert b"Ann" in written
    for token in (link.rpartition("/")[2], cookie):
        assert token.encode() not in written


@pytest.mark.slow
def test_the_commands_print_links_that_work(crowdtally, site, market):
    earlier = site.operator()
    invited = crowdtally("market", "invite", "Ann", "--data", market.data, "--locale", "JP", "--json")
    (ann,) = json.loads(invited.stdout)["invitations"]
    assert ann["link"].startswith("http://127.0.0.1:8600/join/")
    assert site.visitor().post(urlsplit(ann["link"]).path).url.path == "/work"

    link = crowdtally("market", "operator", "--data", market.data, "--sign-out-others").stdout.strip()
    boss = site.visitor()
    boss.post(urlsplit(link).path)
    assert f"Ann {ann['worker_id']} JP" in text(boss.get("/operator/workers"))
    assert earlier.get("/operator").status_code == 401
