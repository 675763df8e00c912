"""How `bayes` buys: one answer each, then in waves for the items where another does most good."""

from math import ceil

import numpy as np

from orchestrator.inference import tuning
from orchestrator.inference.answers import Flags, Floats, Ints
from orchestrator.inference.beliefs import Beliefs
from orchestrator.policy.rules.base import Limits, Plan, Rounds
from orchestrator.policy.rules.supply import Supply

_USUAL_ANSWERS = 3


class Waves:
    ignores = frozenset({"n", "t", "s", "stop"})
    spends_allowance = True

    def first_answers(self, policy: Limits) -> int:
        return 1

    def plan(self, policy: Limits, beliefs: Beliefs, supply: Supply, progress: Rounds) -> Plan:
        need = _need(policy, beliefs, supply.received)
        wave = next_wave(policy, need, ~supply.closed, supply.pending > 0, supply.batch)
        return Plan((wave | (supply.received == 0)).astype(np.int64), need, need >= tuning.PRICE, progress)

    def why(self, policy: Limits, beliefs: Beliefs, item: int) -> str:
        return "among the least certain items"


def _need(policy: Limits, beliefs: Beliefs, received: Ints) -> Floats:
    """Per item: the chance that its label is wrong, discounted by the answers already spent on it."""
    doubt = (1 - beliefs.probabilities.max(axis=1)) / np.maximum(received, 1) ** tuning.FATIGUE
    # Only a second answer can show that the model trusts a worker too far.
    doubt = np.where(beliefs.heard < 2, doubt + tuning.PRICE, doubt)
    allowance = (policy.answers_per_item or _USUAL_ANSWERS) * len(received)
    gold_answers = min(tuning.GOLD_ANSWERS, tuning.GOLD_SHARE * allowance / max(beliefs.taught.sum(), 1))
    doubt = np.where(beliefs.taught, received < gold_answers, doubt)
    return np.where(received == 0, doubt + 2, doubt)


def next_wave(policy: Limits, need: Floats, has_room: Flags, waiting: Flags, batch: int) -> Flags:
    """The neediest items that are not waiting for an answer.

    Those that are waiting keep their place in the ranking. Otherwise whatever came back first would
    be bought again, however settled.
    """
    candidates = np.flatnonzero(has_room & (need > 0))
    hits = ceil(tuning.WAVE_SHARE * len(need) / batch)
    chosen = candidates[np.argsort(-need[candidates], kind="stable")][: hits * batch]
    if policy.answers_per_item is None:
        # Answers are paid for by the HIT, so it is the HIT that has to be worth its price.
        hit = np.arange(len(chosen)) // batch
        chosen = chosen[(np.bincount(hit, need[chosen] - tuning.PRICE) >= 0)[hit]]
    chosen = chosen[~waiting[chosen]]
    if waiting.any():
        chosen = chosen[: len(chosen) // batch * batch]
    wave = np.zeros(len(need), dtype=bool)
    wave[chosen] = True
    return wave
