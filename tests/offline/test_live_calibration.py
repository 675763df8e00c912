"""`calibrate CAMPAIGN.toml` as a real process, against the market on loopback."""

import json
import os
import pty
import re
import subprocess
import sys
import threading
import tomllib
from contextlib import suppress

import pytest

from orchestrator.campaign.pilot import collect_pilot, plan_pilot
from orchestrator.campaign.setup.settings import load_settings
from orchestrator.campaign.views.read_only import open_records
from orchestrator.errors import InputError
from tests.campaign.test_commands import process, wait_until
from tests.campaign.test_gold import truth, with_gold
from tests.campaign.world import World, crowd


@pytest.fixture
def world(tmp_path):
    made = World(tmp_path, 40, task={"items_per_hit": 10}, marketplace={"poll_seconds": 0.1})
    yield made
    made.close()


@pytest.mark.slow
def test_a_pilot_gives_a_policy_that_the_campaign_can_use(world):
    with_gold(world, 20, per_hit=0)
    out = world.folder / "calibration"
    world.path.write_text(written := f"# My notes\n{world.path.read_text()}")
    options = ["--out", out, "--yes", "--method", "filtered-vote", "--apply"]
    with process(world, "calibrate", world.path, "--target-accuracy", 0.9, *options) as command:
        wait_until(world.hits)
        with open_records(world.settings) as records:
            world.uid = records.uid  # the scripted workers tell the items apart by it
        wait_until(lambda: command.poll() is not None, lambda: world.work(crowd(5), truth))
    assert command.returncode == 0, command.output()
    assert world.charged_cents() == 2 * 3 * 6
    assert (
        "For 40 items: 100 answers (2.5 per item), about $0.60, including the $0.36 spent" in command.output()
    )
    assert world.path.read_text().startswith(written.partition("[policy]")[0])
    applied = load_settings(world.path).policy
    assert (applied.method, applied.n, applied.target_accuracy) == ("filtered-vote", 2, 0.9)
    world.configure(policy="calibration/policy.toml")
    assert world.settings.policy == applied
    assert world.settings.policy.in_use() == tomllib.loads((out / "policy.toml").read_text())["policy"]


@pytest.mark.slow
def test_with_no_gold_it_writes_a_sample_and_spends_nothing(world, crowdtally):
    result = crowdtally("calibrate", world.path, "--out", world.folder, "--json", env=world.env)
    assert json.loads(result.stdout) == {"sample": str(world.folder / "gold-sample.csv")}
    assert not world.hits()


@pytest.mark.parametrize(
    ("settings", "key"),
    [({"policy": {"n": 2, "max_answers": 2}}, "max_answers"), ({"workers": {"crowd_size": 2}}, "crowd_size")],
)
def test_a_pilot_too_shallow_to_search_is_refused_before_spending(world, settings, key):
    with_gold(world, 20, per_hit=0).configure(**settings)
    with pytest.raises(InputError, match=f"{key}: calibration needs 3"):
        collect_pilot(world.path, world.folder, target_accuracy=None, confirm=pytest.fail)


@pytest.mark.slow
def test_the_pilots_quote_stops_at_the_size_of_the_team(world):
    with_gold(world, 20, per_hit=0).configure(workers={"crowd_size": 4})
    assert "about $0.48 at 4 answers each" in plan_pilot(world.start().daemon.steps, None)
    assert world.finish(lambda: world.work(crowd(4), truth)) == "calibrated"
    assert world.charged_cents() == 48


@pytest.mark.slow
def test_a_campaign_says_at_its_end_whether_the_audit_bears_out_its_target(world):
    with_gold(world, 40, audit_share=1).configure(policy={"target_accuracy": 0.9})
    assert not world.start().status().against_target
    world.finish(lambda: world.work(crowd(3), truth))
    assert "bears out the target of 90.0%" in world.status().against_target["label"]


def drain(terminal):
    """A program waits once its terminal is full."""
    with suppress(OSError):
        while os.read(terminal, 4096):
            pass


@pytest.mark.slow
def test_from_no_gold_to_a_calibrated_campaign_takes_no_edit(world, browser):
    reader, terminal = pty.openpty()
    words = ["calibrate", world.path, "--out", world.folder / "out", "--yes", "--apply", "--method", "bayes"]
    command = subprocess.Popen(
        [sys.executable, "-m", "orchestrator", *words, "--target-accuracy", "0.9"],
        **dict.fromkeys(("stdin", "stdout", "stderr"), terminal),
        env=os.environ | world.env,
    )
    os.close(terminal)
    try:
        with os.fdopen(reader) as screen, browser.new_page() as tab:
            tab.goto(next(found for line in screen if (found := re.search(r"http://[\w.:/-]+", line)))[0])
            threading.Thread(target=drain, args=[reader], daemon=True).start()
            for _ in world.items:
                label = truth("", tab.locator("[name=item]").input_value())
                with tab.expect_navigation():
                    tab.keyboard.press("1" if label == "yes" else "2")
            assert "goes on in your terminal" in tab.inner_text("#progress")
            wait_until(world.hits)
            with open_records(world.settings) as records:
                world.uid = records.uid
            wait_until(lambda: command.poll() is not None, lambda: world.work(crowd(5), truth))
    finally:
        command.kill()
    assert command.wait() == 0
    assert (world.settings.policy.method, world.settings.gold) == ("bayes", None)
    assert world.start().finish(lambda: world.work(crowd(5), truth)) == "converged"
    assert "reaches the target of 90.0%" in world.status().against_target["label"]
