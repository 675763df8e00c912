"""`calibrate CAMPAIGN.toml` as a real process, against the market on loopback."""

import json
import tomllib

import pytest

from orchestrator.campaign.views.read_only import open_records
from tests.campaign.test_commands import process, wait_until
from tests.campaign.test_gold import truth, with_gold
from tests.campaign.world import World, crowd


@pytest.fixture
def world(tmp_path):
    made = World(tmp_path, 40, task={"items_per_hit": 10}, marketplace={"poll_seconds": 0.1})
    yield made
    made.close()


def test_a_pilot_gives_a_policy_that_the_campaign_can_use(world):
    with_gold(world, 20, per_hit=0)
    out = world.folder / "calibration"
    with process(world, "calibrate", world.path, "--target-accuracy", 0.9, "--out", out, "--yes") as command:
        wait_until(world.hits)
        with open_records(world.settings) as records:
            world.uid = records.uid  # the scripted workers tell the items apart by it
        wait_until(lambda: command.poll() is not None, lambda: world.work(crowd(5), truth))
    assert command.returncode == 0, command.output()
    assert world.charged_cents() == 2 * 3 * 6
    assert "For 40 items: 80 answers (2 per item), about $0.48" in command.output()
    world.configure(policy="calibration/policy.toml")
    assert world.settings.policy.in_use() == tomllib.loads((out / "policy.toml").read_text())["policy"]


def test_with_no_gold_it_writes_a_sample_and_spends_nothing(world, crowdtally):
    result = crowdtally("calibrate", world.path, "--out", world.folder, "--json", env=world.env)
    assert json.loads(result.stdout) == {"sample": str(world.folder / "gold-sample.csv")}
    assert not world.hits()


def test_a_pilot_too_shallow_to_search_is_refused_before_spending(world, crowdtally):
    with_gold(world, 20, per_hit=0).configure(policy={"n": 2, "max_answers": 2})
    result = crowdtally("calibrate", world.path, "--out", world.folder, "--yes", env=world.env)
    assert (result.returncode, world.hits()) == (2, [])
    assert "max_answers" in result.stderr
