"""Putting items into HITs so that nobody is offered an item twice, and somebody is left to do each.

A HIT is closed to everyone who has answered any of its items. Each item added therefore shuts out
more of the crowd, and in a small crowd soon all of it.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from math import ceil

MAX_ASSIGNMENTS = 9
"""A larger HIT pays a surcharge, and a smaller one cannot grow past this."""

_PACKS_TRIED = 50
_USUAL_SHARE = 0.5
_LEAST_SHARE = 0.15
"""Of the workers who could answer an item, the share that must be able to take its HIT."""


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

    def take_spare(self, order: Order) -> bool:
        """Add an item that is only worth a free slot, if the others keep the workers that they need."""
        return self.take(order, 0)

    def take(self, order: Order, share: float = _USUAL_SHARE) -> bool:
        """Add the item if it fits, and if every item keeps its share of the workers who could answer it."""
        capacity = min(self.capacity, order.pack_limit or self.capacity)
        barred = self.barred | order.barred
        free = len(self.crowd) - len(order.barred & self.crowd)
        needs = max(order.answers, ceil(share * free)) if share else 1
        must_keep = max(self.must_keep, free if order.alone else min(free, needs))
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


def pack(
    orders: Iterable[Order], crowd: frozenset[int], capacity: int, room: int, *, tight: bool = False
) -> list[Pack]:
    """Neediest pack first. With `tight`, short HITs are worth joining even if few workers can take them."""
    empty = partial(Pack, crowd, capacity, room)
    packs = _first_fit(orders, empty, _USUAL_SHARE)
    if tight and len(short := [each for each in packs if not each.full]) > 1:
        left = [order for each in short for order in each.orders]
        joined = min(_first_fit(left, empty, _LEAST_SHARE), _by_taker(left, empty), key=len)
        if len(joined) < len(short):
            packs = [each for each in packs if each.full] + joined
    return sorted(packs, key=lambda candidate: -candidate.priority)


def _first_fit(orders: Iterable[Order], empty: Callable[[], Pack], share: float) -> list[Pack]:
    """With items that the same workers have answered side by side."""
    packs: list[Pack] = []
    unfilled: list[Pack] = []
    for order in sorted(orders, key=lambda order: (-order.answers, sorted(order.barred))):
        chosen = next((candidate for candidate in unfilled if candidate.take(order, share)), None)
        if chosen is None:
            chosen = empty()
            chosen.take(order, share)
            packs.append(chosen)
            unfilled.append(chosen)
        unfilled = [candidate for candidate in unfilled[-_PACKS_TRIED:] if not candidate.full]
    return packs


def _by_taker(orders: list[Order], empty: Callable[[], Pack]) -> list[Pack]:
    """Build each HIT around the worker who could answer most of what is left, hardest items first."""
    packs: list[Pack] = []
    left = sorted(orders, key=lambda order: (-order.answers, -len(order.barred)))
    while left:
        chosen = empty()
        answered = Counter(worker for order in left for worker in order.barred)
        taker = min(chosen.crowd - left[0].barred, key=answered.__getitem__, default=None)
        left = [order for order in left if taker in order.barred or not chosen.take(order, _LEAST_SHARE)]
        packs.append(chosen)
    return packs
