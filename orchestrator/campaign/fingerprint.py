"""What a campaign is known by when its state is missing: its name, its questions and its items."""

import heapq
import json
from dataclasses import dataclass
from hashlib import sha256

from sqlmodel import select

from orchestrator.campaign.mark import Mark
from orchestrator.campaign.situation import Records
from orchestrator.campaign.store import campaign_row
from orchestrator.campaign.tables import Item

_SAMPLE_SIZE = 32
_HASH_LENGTH = 10


@dataclass(frozen=True)
class Fingerprint:
    job: str
    items: frozenset[str]
    sample: tuple[str, ...]

    def matches(self, mark: Mark) -> bool:
        """Whether this campaign asks the marked one's questions about most of its items."""
        return mark.job == self.job and 2 * len(self.items.intersection(mark.items)) > len(mark.items)


def fingerprint_of(records: Records) -> Fingerprint:
    """Gold stays out of the sample, since different batches often share it."""
    with records.database.read() as session:
        asked = json.dumps([records.settings.name, campaign_row(session).questions], sort_keys=True)
        hashes = {item: digest[:_HASH_LENGTH] for item, digest in session.exec(select(Item.id, Item.digest))}
    is_gold, items = records.known.is_gold, frozenset(hashes.values())
    sampled = {digest for item, digest in hashes.items() if not is_gold[item]} or items
    job = sha256(asked.encode()).hexdigest()[: 2 * _HASH_LENGTH]
    return Fingerprint(job, items, tuple(heapq.nsmallest(_SAMPLE_SIZE, sampled)))
