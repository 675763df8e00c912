"""Finding workers who answer as one, such as bots that give a single label or a ring that shares answers.

A worker model takes agreement for skill, so such a group vouches for itself. Groups are therefore found
from the raw answers, without any model.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from scipy.sparse import csr_array

from orchestrator.inference.answers import Answers, Flags, Ints
from orchestrator.inference.responses import incidence

LEAST_ITEMS = 15
"""Fewer answers than this show no habit, and a group that decides fewer items is left alone."""
_BUSIEST = 256
"""Only so many workers are compared in pairs, which keeps the work linear in the answers."""
_LOCKSTEP = 0.97
_CONSTANT = 0.95


class Likeness(Enum):
    CONSTANT = auto()
    """They give one label to nearly every item."""
    LOCKSTEP = auto()
    """They give the same answers as each other nearly every time."""
    CLOSE = auto()
    """They agree far more often than chance, as honest workers also do."""


@dataclass(frozen=True)
class Group:
    members: Ints
    likeness: Likeness


def find_groups(answers: Answers) -> list[Group]:
    """The most suspect first. No worker is in two groups."""
    counts = answers.per_worker()
    busy = np.flatnonzero(counts >= LEAST_ITEMS)
    if not len(busy) or answers.n_labels < 2:
        return []
    given = incidence(answers.worker, answers.label, (answers.n_workers, answers.n_labels))
    compared = busy[np.argsort(-counts[busy], kind="stable")[:_BUSIEST]]
    lockstep, close = _links(answers, compared)
    groups = [Group(compared[part], Likeness.LOCKSTEP) for part in _components(lockstep)]
    apart = lockstep.sum(axis=1) == 0
    groups += [Group(compared[part], Likeness.CLOSE) for part in _components(close & apart & apart[:, None])]
    # Where one label is very rare, honest workers look constant too, but agree on the exceptions.
    rest = np.setdiff1d(busy, compared[(lockstep | close).any(axis=1)])
    habits = given[rest].tocoo()
    constant = habits.data >= _CONSTANT * counts[rest][habits.row]
    workers, labels = rest[habits.row[constant]], habits.col[constant]
    return [Group(workers[labels == label], Likeness.CONSTANT) for label in np.unique(labels)] + groups


def _links(answers: Answers, workers: Ints) -> tuple[Flags, Flags]:
    """For each pair of the workers: whether they are in lockstep, and whether they are close."""
    place = np.full(answers.n_workers, -1)
    place[workers] = np.arange(len(workers))
    theirs = answers.take(place[answers.worker] >= 0)

    size, labels, row = len(workers), answers.n_labels, place[theirs.worker]
    met = incidence(row, theirs.item, (size, answers.n_items))
    cells = theirs.item.astype(np.int64) * labels + theirs.label
    chose = incidence(row, cells, (size, answers.n_items * labels))
    shared = np.maximum((met @ met.T).toarray(), 1)
    agreement = (chose @ chose.T).toarray() / shared
    # Chance is reckoned on the items that the pair shares, since those bought again are no fair sample.
    gave = (
        incidence(row * labels + theirs.label, theirs.item, (size * labels, answers.n_items)) @ met.T
    ).tocoo()
    one, label = np.divmod(gave.row, labels)
    ours, yours = (
        csr_array((gave.data, (first * size + second, label)), shape=(size * size, labels))
        for first, second in ((one, gave.col), (gave.col, one))
    )
    chance = np.clip((ours * yours).sum(axis=1).reshape(size, size) / shared**2, 0.01, 0.999)
    z = (agreement - chance) * np.sqrt(shared / (chance * (1 - chance))) * (shared >= LEAST_ITEMS)
    np.fill_diagonal(z, 0)
    # The bars on z keep a ring from being linked to any of some hundred honest workers by luck.
    return (agreement >= _LOCKSTEP) & (z >= 3.5), (agreement >= (1 + chance) / 2) & (z >= 4.5)


def _components(links: Flags) -> Iterator[Ints]:
    if links.any():
        from scipy.sparse.csgraph import connected_components  # slow to import

        _, component = connected_components(csr_array(links), directed=False)
        for number in np.flatnonzero(np.bincount(component) > 1):
            yield np.flatnonzero(component == number)
