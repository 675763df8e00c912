"""The demo command."""

import logging
import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from orchestrator.cli.campaign import log_to_stderr
from orchestrator.cli.offline import Method
from orchestrator.cli.output import JsonFlag, console, print_json
from orchestrator.errors import InputError

if TYPE_CHECKING:
    from orchestrator.rehearsal.demo import Outcome

commands = typer.Typer()

_METHODS = tuple(Method)


@commands.command(epilog="Example: crowdtally demo --method bayes")
def demo(
    crowd: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Replay the answers.csv here, and score on its gold.csv."),
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="M", help=f"One of {', '.join(_METHODS)}.")
    ] = "filtered-vote",
    serve: Annotated[bool, typer.Option("--serve", help="Print a link, to work beside the crowd.")] = False,
    seed: Annotated[int, typer.Option(min=0, help="Picks the crowd, or the order of recorded answers.")] = 0,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the labels.")] = Path("demo-out"),
    as_json: JsonFlag = False,
) -> None:
    """Run the real daemon against a market on loopback. It needs no account and spends nothing."""
    from orchestrator.campaign.views.export import export
    from orchestrator.cli.progress import show_dashboard, show_progress
    from orchestrator.rehearsal.demo import Recorded, Scenario, Simulated, campaign_for, compare
    from orchestrator.rehearsal.guest import host_guest
    from orchestrator.rehearsal.stage import open_stage

    if method not in _METHODS:
        raise InputError(f"--method: expected one of {', '.join(_METHODS)}, not {method!r}")
    if crowd and serve:
        raise InputError("--serve: a recorded crowd's items have no page that a person could answer")
    if crowd and crowd.resolve() == out.resolve():
        raise InputError(f"--out: the demo would write over {crowd / 'answers.csv'}")
    scenario: Scenario = Recorded(crowd, seed) if crowd else Simulated(seed)
    out.mkdir(parents=True, exist_ok=True)
    say = console(stderr=as_json).print
    say(f"Labelling {len(scenario.texts):,} items with {scenario.description}. No real money moves.")
    log_to_stderr(level=logging.WARNING)
    with (
        campaign_for(scenario, {"method": method}) as settings,
        open_stage(settings, seed=seed, clock=time.time if serve else None) as stage,
    ):
        workers = scenario.crowd(stage)
        if serve:
            with show_dashboard(stage.context.settings):
                state = host_guest(stage, workers, say)
        else:
            with show_progress(stage.context, live=sys.stderr.isatty()) as after_tick:
                state = stage.play(workers, after_tick)
        stage.name_workers(workers)
        export(stage.context.records.read(), out)
        ours, *fixed = compare(scenario, stage)
    _show([ours, *fixed], stderr=as_json)
    say(f"Labels, answers, workers and the ledger are in {out}.")
    if as_json:
        summary = {
            "crowd": "recorded" if crowd else "simulated",
            "state": state,
            "items": len(scenario.texts),
        }
        print_json(summary | asdict(ours) | {"baselines": [asdict(outcome) for outcome in fixed]})


def _show(outcomes: list["Outcome"], *, stderr: bool) -> None:
    from rich.table import Column, Table

    from orchestrator.money import dollars

    figures = (
        Column(title, justify="right") for title in ("accuracy", "answers", "per item", "cost with fees")
    )
    table = Table("", *figures, box=None, padding=(0, 2))
    for row in outcomes:
        accuracy = "no gold" if row.accuracy is None else f"{row.accuracy:.3f}"
        table.add_row(
            row.name, accuracy, f"{row.answers:,}", f"{row.answers_per_item:.2f}", dollars(row.cost_cents)
        )
    ours, *fixed = outcomes
    saved = ((row.name, row.cost_cents - ours.cost_cents) for row in fixed)
    words = (f"{dollars(abs(cents))} {'less' if cents >= 0 else 'more'} than {name}" for name, cents in saved)
    console(stderr=stderr).print("", table, "", f"That is {', and '.join(words)}.", sep="\n")
