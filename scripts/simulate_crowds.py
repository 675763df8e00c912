"""Run seeded campaigns with honest and hostile workers through the real daemon. Needs the `test` extra.

Example: .venv/bin/python scripts/simulate_crowds.py --seeds 200
"""

import argparse
import logging
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import_module("tests.conftest")  # dummy credentials, and no metadata service
simulation = import_module("tests.crowds.simulation")


def run(scenario: Any) -> Any:
    logging.disable()
    with TemporaryDirectory() as folder:
        return simulation.simulate(scenario, Path(folder))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200, help="how many mixed crowds to draw")
    parser.add_argument("--named", type=int, default=20, help="how many seeds of each named crowd")
    parser.add_argument("--jobs", type=int, help="how many processes; by default one for each core")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        for name, settings in simulation.NAMED.items() if options.named else ():
            for method in ("filtered-vote", "bayes"):
                named = [simulation.Scenario(seed, method, **settings) for seed in range(options.named)]
                ends = list(pool.map(run, named))
                print(
                    f"{name}, {method}: accuracy {mean(end.accuracy for end in ends):.3f};",
                    f"{sum(end.accuracy >= 0.95 for end in ends)} of {len(ends)} reach 0.95,",
                    f"{sum(end.warned and end.accuracy < 0.95 for end in ends)} others warn;",
                    f"{sum(end.unlabelled for end in ends)} items unlabelled",
                    flush=True,
                )
        drawn = [simulation.Scenario.drawn(seed) for seed in range(options.seeds)]
        runs = list(zip(drawn, pool.map(run, drawn), strict=True))
    misled = [scenario.seed for scenario, end in runs if simulation.misleads(scenario, end)]
    honest = [end for scenario, end in runs if scenario.honest]
    print(f"{sum(end.warned for _, end in runs)} of {len(runs)} mixed crowds end with a warning")
    print(f"{len(honest)} are honest: {sum(end.warned for end in honest)} of those warn,", end=" ")
    print(f"and they cost {sum(end.cents for end in honest):,} cents")
    print(f"{len(runs) - len(misled)} passed, {len(misled)} failed", *misled)
    return int(bool(misled))


if __name__ == "__main__":
    sys.exit(main())
