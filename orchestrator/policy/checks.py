"""Asking outsiders about a few of a suspect group's items, until the group is borne out or found out."""

from dataclasses import dataclass, field

import numpy as np
from pydantic import BaseModel, ConfigDict

from orchestrator.inference.answers import Ints
from orchestrator.inference.beliefs import Beliefs
from orchestrator.inference.workers.groups import Likeness
from orchestrator.inference.workers.vetting import CONFIRMING, LARGEST_RING, Suspect, Verdict
from orchestrator.policy.rules.supply import Supply
from orchestrator.policy.settings import Policy

_COST_SHARE = 0.05
_SAMPLE = 20
_ROUNDS = 3


class Check(BaseModel):
    """What is remembered of one group's check."""

    model_config = ConfigDict(frozen=True)

    members: frozenset[int]
    sample: dict[int, int]
    """The items that outsiders are asked about, and the answers that each had when it was chosen."""


@dataclass
class Checking:
    checks: list[Check] = field(default_factory=list)
    barred: dict[int, frozenset[int]] = field(default_factory=dict)
    """The items that get an outsider's answer now, and who may not give it."""
    unsettled: list[Suspect] = field(default_factory=list)
    """The groups whose items must not be called agreed."""


def plan_checks(policy: Policy, beliefs: Beliefs, supply: Supply, earlier: tuple[Check, ...]) -> Checking:
    plan = Checking()
    for suspect in beliefs.suspects:
        members = frozenset(suspect.group.members.tolist())
        sample = next((check.sample for check in earlier if _is_about(check, members, beliefs)), {})
        size, rounds = _affordable(policy, suspect, supply)
        done = _rounds_done(dict(list(sample.items())[:size]), supply.received)
        contradicted = suspect.compared >= 0.75 * size and suspect.agreement < CONFIRMING
        if contradicted or suspect.verdict is not Verdict.UNCHECKED:
            # This is no routine check any more: the items are in doubt. Find enough people to outnumber it.
            rounds, passed = LARGEST_RING + 2, False
            size = _whole_hits(_SAMPLE, supply.batch) * (1 + done // _ROUNDS)
            if suspect.verdict is not Verdict.UNCHECKED and suspect.outsiders > len(members) + 2:
                rounds = _ROUNDS + 1
        else:
            # Outsiders who confirm it perfectly become members, and then only the rounds tell.
            passed = suspect.compared >= 0.75 * size or done >= rounds
        if not (passed or _is_the_team(suspect, supply)):
            plan.unsettled.append(suspect)
            if done < rounds and _can_be_checked(suspect, supply):
                sample = _topped_up(sample, size, suspect, beliefs, supply)
                if not supply.pending[list(sample)].any():
                    plan.barred |= dict.fromkeys(_next_round(sample, supply), members)
        plan.checks.append(Check(members=members, sample=sample))
    return plan


def _is_about(check: Check, members: frozenset[int], beliefs: Beliefs) -> bool:
    """With models, a group that grows is checked afresh.

    Their first round is so small that a ring's other members come later, and would pass for outsiders.
    """
    if beliefs.assistance and len(members) <= LARGEST_RING:
        return members <= check.members
    return bool(check.members & members)


def _affordable(policy: Policy, suspect: Suspect, supply: Supply) -> tuple[int, int]:
    """The items and rounds of a routine check: 5% of the group's answers, or one first-round HIT's."""
    share = int(_COST_SHARE * supply.received[suspect.items].sum())
    answers = max(share, policy.first_answers * supply.batch)
    size = _whole_hits(min(_SAMPLE, max(answers, 2)), supply.batch)
    return min(size, len(suspect.items)), min(max(answers // max(size, supply.batch), 1), _ROUNDS)


def _whole_hits(items: int, batch: int) -> int:
    return items if batch > items else items - items % batch


def _rounds_done(sample: dict[int, int], received: Ints) -> int:
    return int(np.median(received[list(sample)] - list(sample.values()))) if sample else 0


def _is_the_team(suspect: Suspect, supply: Supply) -> bool:
    """Most of a crowd of known size, all of whom have had their say, with nothing else against it."""
    people = len(suspect.group.members)
    return (
        suspect.verdict is Verdict.UNCHECKED
        and suspect.group.likeness is not Likeness.CONSTANT
        and people + suspect.outsiders >= supply.people
        and 2 * people > supply.people
    )


def _can_be_checked(suspect: Suspect, supply: Supply) -> bool:
    """A whole crowd that differs from the gold is for the user to look into, not for a newcomer."""
    people = len(suspect.group.members)
    return people < supply.people and (people <= LARGEST_RING or suspect.group.likeness is Likeness.CONSTANT)


def _topped_up(
    sample: dict[int, int], size: int, suspect: Suspect, beliefs: Beliefs, supply: Supply
) -> dict[int, int]:
    """Gold first, as it can show who is right, and then items that may need another answer anyway."""
    if len(sample) >= size:
        return sample
    items = np.random.default_rng(0).permutation(np.setdiff1d(suspect.items, list(sample)))
    items = items[~supply.closed[items] & (supply.pending[items] == 0)]
    if len(sample) + len(items) < size and supply.pending[suspect.items].any():
        return sample
    items = items[np.lexsort((supply.received[items] > 1, ~beliefs.taught[items]))][: size - len(sample)]
    return sample | dict(zip(items.tolist(), supply.received[items].tolist(), strict=True))


def _next_round(sample: dict[int, int], supply: Supply) -> list[int]:
    """Nothing once most of the sample can get no answer, since another sample would fare no better."""
    items = [item for item in sample if not supply.closed[item]]
    return items if 2 * len(items) > len(sample) else []
