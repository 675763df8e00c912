import numpy as np
import pytest

from orchestrator.inference.vote import chance_right
from orchestrator.policy.calibration.choice import calibrate
from orchestrator.policy.calibration.grid import Grid, fixed, search
from orchestrator.policy.replay import replay
from orchestrator.policy.settings import Policy
from tests.inference.crowds import simulated, written


def grid_of(outcomes, items=100):
    """From {policy: (right per block, answers per block)}, over 100 blocks of `items` items."""
    right, answers = (
        np.array([np.broadcast_to(pair[part], 100) for pair in outcomes.values()]) for part in (0, 1)
    )
    return Grid(list(outcomes), right, answers, np.full(100, items), 13, [written("000")])


FIXED = {fixed(3): (96, 205.42), fixed(13): (97.9, 877.81)}


def test_the_arithmetic_of_the_papers_table_3():
    found = calibrate(grid_of(FIXED | {Policy(): (96 + 0.417 * 4, 253.85)}))
    assert found.choice.policy == Policy()
    assert (found.choice.answers, found.deepest.answers) == pytest.approx((25_385, 87_781))
    assert (found.choice.improvement, found.choice.cost, found.choice.e) == pytest.approx(
        (0.417, 0.289, 1.44), abs=3e-3
    )
    assert found.warnings() == []


@pytest.mark.parametrize(("target", "chosen"), [(0.95, fixed(3)), (0.97, Policy()), (0.975, fixed(13))])
def test_a_target_takes_the_cheapest_setting_that_reaches_it(target, chosen):
    assert calibrate(grid_of(FIXED | {Policy(): (97, 250)}), target).choice.policy == chosen


def test_a_target_out_of_reach_takes_the_most_accurate_and_says_so():
    found = calibrate(grid_of(FIXED), 0.99)
    assert found.choice.policy == fixed(13)
    assert "No setting reaches" in found.warnings()[0]


def test_a_flawless_baseline_leaves_e_undefined():
    found = calibrate(grid_of({fixed(3): (1, 3), fixed(13): (1, 13), Policy(n=2): (1, 2.1)}, items=1))
    assert (found.choice.policy, found.choice.e) == (Policy(n=2), None)
    assert "E is undefined" in found.warnings()[0]
    assert "too small" in found.warnings()[1]


def test_held_out_accuracy_does_not_flatter_the_luckiest_of_equal_settings():
    settings = [fixed(3), fixed(13), *(Policy(t=index / 1000) for index in range(300))]
    right = np.random.default_rng(0).random((len(settings), 100)) < 0.7
    found = calibrate(
        grid_of({p: (row.astype(float), 3) for p, row in zip(settings, right, strict=True)}, items=1)
    )
    assert found.choice.accuracy > 0.8
    assert found.held_out.accuracy == pytest.approx(0.7, abs=0.05)


def test_each_cell_of_the_grid_is_what_a_replay_of_that_setting_gives():
    answers, truth = simulated([0.8, 0.7, 0.6, 0.5, 0, 0], [0.5, 0.5], items=60, depth=5)
    grid = search(answers, truth, 5, shuffles=1, seed=0)
    assert {policy.method for policy in grid.settings} == {"vote", "filtered-vote", "dawid-skene", "bayes"}
    assert {policy.stop for policy in grid.settings[::7]} == {"answers", "spammers"}
    for policy, right, bought in list(zip(grid.settings, grid.right, grid.answers, strict=True))[::7]:
        end = replay(policy, grid.orders[0])
        expected = chance_right(end.beliefs.probabilities, truth).sum(), len(end.answers)
        assert (right.sum(), bought.sum()) == pytest.approx(expected)


def test_a_vote_on_an_even_number_earns_half_of_its_ties():
    answers = written(*["0011"] * 2, *["0000"] * 2)
    found = calibrate(search(answers, np.zeros(4, dtype=int), 4, shuffles=1, seed=0))
    assert (found.deepest.policy, found.deepest.accuracy) == (fixed(4), 0.75)
