"""Which items get another answer now. The daemon, replay and calibration all ask here."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from orchestrator.inference.answers import Flags, Floats, Ints
from orchestrator.inference.beliefs import Beliefs
from orchestrator.inference.workers.vetting import LARGEST_RING, Suspect, Verdict
from orchestrator.policy.checks import Check, plan_checks
from orchestrator.policy.rules.base import Plan, Rounds
from orchestrator.policy.rules.supply import Supply
from orchestrator.policy.settings import Policy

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


class Progress(Rounds):
    """What the policy remembers between calls."""

    checks: tuple[Check, ...] = ()


@dataclass(frozen=True)
class Decision(Plan):
    progress: Progress
    predicted: Flags
    """Per item: it has a label from the models, and no answer."""
    doubts: Ints
    """Per item: a `Doubt`."""
    barred: dict[int, frozenset[int]]
    """For the items whose next answer checks a group, its members."""


def decide(policy: Policy, beliefs: Beliefs, supply: Supply, progress: Progress) -> Decision:
    """Safe to call at any moment, and again with nothing changed.

    Collection is over when nothing is pending and nothing is wanted.
    """
    room = np.where(supply.closed, 0, np.maximum(policy.max_answers - supply.received, 0))
    checking = plan_checks(policy, beliefs, replace(supply, closed=room == 0), progress.checks)
    checked = list(checking.barred)
    doubts = _doubts(policy, beliefs, supply, checking.unsettled)
    # More of the same would settle neither of these, and would cost up to `max_answers` for each.
    hopeless = (doubts == Doubt.UNCLEAR) | (doubts == Doubt.DISPUTED)
    closed = (room == 0) | hopeless
    closed[checked] = True
    plan = policy.rule_for(beliefs).plan(policy, beliefs, replace(supply, closed=closed), progress)
    want, need = np.where(hopeless, 0, plan.want), plan.need
    want[checked], need[checked] = 1, np.maximum(need[checked], 1)
    want = np.where(supply.pending > 0, 0, np.minimum(want, room))
    return Decision(
        want=within_allowance(policy, want, need, supply),
        need=need,
        in_doubt=(plan.in_doubt | beliefs.tied | (doubts != Doubt.NONE)) & ~beliefs.taught,
        progress=Progress(**dict(plan.progress) | {"checks": checking.checks}),
        doubts=np.where(beliefs.taught, Doubt.NONE, doubts),
        barred=checking.barred,
        predicted=beliefs.predicted & (supply.received == 0),
    )


def _doubts(policy: Policy, beliefs: Beliefs, supply: Supply, unsettled: list[Suspect]) -> Ints:
    doubts = np.full(len(supply.received), Doubt.NONE, dtype=np.int8)
    for suspect in unsettled:
        doubts[suspect.items] = np.maximum(doubts[suspect.items], _DOUBT_OF[suspect.verdict])
    if beliefs.assistance and 2 * np.count_nonzero(doubts) > np.count_nonzero(beliefs.answered):
        # The models were tried against these very workers, so their labels are no safer.
        doubts[beliefs.predicted] = doubts.max()
    if policy.parts.model.judges:
        blank = supply.received - beliefs.answered
        given_up = (supply.cannot_tell >= _UNCLEAR_AT) | (blank > LARGEST_RING)
        doubts[given_up & (blank >= _UNCLEAR_AT * beliefs.counted)] = Doubt.UNCLEAR
    return doubts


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
