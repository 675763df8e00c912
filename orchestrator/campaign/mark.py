"""What a campaign writes about itself on the marketplace, and how that is spelt.

It goes in the description of the campaign's qualification, the one thing there that outlasts its HITs.
Workers may see it, so it holds nothing but counts and hashes.
"""

import re
from dataclasses import dataclass

_PURCHASES = re.compile(r"\((\d{1,12})\)$")
_DETAILS = re.compile(r"\[job (\w*); items ([\w ]*); turn (\d{1,12}) (\w*); books (\d{1,12}) (\d{1,12})\]")


@dataclass(frozen=True)
class Mark:
    job: str = ""
    """A hash of the campaign's name and questions. Empty while it has ordered nothing."""
    items: tuple[str, ...] = ()
    """Hashes of a sample of its items."""
    turn: int = 0
    claim: str = ""
    """The latest turn at buying, and the claim that won it."""
    entry: int = 0
    assignment: int = 0
    """The ids of the store's latest ledger entry and latest assignment."""
    purchases: int = 0

    @classmethod
    def parse(cls, description: str) -> "Mark":
        purchases = int(count[1]) if (count := _PURCHASES.search(description)) else 0
        if not (details := _DETAILS.search(description)):
            return cls(purchases=purchases)
        job, items, turn, claim, entry, assignment = details.groups()
        return cls(job, tuple(items.split()), int(turn), claim, int(entry), int(assignment), purchases)

    def __str__(self) -> str:
        return (
            f"[job {self.job}; items {' '.join(self.items)}; turn {self.turn} {self.claim};"
            f" books {self.entry} {self.assignment}] ({self.purchases})"
        )

    def trails(self, other: "Mark") -> bool:
        return (
            self.turn < other.turn
            or self.entry < other.entry
            or self.assignment < other.assignment
            or self.purchases < other.purchases
        )
