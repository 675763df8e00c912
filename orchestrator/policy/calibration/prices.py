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
        return self._cents(answers, self.items_per_hit)

    def campaign_cents(self, answers_per_item: float) -> int | None:
        """A campaign that ends at this mean, in HITs that keep their slots for gold."""
        return self._cents(answers_per_item, self.items_per_hit - self.gold_per_hit)

    def _cents(self, depth: float, per_hit: int) -> int | None:
        if self.assignment_cents is None:
            return None
        levels = [sum(self.items_having[: k + 1]) * min(depth - k, 1) for k in range(ceil(depth))]
        return round(assignments_for(np.array(levels), per_hit) * self.assignment_cents)
