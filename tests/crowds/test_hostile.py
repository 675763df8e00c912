"""Hostile crowds and small teams, through the real daemon."""

import pytest

from tests.campaign.world import crowd
from tests.crowds.simulation import NAMED, Scenario, misleads, simulate

METHODS = ["filtered-vote", "bayes"]


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["bots, no gold", "ring, gold"])
def test_a_group_that_takes_every_hit_first_is_found_out_and_its_items_reopen(tmp_path, name, method):
    outcome = simulate(Scenario(1, method, items=200, **NAMED[name]), tmp_path)
    assert outcome.accuracy >= 0.95
    assert sum(not name.startswith("honest") for name in outcome.excluded) == 3


def test_a_ring_that_nobody_outnumbers_is_disputed_and_nobody_is_excluded_on_its_word(tmp_path):
    outcome = simulate(Scenario(0, items=100, people={"honest": 3, "ring": 3}, team=True), tmp_path)
    assert outcome.states == {"disputed": 100}
    assert "gold labels" in outcome.notice
    assert outcome.excluded == []


def test_bots_that_nobody_can_check_are_not_believed(tmp_path):
    outcome = simulate(Scenario(0, items=60, people={"bot": 3}), tmp_path)
    assert outcome.states == {"unchecked": 60}
    assert outcome.cents == 9 * 6


@pytest.mark.slow
def test_a_crowd_that_fails_the_gold_together_is_not_believed(tmp_path):
    scenario = Scenario(0, items=160, people={"ring": 9}, ring_noise=0.05, gold=100)
    assert simulate(scenario, tmp_path).states == {"gold": 100, "against_gold": 60}


@pytest.mark.slow
def test_checking_flawless_workers_costs_one_hits_answers_at_most(tmp_path, make_world):
    world = make_world(300, task={"items_per_hit": 20}, policy={"method": "filtered-vote"}).start()

    def in_strict_order():
        return sum(world.work([name], lambda _, item: ("yes", "no")[int(item[1:]) % 2]) for name in crowd(20))

    assert world.finish(in_strict_order) == "converged"
    assert world.status().item_states == {"agreed": 300}
    assert 45 * 6 < world.charged_cents() <= (45 + 3) * 6


def test_a_flawless_team_of_known_size_needs_no_check(tmp_path):
    outcome = simulate(Scenario(0, items=60, people={"honest": 3}, accuracy=1, team=True), tmp_path)
    assert (outcome.states, outcome.cents) == ({"agreed": 60}, 9 * 6)


def test_vote_believes_the_bots_as_the_paper_does(tmp_path):
    outcome = simulate(Scenario(0, "vote", items=60, **NAMED["bots, no gold"]), tmp_path)
    assert (outcome.states, outcome.cents, outcome.excluded) == ({"agreed": 60}, 9 * 6, [])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["team of three, one careless", "team of two"])
def test_a_small_team_labels_every_item_and_leaves_its_ties_in_doubt(tmp_path, name, method):
    outcome = simulate(Scenario(0, method, items=200, **NAMED[name]), tmp_path)
    assert outcome.unlabelled == 0
    assert outcome.accuracy >= 0.87
    assert outcome.agreed_accuracy >= 0.97


def test_a_bot_that_gives_every_first_answer_does_not_get_the_team_excluded(tmp_path):
    outcome = simulate(Scenario(0, "bayes", items=200, people={"honest": 2, "bot": 1}, team=True), tmp_path)
    assert outcome.excluded == ["bot 0"]
    assert outcome.accuracy >= 0.87


@pytest.mark.slow
@pytest.mark.parametrize("seed", [30, 54, 73, 86, 103])
def test_mixed_crowds_never_mislead(tmp_path, seed):
    scenario = Scenario.drawn(seed)
    assert not misleads(scenario, simulate(scenario, tmp_path))
