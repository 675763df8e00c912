"""The first half of Algorithm 1: how many answers to collect on the gold items."""

from orchestrator.inference.answers import Answers, Ints
from orchestrator.inference.vote import chance_right


def next_depth(
    answers: Answers, gold: Ints, depth: int, target_accuracy: float | None, max_answers: int
) -> int | None:
    """After `depth` answers per gold item (0 at the start): 3, 5, 7... or None when the pilot is over.

    It is over at `max_answers`, or once the plain vote beats the target. The vote is scored as the
    search will score it: on the gold items that have an answer.
    """
    if depth >= max_answers:
        return None
    if depth == 0:
        return min(3, max_answers)
    right = chance_right(answers.votes(), gold)[(gold >= 0) & (answers.per_item() > 0)]
    if len(right) and target_accuracy is not None and right.mean() > target_accuracy:
        return None
    return min(depth + 2, max_answers)
