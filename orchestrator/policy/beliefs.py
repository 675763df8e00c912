"""What a policy makes of the answers so far."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from orchestrator.inference import bayes
from orchestrator.inference.answers import Answers, Flags, Floats, Ints
from orchestrator.inference.dawid_skene import dawid_skene
from orchestrator.inference.spammers import WorkerScores, score_workers, wild
from orchestrator.inference.turning import split_at_turns
from orchestrator.inference.vetting import Suspect, Verdict, Vetting, vet
from orchestrator.inference.vote import minority_share, top_label, vote_shares, with_gold
from orchestrator.policy.settings import Policy

_LAST_RESORT = 0.01
"""The weight of a found-out worker's vote, on an item that has no other."""


@dataclass(frozen=True)
class Beliefs:
    label: Ints
    """Per item: -1 with no answer, or when the evidence is exactly even. A taught item has its gold label."""
    probabilities: Floats
    """Items x labels. The model's own view, which is not an accuracy."""
    sureness: Callable[[], Floats]
    """Per item: the chance that its label is right, as far as answers can tell. Worked out on demand."""
    answered: Ints
    """Per item: answers that gave a label."""
    heard: Ints
    """Per item: those of them that are not from a worker who was found out."""
    counted: Ints
    """Per item: those of them that are not a spammer's either."""
    counts: Flags
    """Per answer: it is one of the counted."""
    minority_share: Floats
    tied: Flags
    """Per item: several labels have the most counted votes."""
    taught: Flags
    """Per item: its gold label was given to the model."""
    worker_score: Floats
    """Per worker: the spammer score, NaN while there are too few answers to judge."""
    excluded: Flags
    """Per worker: buy nothing more from them."""
    suspects: list[Suspect]


def assess(policy: Policy, answers: Answers, gold: Ints | None = None) -> Beliefs:
    """Infer labels and judge workers, from answers in order of arrival.

    `gold` holds, per item, a label to learn from or -1.
    """
    judging = policy.method != "vote"
    # From here on, a worker who turned is two workers: the one before the turn, and the one after it.
    stints, turned = (
        split_at_turns(answers, max(policy.first_answers, 2))
        if judging
        else (answers, np.empty(0, dtype=np.int64))
    )
    vetting = vet(stints, gold) if judging else Vetting(np.zeros(stints.n_workers, dtype=bool), [])
    heard = stints.take(~vetting.found_out[stints.worker]) if vetting.found_out.any() else stints
    model = bayes.posterior(heard, gold)
    telling = _telling(stints, heard, vetting.suspects)
    scores = score_workers(telling, model)
    excluded = vetting.found_out | _excluded(policy, scores) | (judging & wild(telling, model))
    counts = ~excluded[stints.worker]
    votes = answers.take(counts).votes()
    counted, answered = votes.sum(axis=1), answers.per_item()
    tied = (counted > 0) & (top_label(votes) < 0)
    taught = np.zeros(answers.n_items, dtype=bool) if gold is None else gold >= 0

    if policy.method == "bayes":
        probabilities = model
    elif policy.method == "dawid-skene":
        probabilities = dawid_skene(heard, gold)
    else:
        ballots = votes if counted.all() else np.where(counted[:, None] > 0, votes, heard.votes())
        probabilities = with_gold(vote_shares(ballots, model if judging else None), gold)
    if (unheard := (heard.per_item() == 0) & (answered > 0) & ~taught).any():
        probabilities[unheard] = vote_shares(_LAST_RESORT * answers.votes()[unheard])
    label = np.where((answered > 0) | taught, top_label(probabilities), -1)
    modelled = policy.method in ("bayes", "dawid-skene")
    person = np.concatenate([np.arange(answers.n_workers), turned])
    latest = np.arange(answers.n_workers)
    latest[turned] = np.arange(answers.n_workers, stints.n_workers)
    return Beliefs(
        label=label,
        probabilities=probabilities,
        sureness=partial(bayes.sureness, heard, model, label, gold)
        if modelled
        else partial(probabilities.max, 1),
        answered=answered,
        heard=heard.per_item(),
        counted=counted,
        counts=counts,
        minority_share=minority_share(votes),
        tied=tied & judging,
        taught=taught,
        worker_score=scores.score[latest],
        excluded=excluded[latest],
        suspects=[suspect.renumbered(person) for suspect in vetting.suspects],
    )


def _telling(answers: Answers, heard: Answers, suspects: list[Suspect]) -> Answers:
    """Nobody is judged on an item with no answer worth hearing, nor on the word of a suspect minority."""
    telling, people = heard.per_item() > 0, np.count_nonzero(heard.per_worker())
    for suspect in suspects:
        if suspect.verdict is not Verdict.UNCHECKED or 2 * len(suspect.group.members) <= people:
            telling[suspect.items] = False
    return answers if telling.all() else answers.take(telling[answers.item])


def _excluded(policy: Policy, scores: WorkerScores) -> Flags:
    if policy.method == "vote":
        return np.zeros(len(scores.score), dtype=bool)
    if policy.method == "bayes":
        return scores.spammers(Policy().s) | scores.poor()
    return scores.spammers(policy.s)
