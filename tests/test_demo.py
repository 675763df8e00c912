"""The demo, and the example campaigns."""

import json
import os
import re
import signal
import subprocess
import sys

import pytest

from orchestrator.campaign.setup.settings import load_settings
from orchestrator.market.crowds import SimulatedCrowd
from orchestrator.rehearsal.stage import open_stage
from tests.campaign.world import read_csv, write_csv
from tests.conftest import ROOT
from tests.site.support import open_link, ready_for_keys, start_in


@pytest.mark.slow
def test_the_demo_beats_three_answers_at_a_fraction_of_the_cost_of_thirteen(crowdtally, tmp_path):
    done = crowdtally("demo", "--json", "--out", tmp_path)
    ours = json.loads(done.stdout)
    three, thirteen = ours["baselines"]
    assert "simulated crowd" in done.stderr
    assert ours["accuracy"] > three["accuracy"] + 0.02
    assert ours["cost_cents"] < thirteen["cost_cents"] / 2
    paper, bayes, assisted = ours["runs"]
    assert paper["cost_cents"] > bayes["cost_cents"] > 1.5 * assisted["cost_cents"]
    for run in ours["runs"]:
        vote = run["as_accurate"]
        assert vote is None or (
            vote["accuracy"] >= run["accuracy"] and vote["cost_cents"] > run["cost_cents"]
        )
    assert "predicted" in {row["state"] for row in read_csv(tmp_path / "bayes-with-model" / "labels.csv")}
    assert len(read_csv(tmp_path / "labels.csv")) == ours["items"]
    assert len(read_csv(tmp_path / "answers.csv")) == ours["answers"]


@pytest.mark.slow
def test_a_recorded_crowd_gives_only_answers_that_it_really_gave(crowdtally, shared, tmp_path):
    source = shared / "crowds" / "web"  # five labels, and some items whose answers run out
    gold = read_csv(source / "gold.csv")[:20]
    given = [
        row for row in read_csv(source / "answers.csv") if row["item"] in {each["item"] for each in gold}
    ]
    for name, rows in [("gold.csv", gold), ("answers.csv", given)]:
        write_csv(tmp_path / name, rows[0], [row.values() for row in rows])
    done = crowdtally(
        "demo", "--crowd", tmp_path, "--out", tmp_path / "out", "--json", "--method", "filtered-vote"
    )
    bought = {tuple(row.values())[:3] for row in read_csv(tmp_path / "out" / "answers.csv")}
    assert json.loads(done.stdout)["answers"] == len(bought) > 40
    assert bought <= {tuple(row.values()) for row in given}


@pytest.mark.slow
def test_a_newcomer_works_beside_the_crowd_and_is_counted(browser, tmp_path):
    command = [sys.executable, "-m", "orchestrator", "demo", "--serve", "--out", str(tmp_path)]
    env = os.environ | {"PYTHONUNBUFFERED": "1"}
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as demo,
        browser.new_context() as tabs,
    ):
        try:
            link = next(
                found[0] for line in demo.stdout if (found := re.search(r"http://\S+/join/\S+", line))
            )
            tab = open_link(tabs.new_page(), link)
            while not tab.get_by_role("button", name="Start").count():
                tab.reload()
            start_in(tab)
            ready_for_keys(tab)
            tab.keyboard.type("12" * 10 + "\n")
            assert next(line for line in demo.stdout if "counted" in line).startswith(
                "Your answers counted: 20"
            )
        finally:
            demo.send_signal(signal.SIGINT)


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("config/*/campaign.toml")), ids=lambda path: path.parent.name
)
def test_each_example_campaign_runs(path):
    with open_stage(load_settings(path)) as stage:
        assert stage.play(SimulatedCrowd(stage.market, {}, workers=5, seed=0)) in (
            "converged",
            "out_of_budget",
        )
        assert stage.context.records.evidence.stored.all()
    assert not list(path.parent.glob("*.crowdtally"))
