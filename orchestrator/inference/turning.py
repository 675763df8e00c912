"""Finding workers who stop trying, so that their later answers can be judged apart from their good ones."""

from dataclasses import replace

import numpy as np

from orchestrator.inference.answers import Answers, Ints

_LEAST_STRETCH = 20
_SURE = 4.5
"""In standard errors. It is high because every point in every worker's record is tried."""


def split_at_turns(answers: Answers) -> tuple[Answers, Ints]:
    """The answers, with those after a turn given to an extra worker, and whose stand-in each extra is.

    The answers must be in order of arrival. A turn is where a worker begins to be outvoted more often than
    the others on the same items. Later HITs hold harder items, and this comparison allows for that.
    """
    counts = answers.per_worker()
    if counts.max(initial=0) < 2 * _LEAST_STRETCH:
        return answers, np.empty(0, dtype=np.int64)
    votes = answers.votes()
    total = np.maximum(answers.per_item(), 1)
    usual = np.einsum("ik,ik->i", votes, votes) / total
    lag = (usual[answers.item] - votes[answers.item, answers.label]) / total[answers.item]

    order = np.argsort(answers.worker, kind="stable")
    worker, lag = answers.worker[order], lag[order]
    starts = np.cumsum(counts) - counts
    mean = (np.bincount(worker, lag, answers.n_workers) / np.maximum(counts, 1))[worker]
    lag -= mean
    variance = np.bincount(worker, lag**2, answers.n_workers) / np.maximum(counts, 1)
    before = np.arange(len(order)) - starts[worker]
    after = counts[worker] - before
    excess = lag - np.cumsum(lag)  # each worker's lags sum to 0, so this is the sum from here to their end
    z = excess / np.sqrt(np.maximum(variance[worker] * before * after / counts[worker], 1e-3))
    was_sound = mean - excess / np.maximum(before, 1) < (mean + excess / after) / 4
    z[(np.minimum(before, after) < _LEAST_STRETCH) | ~was_sound] = 0

    turned = np.unique(worker[z > _SURE])
    renamed = answers.worker.copy()
    for extra, who in enumerate(turned.tolist(), start=answers.n_workers):
        record = slice(starts[who], starts[who] + counts[who])
        renamed[order[record][z[record].argmax() :]] = extra
    return replace(answers, worker=renamed, n_workers=answers.n_workers + len(turned)), turned
