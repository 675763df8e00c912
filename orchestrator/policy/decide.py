"""Which items get another answer now. The daemon, replay and calibration all ask here."""

from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np
from pydantic import BaseModel, ConfigDict

from orchestrator.inference import tuning
from orchestrator.inference.answers import Flags, Floats, Ints
from orchestrator.inference.vetting import LARGEST_RING, Suspect, Verdict
from orchestrator.policy import waves
from orchestrator.policy.beliefs import Beliefs
from orchestrator.policy.checks import Check, plan_checks
from orchestrator.policy.settings import Policy
from orchestrator.policy.supply import Supply

_UNCLEAR_AT = 3
"""So many answers of "can't tell" end an item, if they are also that many times its labels."""


class Doubt(IntEnum):
    """Why an item's votes cannot be taken at face value. The gravest is last."""

    NONE = 0
    UNCHECKED = 1
    AGAINST_GOLD = 2
    DISPUTED = 3
    UNCLEAR = 4


_DOUBT_OF = {
    Verdict.UNCHECKED: Doubt.UNCHECKED,
    Verdict.AGAINST_GOLD: Doubt.AGAINST_GOLD,
    Verdict.DISPUTED: Doubt.DISPUTED,
}


class Progress(BaseModel):
    """What the policy remembers between calls. Workers must keep their numbers meanwhile."""

    model_config = ConfigDict(frozen=True)

    checks: tuple[Check, ...] = ()

    # The rest is for `stop = "spammers"`.
    received: int | None = None
    """Answers in hand when the last round ended; None until every item has its first answers."""
    spammers: tuple[int, ...] = ()
    """The spammers at that moment."""
    due: dict[int, int] = {}
    """The items that this round buys for, and the answers that each had at its start."""
    stopped: bool = False


@dataclass(frozen=True)
class Decision:
    want: Ints
    """Per item: answers to order now."""
    need: Floats
    """Per item: higher is more in doubt. Ranks the orders when money is short."""
    in_doubt: Flags
    """Per item: the method would buy more if its limits, `stop` and the supply let it."""
    progress: Progress
    doubts: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int8))
    """Per item."""
    barred: dict[int, frozenset[int]] = field(default_factory=dict)
    """For the items whose next answer checks a group, its members."""


def decide(
    policy: Policy, beliefs: Beliefs, supply: Supply, progress: Progress, gold: Ints | None = None
) -> Decision:
    """Safe to call at any moment, and again with nothing changed.

    Collection is over when nothing is pending and nothing is wanted. `gold` is the one that `assess` had.
    """
    taught = np.zeros(len(supply.received), dtype=bool) if gold is None else gold >= 0
    room = np.where(supply.closed, 0, np.maximum(policy.max_answers - supply.received, 0))
    checking = plan_checks(policy, beliefs, replace(supply, closed=room == 0), progress.checks)
    checked = list(checking.barred)
    doubts = _doubts(policy, beliefs, supply, checking.unsettled)
    # More of the same would settle neither of these, and would cost up to `max_answers` for each.
    hopeless = (doubts == Doubt.UNCLEAR) | (doubts == Doubt.DISPUTED)
    has_room = (room > 0) & ~hopeless
    if policy.method == "bayes":
        need = waves.need(policy, beliefs, supply.received, taught)
        has_room[checked] = False
        wave = waves.next_wave(policy, need, has_room, supply.pending > 0, supply.batch)
        plan = Decision(
            (wave | (supply.received == 0)).astype(np.int64), need, need >= tuning.PRICE, progress
        )
    else:
        plan = _by_the_vote(policy, beliefs, supply, progress, has_room, taught)
    want, need = np.where(hopeless, 0, plan.want), plan.need
    want[checked], need[checked] = 1, np.maximum(need[checked], 1)
    want = np.where(supply.pending > 0, 0, np.minimum(want, room))
    return Decision(
        want=within_allowance(policy, want, need, supply),
        need=need,
        in_doubt=(plan.in_doubt | beliefs.tied | (doubts != Doubt.NONE)) & ~taught,
        progress=plan.progress.model_copy(update={"checks": tuple(checking.checks)}),
        doubts=np.where(taught, Doubt.NONE, doubts),
        barred=checking.barred,
    )


def _doubts(policy: Policy, beliefs: Beliefs, supply: Supply, unsettled: list[Suspect]) -> Ints:
    doubts = np.full(len(supply.received), Doubt.NONE, dtype=np.int8)
    for suspect in unsettled:
        doubts[suspect.items] = np.maximum(doubts[suspect.items], _DOUBT_OF[suspect.verdict])
    if policy.method != "vote":
        blank = supply.received - beliefs.answered
        given_up = (supply.cannot_tell >= _UNCLEAR_AT) | (blank > LARGEST_RING)
        doubts[given_up & (blank >= _UNCLEAR_AT * beliefs.counted)] = Doubt.UNCLEAR
    return doubts


def _by_the_vote(
    policy: Policy, beliefs: Beliefs, supply: Supply, progress: Progress, has_room: Flags, taught: Flags
) -> Decision:
    """The paper's rule: n answers, then one more while the vote is split. Spam is replaced."""
    missing = np.maximum(policy.n - beliefs.answered, 0)
    extra = ((beliefs.minority_share > policy.t) | (beliefs.counted == 0)).astype(np.int64)
    if policy.method != "vote":
        least = policy.n if policy.method == "dawid-skene" else min(policy.n, 2)
        extra = np.maximum(extra, least - beliefs.counted)
    extra[taught] = 0
    in_doubt = (missing > 0) | (extra > 0)
    if policy.stop == "spammers":
        extra *= has_room
        unfinished = (
            supply.pending.any() or missing[has_room].any() or extra[_unserved(progress, supply)].any()
        )
        progress = progress if unfinished else _end_round(progress, beliefs, supply, extra)
        extra *= _unserved(progress, supply)
    # Of two items that are split alike, the one with fewer votes is the less sure.
    split = np.where(beliefs.counted == 0, 1, beliefs.minority_share + 1e-3 / (beliefs.counted + 1))
    return Decision(np.where(missing > 0, missing, extra), missing + split * ~taught, in_doubt, progress)


def _unserved(progress: Progress, supply: Supply) -> Flags:
    """The daemon may buy a round in parts, and the round lasts until each of its items has had its turn."""
    at_start = np.full(len(supply.received), -1)
    at_start[list(progress.due)] = list(progress.due.values())
    return supply.received <= at_start


def _end_round(progress: Progress, beliefs: Beliefs, supply: Supply, extra: Ints) -> Progress:
    received = int(supply.received.sum())
    if progress.stopped or received == progress.received:
        return progress
    spammers = tuple(np.flatnonzero(beliefs.excluded).tolist())
    if progress.received is not None and spammers == progress.spammers:
        return Progress(received=received, spammers=spammers, stopped=True)
    due = dict(zip(np.flatnonzero(extra).tolist(), supply.received[extra > 0].tolist(), strict=True))
    return Progress(received=received, spammers=spammers, due=due)


def within_allowance(policy: Policy, want: Ints, need: Floats, supply: Supply) -> Ints:
    """Grant what is wanted in order of need, until the allowance is used up."""
    if policy.answers_per_item is None:
        return want
    allowance = int(round(policy.answers_per_item * len(want), 6))
    left = allowance - supply.received.sum() - supply.pending.sum()
    order = np.flatnonzero(want)
    order = order[np.argsort(-need[order], kind="stable")]
    granted = np.zeros_like(want)
    granted[order] = np.clip(left - (np.cumsum(want[order]) - want[order]), 0, want[order])
    return granted
