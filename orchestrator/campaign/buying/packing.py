"""Putting items into HITs so that nobody is offered an item twice, and somebody is left to do each.

A HIT is closed to everyone who has answered any of its items. Each item added therefore shuts out
more of the crowd, and in a small crowd soon all of it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

MAX_ASSIGNMENTS = 9
"""A larger HIT pays a surcharge, and a smaller one cannot grow past this."""

_PACKS_TRIED = 50


@dataclass(frozen=True, slots=True)
class Order:
    """Answers wanted for one item."""

    item: int
    answers: int
    priority: float
    size: int
    barred: frozenset[int] = frozenset()
    alone: bool = False
    pack_limit: int | None = None


@dataclass
class Pack:
    """The items of one new HIT. `crowd` is the workers known to be about."""

    crowd: frozenset[int]
    capacity: int
    room: int
    orders: list[Order] = field(default_factory=list)
    barred: frozenset[int] = frozenset()
    must_keep: int = 0

    @property
    def assignments(self) -> int:
        return min(MAX_ASSIGNMENTS, *(order.answers for order in self.orders))

    @property
    def priority(self) -> float:
        return max(order.priority for order in self.orders)

    @property
    def full(self) -> bool:
        """Whether waiting for more items would gain nothing."""
        return len(self.orders) >= self.capacity or self.room < min(order.size for order in self.orders)

    def take(self, order: Order) -> bool:
        """Add the item if it fits, and if every item keeps half of the workers who could answer it."""
        capacity = min(self.capacity, order.pack_limit or self.capacity)
        barred = self.barred | order.barred
        free = len(self.crowd) - len(order.barred & self.crowd)
        must_keep = max(
            self.must_keep, free if order.alone else min(free, max(order.answers, (free + 1) // 2))
        )
        kept = len(self.crowd) - len(barred & self.crowd)
        if self.orders and (len(self.orders) >= capacity or order.size > self.room or kept < must_keep):
            return False
        self.orders.append(order)
        self.capacity, self.room, self.barred, self.must_keep = (
            capacity,
            self.room - order.size,
            barred,
            must_keep,
        )
        return True


def pack(orders: Iterable[Order], crowd: frozenset[int], capacity: int, room: int) -> list[Pack]:
    """First fit, with items that the same workers have answered side by side. Neediest pack first."""
    packs: list[Pack] = []
    unfilled: list[Pack] = []
    for order in sorted(orders, key=lambda order: (-order.answers, sorted(order.barred))):
        chosen = next((candidate for candidate in unfilled if candidate.take(order)), None)
        if chosen is None:
            chosen = Pack(crowd, capacity, room)
            chosen.take(order)
            packs.append(chosen)
            unfilled.append(chosen)
        unfilled = [candidate for candidate in unfilled[-_PACKS_TRIED:] if not candidate.full]
    return sorted(packs, key=lambda candidate: -candidate.priority)
