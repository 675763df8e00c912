"""The bound behind a certificate."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import nbinom

from orchestrator.policy import certificate
from orchestrator.policy.certificate import Design, allowed_errors, choose_design, draw, standing


def walks(label, confidence, wrong, runs):
    design = choose_design(confidence, allowed_errors(len(label), 0.95))
    for seed in range(runs):
        sampled, rank = draw(design, len(label), seed)
        yield standing(design, label, confidence, rank, sampled, wrong & sampled)


@pytest.mark.parametrize(("items", "target", "allowed"), [(100, 0.9, 10), (19, 0.95, 0), (1923, 0.95, 96)])
def test_the_allowed_errors_are_exact(items, target, allowed):
    assert allowed_errors(items, target) == allowed


@pytest.mark.parametrize("allowed", [1, 10, 500])
def test_all_draws_together_risk_five_percent_at_most(allowed):
    designs = [choose_design(np.linspace(0.6, 1, 20 * allowed), allowed, earlier) for earlier in range(6)]
    risks = [nbinom.cdf(each.sample_errors, allowed + 1, 1 - each.rate) for each in designs]
    assert risks[0] == pytest.approx(0.04)
    assert sum(risks) <= 0.05


def test_over_every_possible_sample_the_learnt_order_keeps_the_exact_bound():
    design = Design(allowed_errors=2, sample_errors=1, rate=0.6)
    label, confidence = np.arange(10) % 3, np.linspace(0.95, 0.8, 10)
    wrong = np.array([1, 0, 1, 1, 1, 0, 0, 1, 1, 1], dtype=bool)
    false = 0
    for sampled in map(np.array, product([False, True], repeat=10)):
        stands = standing(design, label, confidence, np.arange(10), sampled, wrong & sampled)
        false += np.where(sampled, 0.6, 0.4).prod() * ((stands & wrong).sum() > 2)
    assert false == pytest.approx(nbinom.cdf(1, 3, 0.4))


def test_confidence_that_points_the_wrong_way_costs_effort_and_no_truth():
    confidence, wrong = np.linspace(1, 0.9, 400), np.arange(400) < 60
    left = [(stands & wrong).sum() for stands in walks(np.zeros(400, dtype=int), confidence, wrong, 1000)]
    assert 0 < np.mean(np.array(left) > 20) <= 0.06


def test_a_label_whose_confidence_proves_hollow_moves_back():
    label, confidence = np.arange(2000) % 2, np.full(2000, 0.9)
    wrong = (label == 1) & (np.random.default_rng(0).random(2000) < 0.4)
    spared = np.mean(list(walks(label, confidence, wrong, 10)), axis=0)
    assert spared[label == 0].mean() > 2 * spared[label == 1].mean()


def test_a_larger_set_needs_a_smaller_share_sampled():
    small, large = (choose_design(np.full(items, 0.99), items // 20) for items in (1_000, 100_000))
    assert large.rate < small.rate / 3


def test_the_estimate_is_close_when_the_confidence_is_honest():
    random = np.random.default_rng(0)
    confidence = random.beta(8, 1, 4000)
    wrong = random.random(4000) > confidence
    reviews = np.mean([(~stands).sum() for stands in walks(np.zeros(4000, dtype=int), confidence, wrong, 30)])
    honest, flattering = certificate.expected_reviews(choose_design(confidence, 200), confidence)
    assert honest == pytest.approx(reviews, rel=0.15)
    assert flattering > reviews
