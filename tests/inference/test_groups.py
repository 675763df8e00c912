"""Comparing workers in pairs."""

import numpy as np

from orchestrator.inference.workers.groups import _dense_pairs, _sparse_pairs
from tests.inference.crowds import simulated


def test_small_and_large_crowds_are_counted_alike():
    answers, _ = simulated([0.9, 0.8, 0.7, 0.6, 0, 0], [0.5, 0.3, 0.2], items=80, depth=3)
    for dense, sparse in zip(_dense_pairs(answers), _sparse_pairs(answers), strict=True):
        assert dense.any()
        np.testing.assert_array_equal(dense, sparse)
