"""What a number of answers per item costs, when they are bought in whole HITs.

Work is counted in *levels*: level k holds the number of items that get a (k+1)th answer. One worker
cannot answer an item twice, so each level needs HITs of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from orchestrator.inference.answers import Floats, Ints


def levels_between(have: Ints, want: Ints | int) -> Floats:
    """The levels that take each item from the answers that it has to those that it should have."""
    return np.array([np.count_nonzero((have <= k) & (k < want)) for k in range(np.max(want))], dtype=float)


def assignments_for(levels: Floats, items_per_hit: int) -> int:
    return sum(ceil(round(items) / items_per_hit) for items in levels.tolist())


@dataclass(frozen=True)
class Job:
    """A set of items and the terms on which answers to them are bought."""

    items_having: Sequence[int]
    """How many items start with 0, 1, 2... answers that were bought elsewhere."""
    assignment_cents: float | None = None
    items_per_hit: int = 1
    gold_per_hit: int = 0
    currency: str = "USD"

    @property
    def items(self) -> int:
        return sum(self.items_having)

    def fixed_cents(self, answers: int) -> int | None:
        """The baseline: so many answers for every item, in HITs that keep no slot for gold."""
        return self._cents(assignments_for(self.levels([1.0] * answers), self.items_per_hit))

    def levels(self, shares: Sequence[float]) -> Floats:
        """What there is to buy, if `shares[k]` of the items should have a (k+1)th answer."""
        return np.array([sum(self.items_having[: k + 1]) * share for k, share in enumerate(shares)])

    def campaign_assignments(self, levels: Floats, rounds: float) -> float:
        """In HITs that keep their slots for gold. Each round's last HIT is half empty, on average."""
        per_hit = self.items_per_hit - self.gold_per_hit
        further_rounds = max(rounds - len(levels), 0) if levels.any() else 0
        return assignments_for(levels, per_hit) + further_rounds * (1 - 1 / per_hit) / 2

    def campaign_cents(self, levels: Floats, rounds: float) -> int | None:
        return self._cents(self.campaign_assignments(levels, rounds))

    def _cents(self, assignments: float) -> int | None:
        return None if self.assignment_cents is None else round(assignments * self.assignment_cents)
