from dataclasses import replace

import numpy as np
import pytest

from orchestrator.inference.vote import chance_right
from orchestrator.policy.audit import Audit, against_target
from orchestrator.policy.calibration.choice import calibrate
from orchestrator.policy.calibration.grid import Grid, fixed, search
from orchestrator.policy.calibration.prices import Job
from orchestrator.policy.calibration.proposal import Bought, propose
from orchestrator.policy.replay import replay
from orchestrator.policy.settings import Policy
from orchestrator.price import Price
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


def test_a_search_of_one_method_chooses_it_even_where_a_fixed_vote_is_cheaper():
    answers, truth = simulated([0.95] * 5, [0.5, 0.5], items=40, depth=4)
    found = calibrate(search(answers, truth, 4, shuffles=1, seed=0, methods=["dawid-skene"]), 0.5)
    assert {row.policy for row in found.rows if row.policy.method != "dawid-skene"} == {fixed(3), fixed(4)}
    assert (
        calibrate(replace(grid_of(FIXED | {Policy(): (90, 900)}), methods=["filtered-vote"])).choice.policy
        == Policy()
    )


def chosen(policy, depths):
    found = calibrate(replace(grid_of(FIXED | {policy: (99, 200)}), methods=[policy.method]))
    return replace(found, depths=np.array([depths]), rounds=1)


PILOT = Bought(7_000, 700, 100, taught_items=50, taught_answers=350, others_having=(200,), budget_cents=9_000)


def test_the_projection_adds_the_other_items_to_the_pilot():
    proposal = propose(chosen(Policy(n=2), [2, 2, 2, 4]), Job([300], Price(10, 100)), PILOT)
    assert (proposal.answers, proposal.cents, proposal.shortfall_cents) == (1_200, 12_000, 3_000)


def test_the_pilots_answers_do_not_come_out_of_the_other_items_allowance():
    found = chosen(Policy(method="bayes", answers_per_item=2.0), [1, 3])
    allowance = propose(found, Job([300], Price(10, 100)), PILOT).policy.answers_per_item
    assert allowance * 300 == pytest.approx(350 + 2 * 250, abs=3)


@pytest.mark.parametrize(
    ("found", "words"),
    [
        (None, "No gold was audited"),
        (Audit.of(0.99, 500), "bears out"),
        (Audit.of(0.96, 50), "too few to be sure of it"),
        (Audit.of(0.92, 50), "too few to be sure of a miss"),
        (Audit.of(0.7, 50), "was missed"),
    ],
)
def test_the_audit_is_compared_with_the_target_by_its_interval(found, words):
    assert words in against_target(found, 0.95)


def test_a_vote_on_an_even_number_earns_half_of_its_ties():
    answers = written(*["0011"] * 2, *["0000"] * 2)
    found = calibrate(search(answers, np.zeros(4, dtype=int), 4, shuffles=1, seed=0))
    assert (found.deepest.policy, found.deepest.accuracy) == (fixed(4), 0.75)
