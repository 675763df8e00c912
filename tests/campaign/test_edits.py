"""Edits to a campaign's files while its daemon runs."""

import pytest

from orchestrator.api import Campaign
from orchestrator.campaign.views.read_only import open_records
from tests.campaign.world import alternating, crowd, write_csv
from tests.faults.invariants import check_books


def settle(world):
    world.tick()
    world.tick()
    return world.status()


def test_items_gold_and_own_labels_are_taken_up_by_the_daemon_and_an_open_page(make_world, database_url):
    world = make_world(1, loopback=False, database=database_url).start()
    world.tick()
    with open_records(world.settings) as page:
        world.set_items({"i0": "Sentence 0", "new": "Another", "mine": "A third"})
        write_csv(world.folder / "gold.csv", ["item", "label"], [["i0", "no"]])
        write_csv(world.folder / "own.csv", ["item", "label"], [["mine", "no"]])
        world.configure(gold="gold.csv", own_labels="own.csv")
        settle(world)
        assert world.finish(lambda: world.work(crowd(3))) == "converged"
        assert page.read().item_states == ["gold", "agreed", "own"]
    assert world.charged_cents() == 2 * 3 * 6
    check_books(world)


def test_a_raised_budget_sets_a_campaign_going_again(make_world):
    world = make_world(1, loopback=False, budget="0.18", policy={"max_answers": 4}).start()
    assert world.finish(lambda: world.work(crowd(4), alternating)) == "out_of_budget"
    Campaign(world.path).configure(budget="1.00")
    assert settle(world).answers_due == 1


@pytest.mark.parametrize(
    ("name", "spoil", "named"),
    [
        ("birds.toml", lambda text: text[:20], "not valid TOML"),
        ("birds.toml", lambda text: text.replace("A bird?", "A cat?"), "task.question"),
        ("birds.toml", lambda text: text + "poll_seconds = 1\n", "only when `run` starts again"),
        ("items.csv", lambda text: text + "new,Half a sen", "half written"),
        ("items.csv", lambda text: text + "new,Too dear\n", "too small for the first round"),
        ("items.csv", lambda text: "", "items.csv"),
    ],
)
def test_a_refused_edit_is_told_and_workers_are_still_paid(make_world, name, spoil, named):
    world = make_world(1, loopback=False, budget="0.20").start()
    world.tick()
    file = world.folder / name
    whole = file.read_text()
    file.write_text(spoil(whole))
    world.work(crowd(2))
    assert [world.tick(), world.tick()] == ["running"] * 2
    assert named in world.context.store.campaign().notices["edit_refused"]
    assert (world.charged_cents(), len(world.hits())) == (12, 1)
    file.write_text(whole)
    status = settle(world)
    assert (status.items, status.notices) == (1, [])
