"""How ratings and ticks are bought: n answers, then one more at a time while the model is in doubt."""

import numpy as np

from orchestrator.inference import tuning
from orchestrator.inference.beliefs import Beliefs
from orchestrator.policy.rules.base import Limits, Plan, Rounds
from orchestrator.policy.rules.supply import Supply
from orchestrator.policy.rules.waves import next_wave


class UntilSure:
    """An allowance goes to the most doubtful items first. It is all spent, unless a `width` says enough."""

    ignores = frozenset({"t", "stop"})
    spends_allowance = True

    def first_answers(self, policy: Limits) -> int:
        return policy.n

    def plan(self, policy: Limits, beliefs: Beliefs, supply: Supply, progress: Rounds) -> Plan:
        assert beliefs.doubt is not None
        missing = np.maximum(min(policy.n, policy.max_answers) - beliefs.answered, 0)
        lacking = beliefs.counted < min(policy.n, 2)
        unsure = ((beliefs.doubt > 1) | lacking) & ~beliefs.taught
        gain = beliefs.doubt / np.maximum(supply.received, 1) ** tuning.FATIGUE
        need = np.where(lacking, 1, gain / (1 + gain)) * ~beliefs.taught
        extra = unsure
        if policy.answers_per_item is not None:
            eligible = ~supply.closed & (missing == 0) & (unsure | (policy.width is None))
            extra = next_wave(policy, need, eligible, supply.pending > 0, supply.batch)
        return Plan(np.where(missing > 0, missing, extra), missing + need, (missing > 0) | unsure, progress)

    def why(self, policy: Limits, beliefs: Beliefs, item: int) -> str:
        if beliefs.counted[item] < min(policy.n, 2):
            return "to replace answers that do not count"
        return (
            "the result is not yet sure enough"
            if policy.answers_per_item is None
            else "among the least certain items"
        )
