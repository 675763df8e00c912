"""Aggregate or replay a table of answers from Python.

A frame is anything indexed by column name, such as a pandas DataFrame or a dict of lists. It has
crowd-kit's columns: `task` (or `item`), `worker` and `label`. `gold` and `truth` map tasks to labels,
as a dict or a pandas Series does. Ids and labels come back as the objects that they were.

`read_answers` and `read_gold` read files as the commands do, and give what `aggregate` and `replay` take.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from orchestrator.errors import InputError
from orchestrator.files import answers as answer_files
from orchestrator.files import items as files
from orchestrator.files.answers import AnswerTable
from orchestrator.files.base.advice import as_keywords
from orchestrator.inference.answers import Answers, Ints
from orchestrator.offline.runs import Result, aggregate_table, check_size, index_labels, replay_table
from orchestrator.policy.settings import Policy

__all__ = ["Result", "aggregate", "read_answers", "read_gold", "replay"]

Labels = Mapping[Any, Any]


def aggregate(
    frame: Any, *, gold: Labels | None = None, truth: Labels | None = None, **policy: object
) -> Result:
    """Label each task from all of its answers. `policy` takes `method`, `t` and `s`."""
    table = _table(frame)
    return aggregate_table(table, _policy(policy), _known(table, gold, "gold"), _known(table, truth, "truth"))


def replay(
    frame: Any,
    *,
    gold: Labels | None = None,
    truth: Labels | None = None,
    seed: int | None = None,
    **policy: object,
) -> Result:
    """Label each task from the answers that the policy would have bought, in row order or shuffled by `seed`.

    `policy` takes the keys of a campaign's [policy] table.
    """
    table = _table(frame)
    return replay_table(
        table, _policy(policy), _known(table, gold, "gold"), _known(table, truth, "truth"), seed
    )


def read_answers(path: str | Path, **options: Any) -> AnswerTable:
    """Read a file of answers, to use in place of a frame.

    The options are `columns`, `question`, `encoding`, `no_header`, `wide`, `keep_rejected`, `missing` and
    `literal_labels`.
    """
    with as_keywords("item", "worker", "label", "encoding", "no_header", "wide", "missing", "literal_labels"):
        return answer_files.read_answers(Path(path), **options)


def read_gold(path: str | Path, labels: Sequence[str] | None = None, **options: Any) -> dict[str, str]:
    """Read known labels, spelt as `labels` are. The options are `columns`, `encoding` and `no_header`."""
    with as_keywords("item", "label", "encoding", "no_header"):
        return files.read_gold(Path(path), labels, **options)


def _policy(settings: Mapping[str, object]) -> Policy:
    """A loop over `numpy.arange` gives numpy's numbers."""
    return Policy.checked({k: v.item() if isinstance(v, np.generic) else v for k, v in settings.items()})


def _table(frame: Any) -> AnswerTable:
    """As with files, a missing label and a worker's second answer to a task are left out."""
    if isinstance(frame, AnswerTable):
        check_size(frame, "the answers")
        return frame
    if isinstance(frame, str | Path):
        raise InputError(f"to read a file, pass read_answers({str(frame)!r})")
    (items, item), (workers, worker), (labels, label) = (
        _numbered(_column(frame, *names)) for names in (("task", "item"), ("worker",), ("label",))
    )
    if not len(item) == len(worker) == len(label):
        raise InputError("the task, worker and label columns differ in length")
    if len(unnamed := np.flatnonzero((item < 0) | (worker < 0))):
        raise InputError(f"the row at position {unnamed[0]} has no task or no worker")
    usable = np.flatnonzero(label >= 0)
    kept = usable[np.sort(np.unique(item[usable] * len(workers) + worker[usable], return_index=True)[1])]
    rows = np.column_stack([item, worker, label])[kept]
    answers = Answers.of(rows, n_items=len(items), n_workers=len(workers), n_labels=len(labels))
    table = AnswerTable(
        items, workers, labels, answers, len(usable) - len(kept), blank=len(label) - len(usable)
    )
    check_size(table, "the frame")
    return table


def _column(frame: Any, *names: str) -> Iterable[Any]:
    for name in names:
        if name in frame:
            column = frame[name]
            values: Iterable[Any] = column.tolist() if hasattr(column, "tolist") else column
            return values
    raise InputError(f"the frame has no column {names[0]!r}")


def _numbered(column: Iterable[Any]) -> tuple[list[Any], Ints]:
    """The distinct values in order of first appearance, and each row's number among them, or -1."""
    seen: dict[Any, int] = {}
    try:
        codes = np.array([seen.setdefault(value, len(seen)) for value in column], dtype=np.int64)
    except TypeError as error:
        raise InputError(f"each task, worker and label must be a single value ({error})") from error
    present = np.array([not _missing(value) for value in seen], dtype=bool)
    numbers = np.where(present, present.cumsum() - 1, -1)
    return [value for value in seen if not _missing(value)], numbers[codes]


def _missing(value: Any) -> bool:
    """None, the empty string, NaN, and pandas' NA, which is neither equal nor unequal to itself."""
    return value is None or not (isinstance(same := value == value, bool | np.bool_) and same) or value == ""


def _known(table: AnswerTable, known: Labels | None, name: str) -> Ints:
    if known is None:
        return np.full(len(table.items), -1)
    if not hasattr(known, "items") or hasattr(known, "columns"):
        raise InputError(
            f'{name}: give a dict or a Series from task to label, such as frame.set_index("task")["label"]'
        )
    labels: dict[Any, Any] = {}
    for task, label in known.items():
        if not _missing(label) and labels.setdefault(task, label) != label:
            raise InputError(f"{name}: task {task!r} is both {labels[task]!r} and {label!r}")
    return index_labels(table, labels, name, scoring=name == "truth")
