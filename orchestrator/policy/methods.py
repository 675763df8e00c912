"""The methods. Each is a model, which turns answers into beliefs, and a rule, which buys on those."""

from dataclasses import dataclass
from math import inf

import numpy as np

from orchestrator.inference.answers import Floats
from orchestrator.inference.beliefs import Fit, Model
from orchestrator.inference.dawid_skene import dawid_skene
from orchestrator.inference.vote import vote_shares, with_gold
from orchestrator.policy.rules.base import Rule
from orchestrator.policy.rules.split_vote import SplitVote
from orchestrator.policy.rules.waves import Waves


@dataclass(frozen=True)
class Method:
    model: Model
    rule: Rule


def _vote(fit: Fit) -> Floats:
    return with_gold(vote_shares(fit.votes), fit.gold)


def _filtered_vote(fit: Fit) -> Floats:
    """Spammers' votes serve only where there is no other, and what is known of the workers breaks a tie."""
    votes = np.where(fit.votes.any(axis=1, keepdims=True), fit.votes, fit.heard.votes())
    return with_gold(vote_shares(votes, casting=fit.posterior), fit.gold)


METHODS = {
    "vote": Method(Model(_vote, judges=False), SplitVote(ignores=frozenset("s"))),
    "filtered-vote": Method(Model(_filtered_vote), SplitVote(least_counted=2)),
    "dawid-skene": Method(
        Model(lambda fit: dawid_skene(fit.heard, fit.gold), weighs_workers=True), SplitVote(least_counted=inf)
    ),
    "bayes": Method(
        Model(lambda fit: fit.posterior, weighs_workers=True, drops_poor=True, takes_predictions=True),
        Waves(),
    ),
}
