"""Finding workers who answer as one, such as bots that give a single label or a ring that shares answers.

A worker model takes agreement for skill, so such a group vouches for itself. Groups are therefore found
from the raw answers, without any model.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from scipy.sparse import csr_array

from orchestrator.inference.answers import Answers, Flags, Floats, Ints
from orchestrator.inference.responses import incidence

LEAST_ITEMS = 15
"""Fewer answers than this show no habit, and a group that decides fewer items is left alone."""
_BUSIEST = 256
"""Only so many workers are compared in pairs, which keeps the work linear in the answers."""
_DENSE_CELLS = 250_000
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
    compared = busy[np.argsort(-counts[busy], kind="stable")[:_BUSIEST]]
    lockstep, close = _links(answers, compared)
    groups = [Group(compared[part], Likeness.LOCKSTEP) for part in _components(lockstep)]
    apart = lockstep.sum(axis=1) == 0
    groups += [Group(compared[part], Likeness.CLOSE) for part in _components(close & apart & apart[:, None])]
    # Where one label is very rare, honest workers look constant too, but agree on the exceptions.
    rest = counts >= LEAST_ITEMS
    rest[compared[(lockstep | close).any(axis=1)]] = False
    habits = np.bincount(answers.worker.astype(np.int64) * answers.n_labels + answers.label)
    workers, labels = np.divmod(np.flatnonzero(habits), answers.n_labels)
    constant = rest[workers] & (habits[habits > 0] >= _CONSTANT * counts[workers])
    workers, labels = workers[constant], labels[constant]
    return [Group(workers[labels == label], Likeness.CONSTANT) for label in np.unique(labels)] + groups


def _links(answers: Answers, workers: Ints) -> tuple[Flags, Flags]:
    """For each pair of the workers: whether they are in lockstep, and whether they are close."""
    place = np.full(answers.n_workers, -1, dtype=np.int32)
    place[workers] = np.arange(len(workers))
    theirs = answers.take(place[answers.worker] >= 0)
    theirs = replace(theirs, worker=place[theirs.worker], n_workers=len(workers))
    small = len(workers) * max(answers.n_items, len(workers)) * answers.n_labels <= _DENSE_CELLS
    shared, agreed, alike = (_dense_pairs if small else _sparse_pairs)(theirs)
    shared = np.maximum(shared, 1)
    # Chance is reckoned on the items that the pair shares, since those bought again are no fair sample.
    agreement, chance = agreed / shared, np.clip(alike / shared**2, 0.01, 0.999)
    z = (agreement - chance) * np.sqrt(shared / (chance * (1 - chance))) * (shared >= LEAST_ITEMS)
    np.fill_diagonal(z, 0)
    # The bars on z keep a ring from being linked to any of some hundred honest workers by luck.
    return (agreement >= _LOCKSTEP) & (z >= 3.5), (agreement >= (1 + chance) / 2) & (z >= 4.5)


def _dense_pairs(answers: Answers) -> tuple[Floats, Floats, Floats]:
    """Per pair of workers: the items shared, those agreed on, and their label counts there, multiplied."""
    chose = np.zeros((answers.n_labels, answers.n_workers, answers.n_items), dtype=np.float32)
    chose[answers.label, answers.worker, answers.item] = 1
    gave = chose @ chose.sum(axis=0).T
    agreed = (chose @ chose.transpose(0, 2, 1)).sum(axis=0)
    return gave.sum(axis=0), agreed, (gave * gave.transpose(0, 2, 1)).sum(axis=0)


def _sparse_pairs(answers: Answers) -> tuple[Floats, Floats, Floats]:
    """The same, in memory that follows the answers. Setting up sparse arrays takes a millisecond."""
    size, labels, row, item = answers.n_workers, answers.n_labels, answers.worker, answers.item
    met = incidence(row, item, (size, answers.n_items))
    chose = incidence(row, item.astype(np.int64) * labels + answers.label, (size, answers.n_items * labels))
    gave = (incidence(row * labels + answers.label, item, (size * labels, answers.n_items)) @ met.T).tocoo()
    one, label = np.divmod(gave.row, labels)
    ours, yours = (
        csr_array((gave.data, (first * size + second, label)), shape=(size * size, labels))
        for first, second in ((one, gave.col), (gave.col, one))
    )
    return (
        (met @ met.T).toarray(),
        (chose @ chose.T).toarray(),
        (ours * yours).sum(axis=1).reshape(size, size),
    )


def _components(links: Flags) -> Iterator[Ints]:
    if links.any():
        from scipy.sparse.csgraph import connected_components  # slow to import

        _, component = connected_components(csr_array(links), directed=False)
        for number in np.flatnonzero(np.bincount(component) > 1):
            yield np.flatnonzero(component == number)
