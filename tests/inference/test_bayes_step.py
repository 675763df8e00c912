from math import exp, log

import numpy as np
import pytest

from orchestrator.inference import bayes, tuning
from tests.inference.crowds import written


def test_one_step_on_paper(monkeypatch):
    """Two workers agree on two items, one of each label. By symmetry the label shares are even."""
    monkeypatch.setattr(tuning, "STEPS", 1)
    # The start: a worker who knows 60% of items is right 4 times to 1, so two votes give 16 to 1.
    start = 16 / 17
    crowd = (4 * start + 30 * 0.8) / (4 + 30)
    worker = (start + 15 * crowd) / (1 + 15)  # from their one other answer
    # On the other item they gave the other label, which counts against this one under either truth.
    if_true = 2 * worker / (1 - start + 2)
    if_false = 2 * (1 - worker) / (start + 2)
    odds = exp(2 * (0.85 * log(if_true / if_false) + 0.15 * log(crowd / (1 - crowd))))
    right = odds / (1 + odds)
    assert right == pytest.approx(0.9755, abs=1e-4)
    expected = [[right, 1 - right], [1 - right, right]]
    assert bayes.posterior(written("00", "11")) == pytest.approx(np.array(expected), abs=1e-5)
