"""How far workers agree with each other, beyond chance."""

from collections.abc import Iterable

import numpy as np

from orchestrator.inference.answers import Answers, Floats


def krippendorff_alpha(answers: Answers) -> float | None:
    """Nominal alpha. None until some item has two answers and two labels are in use."""
    votes = answers.votes()
    votes = votes[votes.sum(axis=1) > 1].astype(np.float64)
    sizes, totals = votes.sum(axis=1), votes.sum(axis=0)
    unequal_by_chance = totals.sum() ** 2 - (totals**2).sum()
    if unequal_by_chance == 0:
        return None
    unequal = ((sizes**2 - (votes**2).sum(axis=1)) / (sizes - 1)).sum()
    return float(1 - (totals.sum() - 1) * unequal / unequal_by_chance)


def interval_alpha(answers: Answers, columns: Iterable[Floats]) -> float | None:
    """Alpha on squared distances. Each column holds one coordinate of every answer."""
    sizes = answers.per_item()
    paired = sizes[answers.item] > 1
    item, within, overall = answers.item[paired], 0.0, 0.0
    if not len(item):
        return None
    for column in columns:
        values = column[paired] - column[paired].mean()
        means = np.bincount(item, values, answers.n_items) / np.maximum(sizes, 1)
        within += float((values - means[item]) ** 2 @ (sizes[item] / (sizes[item] - 1)))
        overall += float(values @ values) * len(item) / (len(item) - 1)
    return 1 - within / overall if overall > 1e-12 else None


def ordinal_alpha(answers: Answers) -> float | None:
    """Alpha for labels that are in order, where distance is the number of answers that lie between two."""
    answers = answers.take(answers.per_item()[answers.item] > 1)
    _, level, counts = np.unique(answers.label, return_inverse=True, return_counts=True)
    return interval_alpha(answers, [(np.cumsum(counts) - counts / 2)[level]])
