"""Every command as a whole process, at a usual size and at ten times that. Needs the `test` extra.

    python scripts/bench_commands.py                              all rows, as a Markdown table
    python scripts/bench_commands.py aggregate "market prolific"  the rows whose names start so

The inputs are synthetic, and the market, Prolific and the LLM are on loopback. `embed` needs its extra, and
downloads its model once. Times are the CPU seconds of the command's own process, imports included.
"""

import argparse
import compileall
from collections.abc import Callable
from contextlib import ExitStack, chdir
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from command_inputs import (
    ANSWERS,
    GOLD,
    HITS_EACH,
    ITEMS,
    RECORDED,
    TEXTS,
    WORKERS,
    Inputs,
    fake_prolific,
    help_tests,
)
from command_timing import INTERRUPTED, ROOT, first_page, timed

from orchestrator.market.site import invitations


@dataclass(frozen=True)
class Row:
    name: str
    """The command's words, and any options that set this row apart."""
    size: str | None
    seconds: Callable[[Inputs], float]


def _on_files(name: str, size: str | None, arguments: str = "") -> Row:
    """In `arguments`, {0.x} is that input."""
    return Row(name, size, lambda given: timed(f"{name} {arguments.format(given)}"))


def _on_campaign(name: str, stage: str, arguments: str = "") -> Row:
    size = f"{ITEMS:,} items" + ("" if stage == "new" else f", {stage}")
    return Row(name, size, lambda given: getattr(given, stage).timed(f"{name} {arguments.format(given)}"))


def _on_market(name: str, arguments: str = "") -> Row:
    return _on_files(f"market {name}", _MARKET, f"{arguments} --data {{0.market.data}}")


def _on_study(name: str, arguments: str = "") -> Row:
    def seconds(given: Inputs) -> float:
        words = f"market prolific {name} {arguments} --data {given.study.data}"
        return timed(words, PROLIFIC_API_TOKEN=fake_prolific.TOKEN)

    return Row(f"market prolific {name}", f"{WORKERS * HITS_EACH:,} submissions", seconds)


def _serve(given: Inputs) -> float:
    visit = partial(first_page, join=invitations.invite_operator(given.market))
    return timed(f"market serve --port 0 --data {given.market.data}", visit)


def _invite(given: Inputs) -> float:
    names = " ".join(f"worker{number}" for number in range(WORKERS * given.scale))
    return timed(f"market invite {names} --data {given.market.data}")


def _calibrate(given: Inputs) -> float:
    folder = given.recorded("pilot", GOLD)
    return timed(f"calibrate --shuffles 1 --answers {folder}/answers.csv --gold {folder}/gold.csv --out cal")


def _embed(given: Inputs) -> float:
    return timed(f"embed {given.texts}") if find_spec("sentence_transformers") else float("nan")


_ITEMS, _ANSWERS, _TASKS = f"{ITEMS:,} items", f"{ANSWERS:,} answers", f"{ITEMS:,} tasks"
_MARKET = f"{WORKERS} workers"
ROWS = [
    _on_files("--help", None),
    _on_files("--version", None),
    _on_files("demo", None),
    Row(
        "demo --crowd",
        f"{RECORDED} items",
        lambda given: timed(f"demo --crowd {given.recorded('crowd', RECORDED)}"),
    ),
    _on_files("init", _ITEMS, "{0.items} --question Why --out new.toml"),
    _on_campaign("preview", "new", "--no-open"),
    _on_campaign("rehearse", "new"),
    _on_campaign("predict", "new", "{0.llm} --yes"),
    Row("embed", f"{TEXTS} sentences", _embed),
    Row("run", _ITEMS, lambda given: given.whole_run[1]),
    _on_campaign("status", "finished"),
    _on_campaign("export", "finished", "--out exported"),
    _on_campaign("report", "finished"),
    Row("review", f"{_ITEMS}, finished", lambda given: given.finished.timed("review", first_page)),
    _on_campaign("pause", "open"),
    _on_campaign("resume", "open"),
    _on_campaign("stop", "open"),
    _on_files("aggregate", _ANSWERS, "{0.answers} --out out"),
    _on_files("aggregate --method bayes", _ANSWERS, "{0.answers} --out out"),
    Row(
        "aggregate --predictions --features",
        _ANSWERS,
        lambda given: timed(f"aggregate {given.answers} {given.models} --out out"),
    ),
    _on_files("replay", _ANSWERS, "{0.answers} --out out"),
    _on_files("rank", _ANSWERS, "{0.pairs} --out ranked"),
    Row("calibrate --shuffles 1", f"{GOLD} gold items", _calibrate),
    Row("certify", _ITEMS, lambda given: timed(f"certify {given.labels} --out a", first_page, INTERRUPTED)),
    _on_files("certify --truth", _ITEMS, "truth.csv {0.labels} --seed 0 --out certified"),
    Row("screen train", _TASKS, lambda given: given.training),
    _on_files("screen score", _TASKS, "{0.tasks} {0.screen} --out scores.csv"),
    _on_files("screen evaluate", _TASKS, "{0.tasks} --expert expert.csv"),
    Row("market serve", _MARKET, _serve),
    _on_market("add-requester", "other"),
    _on_market("new-keys", "bench"),
    _on_market("add-funds", "bench 5.00"),
    _on_market("requesters"),
    _on_market("fees"),
    _on_market("payouts", "--out payouts.csv"),
    _on_market("mark-paid", "owed.csv"),
    Row("market invite", _MARKET, _invite),
    _on_market("operator"),
    _on_market("participants", "bench --out participants.csv"),
    _on_market("link add", "second --requester bench --entries 30"),
    _on_market("link list"),
    _on_market("link cap", "class 5000"),
    _on_market("link check", "class p0 DONE"),
    _on_market("link readmit", "class p0"),
    _on_study("publish", "study.toml --yes"),
    _on_study("status"),
    _on_study("pause", "bench"),
    _on_study("resume", "bench"),
    _on_study("mark-paid", "s0"),
    _on_study("stop", "bench"),
]


def untimed() -> list[str]:
    """The commands that have no row."""
    leaves = (words for words, command in help_tests.COMMANDS.items() if not hasattr(command, "commands"))
    return sorted(set(map(" ".join, leaves)) - {row.name.partition(" --")[0] for row in ROWS})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", help="the start of a row's name; put -- before --help")
    starts = tuple(parser.parse_args().rows or [""])
    if unknown := [start for start in starts if not any(row.name.startswith(start) for row in ROWS)]:
        parser.error(f"no row starts with {unknown[0]!r}")
    if lacking := untimed():
        raise SystemExit(f"Add a row for: {', '.join(lacking)}")
    for package in ("orchestrator", "hit_templates"):  # as an installation does
        compileall.compile_dir(ROOT / package, quiet=1)
    print("| Command | Usual size | CPU seconds | At ten times | Ratio |\n|---|---|--:|--:|--:|")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        sizes = [Inputs(scale, stack) for scale in (1, 10)]

        def seconds(row: Row, given: Inputs) -> float:
            (own := folder / str(given.scale)).mkdir(exist_ok=True)
            with chdir(own):
                return row.seconds(given)

        for row in (row for row in ROWS if row.name.startswith(starts)):
            usual, more = seconds(row, sizes[0]), seconds(row, sizes[1]) if row.size else None
            growth = " | " if more is None else f"{more:.2f} | {more / usual:.1f}"
            print(f"| `{row.name}` | {row.size or 'fixed'} | {usual:.2f} | {growth} |", flush=True)


if __name__ == "__main__":
    main()
