"""A calibration in words, as a table and as a page with charts."""

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from orchestrator.money import in_currency
from orchestrator.policy.calibration.choice import Calibration, Row
from orchestrator.policy.calibration.grid import is_fixed
from orchestrator.policy.calibration.prices import Job
from orchestrator.policy.methods import METHODS
from orchestrator.reports.page import render, svg

HEADER = ("method", "n", "t", "s", "stop", "accuracy", "answers", "improvement", "cost", "E")
_BLUE, _PALE, _GREY, _RED = "#2a66c9", "#b9cdee", "#566072", "#c2410c"


def _amount(answers_per_item: float, cents: int | None, job: Job) -> str:
    price = "" if cents is None else f", about {in_currency(cents, job.currency)}"
    return f"{round(answers_per_item * job.items):,} answers ({answers_per_item:.3g} per item){price}"


def _fixed_vote(row: Row, job: Job) -> str:
    n, recorded = row.policy.n, row.answers_per_item
    short = f" on the {recorded:.3g} per item that were recorded" if round(recorded, 1) < n else ""
    return f"{_amount(n, job.fixed_cents(n), job)}, at {row.accuracy:.1%}{short}"


def findings(found: Calibration, job: Job) -> dict[str, str]:
    choice, target = found.choice, found.target_accuracy
    if target is not None:
        rule = f"the cheapest at {target:.1%} or more" if choice.accuracy >= target else "the most accurate"
    else:
        rule = "the cheapest with no errors" if choice.e is None else f"the highest E, {choice.e:.2f}"
    bought = choice.answers_per_item
    best_fixed = max((row for row in found.rows if is_fixed(row.policy)), key=lambda row: row.accuracy)
    fixed = {row.policy.n: row for row in (found.baseline, best_fixed, found.deepest)}
    return {
        "Choice": f"{choice.policy} ({rule})",
        "Held-out accuracy": str(found.held_out),
        f"For {job.items:,} items": _amount(bought, job.campaign_cents(bought), job),
        **{f"Fixed {n}": _fixed_vote(row, job) for n, row in fixed.items()},
    }


def cells(row: Row) -> list[str]:
    """A row under HEADER."""
    policy = row.policy
    if policy.parts.rule.spends_allowance:
        allowance = policy.answers_per_item
        setting = ["", "", "", "by itself" if allowance is None else f"at {allowance:g}"]
    elif is_fixed(policy):
        setting = [str(policy.n), "", "", "fixed"]
    else:
        setting = [
            str(policy.n),
            f"{policy.t:g}",
            "" if "s" in policy.parts.rule.ignores else f"{policy.s:g}",
            policy.stop,
        ]
    ratios = ["-" if value is None else f"{value:.3f}" for value in (row.improvement, row.cost, row.e)]
    return [policy.method, *setting, f"{row.accuracy:.3f}", f"{row.answers:,.0f}", *ratios]


def calibration_report(found: Calibration, job: Job) -> str:
    return render(
        "calibration.html",
        found=found,
        findings=findings(found, job),
        header=HEADER,
        table=[(cells(row), row is found.choice) for row in found.table],
        accuracy_chart=_accuracy_against_cost(found),
        depth_chart=_answers_per_item(found),
    )


def _accuracy_against_cost(found: Calibration) -> Markup:
    figure = Figure(figsize=(10, 6.4), layout="constrained")
    panels = figure.subplots(2, 2, sharex=True, sharey=True).ravel()
    for axes, method in zip(panels, METHODS, strict=True):
        _method_panel(axes, found, method)
    handles = {
        label: handle
        for axes in panels
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(handles.values(), handles.keys(), loc="outside upper center", ncols=4, frameon=False)
    figure.supxlabel("cost, in answers per item", fontsize="medium")
    figure.supylabel("accuracy on the gold", fontsize="medium")
    return svg(figure)


def _method_panel(axes: Axes, found: Calibration, method: str) -> None:
    def points(rows: list[Row]) -> tuple[list[float], list[float]]:
        return [row.answers_per_item for row in rows], [row.accuracy for row in rows]

    def adaptive(rows: list[Row]) -> list[Row]:
        return [row for row in rows if row.policy.method == method and not is_fixed(row.policy)]

    fixed = [row for row in found.table if is_fixed(row.policy)]
    axes.plot(*points(adaptive(found.rows)), ".", color=_PALE, label="every setting")
    axes.plot(*points(fixed), "s--", color=_GREY, markersize=4, linewidth=1, label="fixed vote")
    axes.plot(*points(adaptive(found.table)), "o", color=_BLUE, markersize=5, label="in the table")
    if found.choice.policy.method == method:
        axes.plot(*points([found.choice]), "*", color=_RED, markersize=15, label="the choice")
    axes.set_title(method, loc="left", fontsize="medium")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)


def _answers_per_item(found: Calibration) -> Markup:
    """The paper's figure 5, sorted: the frame is the cost at N_max, and the blue area the choice's."""
    figure = Figure(figsize=(10, 2.8), layout="constrained")
    axes = figure.add_subplot()
    depths, counts = (values[::-1] for values in np.unique(found.depths, return_counts=True))
    axes.stairs(depths, [0, *counts.cumsum()], fill=True, color=_BLUE)
    axes.set(xlim=(0, len(found.depths)), ylim=(0, found.deepest.policy.max_answers))
    axes.set(xlabel="gold items, most answers first", ylabel="answers")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True))
    return svg(figure)
