"""Whole campaigns on simulated crowds: what they pay, and the CPU and calls that they take.

money   cost and answers against fixed 3, for crowds of several sizes who answer at their own pace
cpu     CPU for each assignment in the daemon and the market together, with 1 and with 20 items to a HIT

`cpu --beside DIR` runs the same campaigns on another checkout too, such as an earlier release.

Example: .venv/bin/python scripts/bench_loop.py money --workers 10
"""

import argparse
import os
import subprocess
import sys
import time
from collections import Counter
from typing import Any

from orchestrator.rehearsal.demo import Simulated, campaign_for, compare
from orchestrator.rehearsal.stage import open_stage

PRICES = {"reward_per_item": "0.0125", "reward": "0.25"}
TRAITS: dict[str, Any] = {"positive_share": 0.19, "accuracy": 0.945, "spammer_share": 0.06}


def play(items: int, workers: int, seed: int, task: dict[str, Any], pace: int | None) -> dict[str, Any]:
    """`pace` is the most assignments that are done between two ticks."""
    scenario = Simulated(seed, items=items, workers=workers, **TRAITS)
    scenario.task = {key: value for key, value in scenario.task.items() if key not in PRICES} | task
    calls: Counter[str] = Counter()
    with campaign_for(scenario, {}) as settings, open_stage(settings, seed=seed) as stage:
        client = stage.context.marketplace.client  # type: ignore[attr-defined]
        client.meta.events.register("before-call", lambda model, **_: calls.update([model.name]))
        crowd = scenario.crowd(stage)
        work = crowd.work
        crowd.work = lambda: work(pace)  # type: ignore[method-assign,assignment,misc]
        started = time.process_time()
        stage.play(crowd)
        seconds = time.process_time() - started
        ours, fixed = compare(scenario, stage, (3,))
        repeats = sum(row.repeats for row in stage.context.records.read().standings.values())
    assignments = calls["ApproveAssignment"]
    return {
        "accuracy": round(ours.accuracy or 0, 3),
        "answers / fixed 3": round(ours.answers / fixed.answers, 3),
        "money / fixed 3": round(ours.cost_cents / fixed.cost_cents, 3),
        "repeats": f"{repeats / (ours.answers + repeats):.2%}",
        "assignments": assignments,
        "CPU ms each": round(1000 * seconds / assignments, 1),
        "calls each": round(calls.total() / assignments, 2),
        "qualification calls each": round(
            sum(n for name, n in calls.items() if "Qual" in name) / assignments, 2
        ),
    }


def show(title: str, figures: dict[str, Any]) -> None:
    print(f"{title}: {', '.join(f'{name} {value}' for name, value in figures.items())}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("benchmark", choices=["money", "cpu"])
    parser.add_argument("--workers", nargs="+", type=int, default=[5, 10, 30, 733], help="money only")
    parser.add_argument("--prices", nargs="+", choices=PRICES, default=list(PRICES), help="money only")
    parser.add_argument("--items", type=int, default=1000, help="money only")
    parser.add_argument("--pace", type=int, default=20, help="money only: assignments between two ticks")
    parser.add_argument("--hits", type=int, default=150, help="cpu only: HITs in the first round")
    parser.add_argument("--beside", metavar="DIR", help="cpu only")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.benchmark == "money":
        for price in options.prices:
            for workers in options.workers:
                figures = play(options.items, workers, options.seed, {price: PRICES[price]}, options.pace)
                show(f"{price}, {workers} workers", figures)
        return
    for per_hit in (1, 20):
        task = {"reward": "0.25", "items_per_hit": per_hit}
        show(f"{per_hit} to a HIT", play(options.hits * per_hit, 733, options.seed, task, None))
    if options.beside:
        print(f"In {options.beside}:", flush=True)
        same = [sys.executable, __file__, "cpu", f"--hits={options.hits}", f"--seed={options.seed}"]
        subprocess.run(same, env=os.environ | {"PYTHONPATH": options.beside}, check=True)


if __name__ == "__main__":
    main()
