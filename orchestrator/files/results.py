"""The columns of the labels, answers and workers files, shared by every command that writes them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orchestrator.inference.answers import Answers, Floats, Ints
from orchestrator.inference.beliefs import Beliefs

Columns = dict[str, Sequence[object] | NDArray[Any]]


def label_columns(
    *,
    items: Sequence[str],
    labels: Sequence[str],
    beliefs: Beliefs,
    confidence: Floats,
    received: Ints,
    state: Sequence[str],
) -> Columns:
    """One row for every item, with a `p_LABEL` column for each label's probability."""
    return {
        "item": items,
        "label": named(beliefs.label, labels),
        "confidence": _rounded(confidence),
        "answers": received,
        "state": state,
        **{f"p_{label}": _rounded(beliefs.probabilities[:, index]) for index, label in enumerate(labels)},
    }


def answer_columns(
    *, items: Sequence[str], workers: Sequence[str], labels: Sequence[str], answers: Answers
) -> Columns:
    return {
        "item": named(answers.item, items),
        "worker": named(answers.worker, workers),
        "label": named(answers.label, labels),
    }


def worker_columns(*, workers: Sequence[str], answers: Answers, beliefs: Beliefs) -> Columns:
    """One row for every worker. `agreement` is the share of their answers that match the item's label."""
    final = beliefs.label[answers.item]
    comparable = answers.take(final >= 0).per_worker()
    agreed = answers.take(final == answers.label).per_worker()
    return {
        "worker": workers,
        "answers": answers.per_worker(),
        "agreement": _rounded(agreed / np.where(comparable > 0, comparable, np.nan)),
        "spammer_score": _rounded(beliefs.worker_score),
        "excluded": beliefs.excluded,
    }


def named(indices: Ints, names: Sequence[str]) -> list[str | None]:
    """The names at the indices, with None at -1."""
    found: list[str | None] = np.array([*names, None], dtype=object)[indices].tolist()
    return found


def _rounded(values: Floats) -> Floats:
    return np.round(values.astype(np.float64), 4)
