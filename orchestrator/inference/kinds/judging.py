"""From a kind's model to beliefs: poor and hostile workers are found, and then left out of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from orchestrator.inference.answers import Answers, Floats, Ints
from orchestrator.inference.beliefs import Beliefs, telling_answers
from orchestrator.inference.workers.spammers import WorkerScores
from orchestrator.inference.workers.turning import split_at_turns, stand_ins
from orchestrator.inference.workers.vetting import Suspect, Verdict, Vetting, vet

_ROUGH_LABELS = 32


@dataclass(frozen=True)
class KindFit:
    """What a kind's model makes of some answers. `Beliefs` describes the fields."""

    label: Ints
    sureness: Floats
    doubt: Floats
    details: Floats | Ints
    worker_traits: Mapping[str, Floats]
    scores: WorkerScores


@dataclass(frozen=True)
class KindModel:
    fit: Callable[[Answers], KindFit]
    rough: Callable[[Ints], Ints]
    """Gives one number to answers that are the same, or as good as the same."""


def infer(
    model: KindModel,
    answers: Answers,
    gold: Ints | None,
    *,
    s: float | None,
    first_round: int,
    trusted: Sequence[int],
) -> Beliefs:
    """As `beliefs.infer` does for a choice. With no `s`, nobody is excluded."""
    gold = np.full(answers.n_items, -1) if gold is None else gold
    stints, turned, vetting = (
        answers,
        np.empty(0, dtype=np.int64),
        Vetting(np.zeros(answers.n_workers, bool), []),
    )
    if s is not None:
        rough, rough_gold = _as_choices(model, answers, gold)
        rough, turned = split_at_turns(rough, max(first_round, 2))
        stints, vetting = (
            replace(rough, label=answers.label, n_labels=answers.n_labels),
            vet(rough, rough_gold, exact=False),
        )
    person, latest = stand_ins(answers.n_workers, turned)
    open_to_doubt = ~np.isin(person, trusted)
    vetting = replace(vetting, found_out=vetting.found_out & open_to_doubt)
    heard = stints.take(~vetting.found_out[stints.worker])
    telling = telling_answers(heard, heard, vetting.suspects)
    judged = model.fit(telling)
    excluded = vetting.found_out | (s is not None and judged.scores.spammers(s) & open_to_doubt)
    counts = ~excluded[stints.worker]
    counted, answered = stints.take(counts).per_item(), answers.per_item()
    # An excluded worker's answer serves only where there is no other.
    used = stints.take(counts | (counted == 0)[answers.item])
    found = judged if len(used) == len(telling) == len(answers) else model.fit(used)
    return Beliefs(
        label=np.where(gold >= 0, gold, np.where(answered > 0, found.label, -1)),
        probabilities=np.empty((answers.n_items, 0)),
        sureness=lambda: found.sureness,
        answered=answered,
        heard=heard.per_item(),
        counted=counted,
        counts=counts,
        minority_share=np.zeros(answers.n_items),
        tied=np.zeros(answers.n_items, dtype=bool),
        taught=gold >= 0,
        worker_score=np.where(vetting.found_out, 0, judged.scores.score)[latest],
        excluded=excluded[latest],
        suspects=[_with_all_its_items(suspect, stints).renumbered(person) for suspect in vetting.suspects],
        doubt=found.doubt,
        details=found.details,
        worker_traits={
            name: np.where(telling.per_worker() > 0, trait, np.nan)[latest]
            for name, trait in judged.worker_traits.items()
        },
    )


def _with_all_its_items(suspect: Suspect, answers: Answers) -> Suspect:
    """A ring looks free of noise, so the model lets one member's answer outweigh everyone else's."""
    if suspect.verdict is Verdict.UNCHECKED:
        return suspect
    return replace(suspect, items=np.unique(answers.item[np.isin(answers.worker, suspect.group.members)]))


def _as_choices(model: KindModel, answers: Answers, gold: Ints) -> tuple[Answers, Ints]:
    """Bots and rings show in how often answers are the same, so each different answer becomes a label.

    There may be thousands, so rare ones share a label with a commoner one.
    """
    taught = gold >= 0
    codes = model.rough(np.concatenate([answers.label, gold[taught]]))
    _, which, counts = np.unique(codes, return_inverse=True, return_counts=True)
    label = (np.argsort(np.argsort(-counts, kind="stable")) % _ROUGH_LABELS).astype(np.int32)[which]
    rough_gold = np.full(len(gold), -1)
    rough_gold[taught] = label[len(answers) :]
    n_labels = int(np.clip(len(counts), 2, _ROUGH_LABELS))
    return replace(answers, label=label[: len(answers)], n_labels=n_labels), rough_gold
