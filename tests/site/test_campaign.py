"""People in Chromium, the real daemon and the market, from a folder of images to the payouts."""

import csv
import json
import os
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest
from PIL import Image
from playwright.sync_api import expect
from sqlalchemy import select

from orchestrator.market.core import accounts, payouts
from orchestrator.market.core.base.schema import Entry, EntryKind
from orchestrator.market.core.market import Market
from orchestrator.market.site.invitations import invite
from tests.site.support import open_link, ready_for_keys, serving

CAMPAIGN = """
name = "birds"
items = "items.csv"
budget = "5.00"

[task]
title = "Spot the bird"
question = "Is there a bird?"
labels = ["yes", "no"]
reward = "0.10"
items_per_hit = 3

[marketplace]
endpoint = "{url}"
poll_seconds = 0.2
"""

WIDTHS = {"duck": 30, "boat": 40, "decoy": 50}
"""Workers see no file name, so the test tells the pictures apart by their width."""


@contextmanager
def daemon(folder, url, keys):
    for name, width in WIDTHS.items():
        Image.new("RGB", (width, 20), "teal").save(folder / f"{name}.png")
    (folder / "items.csv").write_text("item,image\n" + "".join(f"{name},{name}.png\n" for name in WIDTHS))
    (folder / "birds.toml").write_text(CAMPAIGN.format(url=url))
    credentials = {"AWS_ACCESS_KEY_ID": keys.access_key_id, "AWS_SECRET_ACCESS_KEY": keys.secret_access_key}
    command = [sys.executable, "-m", "orchestrator", "run", folder / "birds.toml", "--yes"]
    with subprocess.Popen(command, env={**os.environ, **credentials}) as process:
        try:
            yield process
        finally:
            process.kill()


def do_a_hit(tab, keys):
    """Wait for work and do it by keyboard alone. Returns the pictures that it showed."""
    expect(tab.get_by_role("button", name="Start")).to_be_focused(timeout=120_000)
    tab.keyboard.press("Enter")
    frame = ready_for_keys(tab)
    assert not any(name in frame.locator("main").inner_html() for name in WIDTHS)
    widths = frame.locator("img").evaluate_all(
        "(images) => Promise.all(images.map((image) => image.decode().then(() => image.naturalWidth)))"
    )
    shown = [name for width in widths for name in WIDTHS if WIDTHS[name] == width]
    tab.keyboard.type("".join(keys[name] for name in shown) + "\n")
    expect(tab.get_by_role("status")).to_contain_text("Submitted")
    return sorted(shown)


@pytest.mark.slow
def test_a_fourth_worker_is_offered_only_the_item_in_doubt(tmp_path, new_tab, crowdtally):
    with closing(Market(tmp_path / "market")) as market, serving(market) as site:
        keys = accounts.add_requester(market, "Bird lab", 1000)
        with daemon(tmp_path, site.url, keys) as process:
            for name, decoy in (("Ann", "1"), ("Bob", "2"), ("Cho", "2")):
                tab = open_link(new_tab(), site.url + invite(market, name))
                assert do_a_hit(tab, {"duck": "1", "boat": "2", "decoy": decoy}) == sorted(WIDTHS)
            fourth = open_link(new_tab(), site.url + invite(market, "Dev"))
            assert do_a_hit(fourth, {"decoy": "2"}) == ["decoy"]
            assert process.wait(120) == 0

        fourth.get_by_role("link", name="Earnings").press("Enter")
        expect(fourth.locator(".figures dd").first).to_have_text("$0.10")
        owed = {each.worker_id: each.owed_cents for each in payouts.all_earnings(market)}
        with market.read() as tx:
            rewards = tx.session.scalars(select(Entry).where(Entry.kind == EntryKind.REWARD)).all()
        charged = accounts.charged_cents(market, "Bird lab")

    status = json.loads(crowdtally("status", tmp_path / "birds.toml", "--json").stdout)
    assert (status["state"], status["answers"], status["held_cents"]) == ("converged", 10, 0)
    assert status["spent_cents"] == charged == 4 * 12

    crowdtally("export", tmp_path / "birds.toml", "--out", tmp_path / "out").check_returncode()
    labels, ledger = (
        list(csv.DictReader((tmp_path / "out" / name).read_text("utf-8-sig").splitlines()))
        for name in ("labels.csv", "ledger.csv")
    )
    assert {row["item"]: row["label"] for row in labels} == {"duck": "yes", "boat": "no", "decoy": "no"}
    spent = {row["assignment"]: int(row["cents"]) for row in ledger if row["assignment"]}
    assert spent == {entry.assignment_id: entry.cents + entry.fee_cents for entry in rewards}
    assert owed == {entry.worker_id: entry.cents for entry in rewards} and list(owed.values()) == [10] * 4
