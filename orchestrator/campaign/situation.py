"""One consistent reading of the store, with the policy's verdict on it. It changes nothing."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from sqlmodel import Session, col, select

from orchestrator.campaign.evidence import Evidence
from orchestrator.campaign.known import Known, load_known
from orchestrator.campaign.settings import Settings
from orchestrator.campaign.store import campaign_row
from orchestrator.campaign.tables import Campaign, Hit, Item, Stage, Standing, State, Worker
from orchestrator.database import Database
from orchestrator.inference.answers import Flags, Floats, Ints
from orchestrator.policy.decide import Decision, Progress, decide, within_allowance
from orchestrator.policy.states import ItemState, item_states
from orchestrator.policy.supply import Supply

NO_WORKERS_LEFT = "no_workers_left"
_ANY_NUMBER = 10**9


def open_hits(session: Session) -> list[Hit]:
    """The HITs from which answers are still due."""
    live = col(Hit.stage).in_([Stage.PLANNED, Stage.POSTED, Stage.CLOSING])
    return list(session.exec(select(Hit).where(live, Hit.received < Hit.ordered).order_by(col(Hit.id))))


class Records:
    """A campaign's store together with its files. Items are numbered by their place in `names`."""

    def __init__(self, settings: Settings, database: Database, more_own: Path | None = None) -> None:
        self.settings, self.more_own = settings, more_own
        self.database = database
        with database.read() as session:
            self.uid = campaign_row(session).uid
            self.names = list(session.exec(select(Item.name).order_by(col(Item.id))))
        self.known: Known = load_known(settings, self.names, more_own)
        self.evidence = Evidence(settings, self.known)

    def read(self) -> "Situation":
        with self.database.read() as session:
            campaign = campaign_row(session)
            hits = open_hits(session)
            standings = {row.item_id: row for row in session.exec(select(Standing))}
            revealed = {item: row.revealed for item, row in standings.items() if row.revealed is not None}
            self.evidence.refresh(session, revealed)
            workers = list(session.exec(select(Worker).order_by(col(Worker.id))))
        return Situation(self, campaign, hits, standings, workers[: self.evidence.n_workers])


@dataclass(frozen=True)
class Situation:
    """Valid until the next `Records.read`. With several questions, an item is in doubt while any is."""

    records: Records
    campaign: Campaign
    hits: list[Hit]
    standings: dict[int, Standing]
    workers: list[Worker]

    @cached_property
    def pending(self) -> Ints:
        pending = np.zeros(len(self.records.names), dtype=np.int64)
        for hit in self.hits:
            pending[hit.items] += hit.ordered - hit.received
        return pending

    @cached_property
    def crowd(self) -> Flags:
        """Per worker: has worked on this campaign, and is still welcome to."""
        return np.asarray((self._last_seen_at > 0) & ~self.records.evidence.excluded)

    @cached_property
    def known_left(self) -> Ints:
        """Per item: how many of that crowd have not answered it."""
        evidence = self.records.evidence
        answered = evidence.rows[self.crowd[evidence.rows[:, 1]], 0]
        return np.asarray(self.crowd.sum() - np.bincount(answered, minlength=evidence.n_items))

    @property
    def workers_seen(self) -> int:
        return int(np.count_nonzero(self._last_seen_at))

    @property
    def newcomers(self) -> int:
        """How many people have yet to come, as `crowd_size` tells."""
        return max((self.records.settings.workers.crowd_size or _ANY_NUMBER) - self.workers_seen, 0)

    @cached_property
    def workers_left(self) -> Ints:
        """Per item: how many people could still answer it, newcomers included."""
        return self.known_left + self.newcomers

    @cached_property
    def closed(self) -> dict[int, str]:
        """The items that can have no more answers, and why."""
        evidence = self.records.evidence
        exhausted = np.flatnonzero((self.workers_left == 0) & (evidence.received == evidence.stored))
        stored = {item: reason for item, row in self.standings.items() if (reason := self._closure(row))}
        if "removed" in stored.values() and not self.workers_seen:
            # Removed before anyone could answer: it is the task that was turned down, not those items.
            return dict.fromkeys(range(evidence.n_items), "removed")
        return dict.fromkeys(exhausted.tolist(), NO_WORKERS_LEFT) | stored

    def _closure(self, standing: Standing) -> str | None:
        """An item that ran out of workers reopens when someone who could answer it turns up."""
        evidence, item = self.records.evidence, standing.item_id
        paid_for = evidence.stored[item] + standing.repeats
        if standing.repeats and paid_for >= self.records.settings.policy.max_answers:
            return "at_limit"
        if standing.closed == NO_WORKERS_LEFT:
            since = np.flatnonzero(self.crowd & (self._last_seen_at > standing.closed_at))
            if len(since) > evidence.stored[item] or not evidence.workers_of(item).issuperset(since.tolist()):
                return None
        return standing.closed

    @cached_property
    def _last_seen_at(self) -> Floats:
        return np.array([worker.last_seen_at or 0 for worker in self.workers], dtype=np.float64)

    @cached_property
    def buyable(self) -> Flags:
        buyable = ~self.records.known.is_own
        buyable[list(self.closed)] = False
        return buyable

    @cached_property
    def supply(self) -> Supply:
        settings = self.records.settings
        batch = settings.task.items_per_hit - settings.gold_per_hit * bool(self.records.known.is_taught.any())
        people = self.workers_seen + self.newcomers
        return Supply(self.records.evidence.received, self.pending, ~self.buyable, batch, people)

    @cached_property
    def decisions(self) -> list[Decision]:
        settings, evidence = self.records.settings, self.records.evidence
        supplies = [replace(self.supply, cannot_tell=count) for count in evidence.cannot_tell]
        progress = self.campaign.progress or [{}] * len(evidence.beliefs)
        return [
            decide(settings.policy, beliefs, supply, Progress.model_validate(remembered), taught)
            for beliefs, supply, remembered, taught in zip(
                evidence.beliefs, supplies, progress, self.records.known.taught, strict=True
            )
        ]

    @cached_property
    def want(self) -> Ints:
        """An answer serves every question, so the allowance is for all of them together."""
        want = np.max([decision.want for decision in self.decisions], axis=0)
        return within_allowance(self.records.settings.policy, want, self.need, self.supply)

    def barred_from(self, item: int) -> frozenset[int]:
        """Those who have answered the item, and any group that its next answer is to check."""
        checked = (decision.barred.get(item, ()) for decision in self.decisions)
        return self.records.evidence.workers_of(item).union(*checked)

    @cached_property
    def need(self) -> Floats:
        return np.asarray(np.max([decision.need for decision in self.decisions], axis=0))

    def reason(self, item: int) -> str:
        """Why the item gets another answer, in words."""
        records = self.records
        policy, asked = records.settings.policy, records.settings.task.asked
        index = max(
            range(len(asked)), key=lambda q: (self.decisions[q].want[item], self.decisions[q].need[item])
        )
        beliefs, votes = records.evidence.beliefs[index], records.evidence.votes(item, index)
        tally = ", ".join(
            f"{label} {count}" for label, count in zip(asked[index].labels, votes, strict=True) if count
        )
        if not self.want[item]:
            cause = "a spare slot or the calibration pilot"
        elif any(item in decision.barred for decision in self.decisions):
            cause = "to check a group of workers who answer alike"
        elif policy.method == "bayes":
            cause = "among the least certain items"
        elif tally and beliefs.minority_share[item] > policy.t:
            cause = f"minority share {beliefs.minority_share[item]:.2f} is above {policy.t:g}"
        else:
            cause = "to replace answers that do not count"
        prefix = f"{asked[index].name}: " if len(asked) > 1 else ""
        return f"{prefix}{tally or 'no vote counts'}; {cause}"

    @cached_property
    def item_states(self) -> list[str]:
        """For each item, that it is open or why it ended. Later lines overrule earlier ones."""
        known = self.records.known
        policy, state = self.records.settings.policy, State(self.campaign.state)
        if not state.finished:
            otherwise = ItemState.OPEN
        elif state is State.STOPPED:
            otherwise = ItemState.STOPPED
        elif state is State.OUT_OF_BUDGET or policy.answers_per_item is not None:
            otherwise = ItemState.OUT_OF_BUDGET
        else:
            otherwise = ItemState.AT_LIMIT
        states = item_states(policy, self.decisions, self.supply, otherwise=otherwise, closed=self.closed)
        states[(known.gold >= 0).all(axis=0)] = ItemState.GOLD.value
        states[known.is_own] = ItemState.OWN.value
        return list(states)
