import numpy as np
import pytest

from orchestrator.inference.answers import Answers
from orchestrator.inference.workers.spammers import score_workers
from orchestrator.policy.settings import Policy, assess
from tests.inference.crowds import simulated


def score_of(confusion):
    """The score of one worker with these counts: a row per true label and a column per answer."""
    cells = [(true, given) for (true, given), count in np.ndenumerate(confusion) for _ in range(count)]
    rows = [(item, 0, given) for item, (_, given) in enumerate(cells)]
    answers = Answers.of(rows, n_items=len(rows), n_workers=1, n_labels=len(confusion))
    return score_workers(answers, np.eye(len(confusion))[[true for true, _ in cells]]).score[0]


@pytest.mark.parametrize(
    ("confusion", "score"),
    [
        ([[9, 1], [3, 7]], (0.9 + 0.7 - 1) ** 2),
        ([[90, 10], [3, 7]], (0.9 + 0.7 - 1) ** 2),
        ([[10, 0], [10, 0]], 0),
        ([[5, 5], [5, 5]], 0),
        ([[0, 10], [10, 0]], 1),
        # Squared distances between the rows: 0.72, 0.78 and 0.42, over K(K-1) = 6.
        ([[8, 2, 0], [2, 8, 0], [1, 4, 5]], (0.72 + 0.78 + 0.42) / 6),
    ],
)
def test_score_by_hand(confusion, score):
    assert score_of(confusion) == pytest.approx(score, abs=1e-6)


@pytest.mark.parametrize("confusion", [[[1, 1], [1, 1]], [[200, 0], [1, 0]]])
def test_too_few_answers_give_no_score(confusion):
    assert np.isnan(score_of(confusion))


BALANCED, SKEWED, RARE, MANY = [0.5, 0.5], [0.81, 0.19], [0.98, 0.02], [0.05] * 20
LONG_TAIL = 1 / np.arange(1, 21) ** 2 / (1 / np.arange(1, 21) ** 2).sum()


@pytest.mark.parametrize("shares", [BALANCED, SKEWED, RARE, MANY, LONG_TAIL])
def test_one_hit_is_no_reason_to_exclude_an_honest_worker(shares):
    answers, _ = simulated([0.7] * 600, shares, items=4000, depth=3)
    assert answers.per_worker().max() == 20
    assert assess(Policy(), answers).excluded.mean() <= 0.01


@pytest.mark.parametrize("shares", [BALANCED, SKEWED, RARE, MANY, LONG_TAIL])
@pytest.mark.parametrize("skill", [[0.9, 0.8, 0], [0.9, 0.9, 0.8, 0.8, 0.7, 0, 0]])
def test_a_small_crowd_loses_its_spammers_and_nobody_else(shares, skill):
    answers, _ = simulated(skill, shares, items=4000, depth=3)
    excluded, spammer = assess(Policy(), answers).excluded, np.array(skill) == 0
    assert not excluded[~spammer].any()
    assert excluded[spammer].all() or shares is RARE  # 80 positive items may be too few to be sure


@pytest.mark.parametrize("shares", [BALANCED, SKEWED])
def test_always_giving_the_common_label_is_spam(shares):
    answers, _ = simulated([0.85] * 20, shares, items=1000, depth=3)
    answers.label[answers.worker == 0] = 0
    assert np.flatnonzero(assess(Policy(), answers).excluded).tolist() == [0]


def test_vote_scores_workers_and_excludes_none():
    answers, _ = simulated([0.9, 0.8, 0], BALANCED, items=400, depth=3)
    beliefs = assess(Policy(method="vote"), answers)
    assert beliefs.worker_score[2] < 0.05
    assert not beliefs.excluded.any()


@pytest.mark.parametrize(("good", "dropped"), [(4, 0), (12, 2)])
def test_bayes_drops_weak_workers_only_from_a_crowd_that_can_spare_them(good, dropped):
    answers, _ = simulated([0.9] * good + [0.45] * 2, BALANCED, items=4000, depth=3)
    assert assess(Policy(method="bayes"), answers).excluded.sum() == dropped


@pytest.mark.parametrize("workers", [3, 7, 50])
def test_a_task_that_is_hard_for_everyone_excludes_nobody(workers):
    answers, _ = simulated([0.3] * workers, BALANCED, items=2000, depth=3)
    assert assess(Policy(), answers).excluded.mean() <= 0.02
