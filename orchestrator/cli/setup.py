"""Commands that prepare a campaign. None of them spends."""

import logging
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from orchestrator.cli.campaign import CampaignFile, log_to_stderr
from orchestrator.cli.market import LOCAL_MARKET, cents_option
from orchestrator.cli.output import JsonFlag, console, print_json
from orchestrator.cli.reading import RangeOption, encoding_option, split_labels, split_range
from orchestrator.errors import InputError

if TYPE_CHECKING:
    from orchestrator.campaign.setup.item_pages import Catalog
    from orchestrator.campaign.setup.item_sources import Source, TableOptions
    from orchestrator.campaign.setup.scaffold import Terms
    from orchestrator.money import Money
    from orchestrator.rehearsal.forecast import Forecast

commands = typer.Typer()

_LOW_HOURLY_CENTS = 800
_MOST_GUESSED_LABELS = 20
_MOST_REASONS = 10


def _number(value: float | None) -> float | None:
    """A range check lets "nan" through."""
    if value != value:
        raise typer.BadParameter("expected a number")
    return value


Seconds = Annotated[
    float | None,
    typer.Option(min=0.1, max=3600, callback=_number, help="A worker's time. [default: from the items]"),
]


@commands.command(
    epilog='Example: crowdtally init photos --question "Is there a bird?" --labels yes,no --budget 600'
)
def init(
    source: Annotated[Path, typer.Argument(help="A folder of images or audio, or a table of items.")],
    question: Annotated[str | None, typer.Option(help="What workers are asked about each item.")] = None,
    labels: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="The choices; or give this once for each.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            parser=str.lower,
            help="choice, pair, rating or ticks. [default: choice, or pair for two systems' replies]",
        ),
    ] = None,
    limits: RangeOption = None,
    reason: Annotated[
        str | None, typer.Option(metavar="optional|required", help="Ask workers to write why.")
    ] = None,
    text_format: Annotated[
        str | None, typer.Option("--format", metavar="FORMAT", help="text, markdown, code or conversation.")
    ] = None,
    budget: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="The most to spend. [default: six answers an item]")
    ] = None,
    reward: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="Pay the same for every HIT, as Prolific needs.")
    ] = None,
    reward_per_item: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="Pay for one item. [default: from --hourly]")
    ] = None,
    hourly: Annotated[str, typer.Option(metavar="AMOUNT", help="The hourly pay to aim at.")] = "12.00",
    seconds_per_item: Seconds = None,
    items_per_hit: Annotated[int | None, typer.Option(min=1, max=500, help="[default: up to 20]")] = None,
    crowd_size: Annotated[int | None, typer.Option(min=1, help="How many people work, for a team.")] = None,
    gold: Annotated[Path | None, typer.Option(metavar="FILE", help="Labels that you are sure of.")] = None,
    predictions: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A model's labels for the items. It may be repeated."),
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=NAME", help="The item, text, image or audio column.")
    ] = None,
    show: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A further column of text that workers see.")
    ] = None,
    no_header: Annotated[
        bool, typer.Option("--no-header", help="The table has no header; its columns are 1, 2, 3...")
    ] = False,
    encoding: Annotated[str | None, encoding_option("the table")] = None,
    gold_encoding: Annotated[str | None, encoding_option("--gold")] = None,
    endpoint: Annotated[str, typer.Option(metavar="URL", help="The marketplace.")] = LOCAL_MARKET,
    no_fees: Annotated[bool, typer.Option("--no-fees", help="For an account that pays no fees.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="[default: SOURCE's name.toml]")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a campaign file for your items, with fair pay. It never overwrites a file."""
    from orchestrator.campaign.setup.item_sources import read_source
    from orchestrator.campaign.setup.scaffold import Wishes, write_campaign
    from orchestrator.files.base.advice import as_options
    from orchestrator.files.items import gold_sheet

    out = out or Path(f"{(source.resolve().name if source.is_dir() else source.stem) or 'campaign'}.toml")
    if out.suffix != ".toml":
        raise InputError(f"--out: {out} must end in .toml")
    if not (hourly_cents := cents_option("--hourly", hourly)):
        raise InputError("--hourly: must be above 0. For unpaid work, give --reward 0 and --items-per-hit")
    budget_cents = None if budget is None else cents_option("--budget", budget)
    reward_cents = None if reward is None else cents_option("--reward", reward)
    with table_options(column, show, encoding, no_header) as options:
        items = read_source(source, out, options)
    kind = kind or _likely_kind(items, question, labels)
    wishes = Wishes(
        *(
            _question_and_labels(items, question, labels)
            if kind == "choice"
            else _question_for_kind(kind, question, labels, limits)
        ),
        kind=kind,
        range=split_range(limits),
        reason=reason,
        format=text_format,
        endpoint=endpoint,
        hourly_cents=hourly_cents,
        budget_cents=budget_cents,
        reward_cents=reward_cents,
        item_cents=_item_cents(reward_per_item, reward),
        seconds_per_item=seconds_per_item,
        items_per_hit=items_per_hit,
        crowd_size=crowd_size,
        gold=gold,
        gold_encoding=gold_encoding,
        no_fees=no_fees,
        predictions=predictions or (),
    )
    if gold:
        with as_options(encoding="--gold-encoding"):
            gold_sheet(gold, {}, gold_encoding)
    terms, catalog = write_campaign(out, items, wishes)
    lines = [
        f"Wrote {out}{f' and {items.file}' if items.to_write else ''}.",
        f"  {wishes.question} ({wishes.answer_kind})",
        *_describe_columns(items, catalog),
        *_describe_page(items, wishes.kind, catalog),
        *_describe_terms(items, terms),
        *_next_steps(out, terms, own_market=endpoint == LOCAL_MARKET, seconds=seconds_per_item),
    ]
    console(stderr=as_json).print("\n".join(lines))
    if as_json:
        columns = {"shown": catalog.headers(shown=True), "not_shown": catalog.headers(shown=False)}
        print_json({"campaign": str(out), "left_out": list(items.left_out)} | columns | asdict(terms))


@contextmanager
def table_options(
    column: list[str] | None, show: list[str] | None, encoding: str | None, no_header: bool
) -> Iterator["TableOptions"]:
    """How to read a table of items. While it is read, an error's remedies are worded as these options."""
    from orchestrator.campaign.setup.item_sources import TableOptions
    from orchestrator.files.base.advice import as_options

    options = TableOptions(dict(map(_role_and_header, column or [])), tuple(show or ()), encoding, no_header)
    roles = {role: f"--column {role}=" for role in ("item", "text", "image", "audio")}
    with as_options(**roles, encoding="--encoding"):
        yield options


def _role_and_header(given: str) -> tuple[str, str]:
    role, _, header = given.partition("=")
    if not (header and re.fullmatch("item|system_[ab]|(text|image|audio)(_[ab])?", role)):
        raise InputError(
            f"--column: expected item, text, image, audio or a side such as text_a, then =NAME, not {given!r}"
        )
    return role, header


def _likely_kind(items: "Source", question: str | None, labels: list[str] | None) -> str:
    """Two texts may also be asked about in their order, as in "Does the first imply the second?"."""
    from hit_templates.layout import KINDS
    from hit_templates.sides import twins
    from orchestrator.task.kinds.pair import system_columns

    if labels:
        compares = split_labels(labels) in (["A", "B"], ["A", "B", "tie"])
    else:
        compares = bool(system_columns(items.columns) or re.search(r"(?i)\bwhich\b", question or ""))
    return "pair" if compares and twins(items.columns).keys() & set(KINDS) else "choice"


def _question_and_labels(
    items: "Source", question: str | None, labels: list[str] | None
) -> tuple[str, list[str]]:
    """Ask in a terminal. Elsewhere either one implies the other, and subfolders stand in for both."""
    by_folder = list(items.subfolders) if 2 <= len(items.subfolders) <= _MOST_GUESSED_LABELS else []
    any_label = f"Which label fits this {items.noun} best?"
    if not labels and sys.stdin.isatty():
        question = question or typer.prompt(
            f"What should workers be asked about each {items.noun}?", err=True
        )
        offered = ",".join(by_folder or ["yes", "no"])
        labels = [typer.prompt("Their choices, with commas between", offered, err=True)]
    labels = labels or (["yes", "no"] if question else by_folder)
    if not labels:
        raise InputError('say what to ask, as in --question "Is there a bird?" --labels yes,no')
    return question or any_label, split_labels(labels)


def _question_for_kind(
    kind: str, question: str | None, labels: list[str] | None, limits: str | None
) -> tuple[str, list[str]]:
    """A rating is from 1 to 5 unless the user says otherwise."""
    from orchestrator.task.kinds import settle_kind

    if kind == "pair":
        return question or "Which is better?", split_labels(labels)
    if settle_kind(kind).ordered and not (labels or limits):
        labels = ["1,2,3,4,5"]
    if sys.stdin.isatty():
        question = question or typer.prompt("What should workers be asked?", err=True)
        labels = (
            labels if labels or limits else [typer.prompt("Their choices, with commas between", err=True)]
        )
    if not (question and (labels or limits)):
        raise InputError(
            f"--kind {kind}: say what to ask with --question{'' if labels or limits else ' and --labels'}"
        )
    return question, split_labels(labels)


def _describe_columns(items: "Source", catalog: "Catalog") -> list[str]:
    from orchestrator.files.base.header import listed

    if not items.ids:
        return []
    shown, hidden = listed(catalog.headers(shown=True)), listed(catalog.headers(shown=False))
    if items.unfolded:
        shown += f" ({items.unfolded[0]} to {items.unfolded[-1]} are {len(items.unfolded)} items a row)"
    line = f"  Columns used: id = {items.ids}; shown = {shown}"
    if not hidden:
        return [f"{line}."]
    return [
        f"{line}; not shown = {hidden}.",
        "  To show more, give --show NAME for text, or --column image=NAME.",
    ]


def _item_cents(reward_per_item: str | None, reward: str | None) -> Decimal | None:
    from orchestrator.price import parse_rate

    if reward_per_item is None:
        return None
    if reward is not None:
        raise InputError("give either --reward-per-item or --reward, and not both")
    try:
        return parse_rate(reward_per_item)
    except ValueError as error:
        raise InputError(f"--reward-per-item: {error}") from error


def _describe_page(items: "Source", kind: str, catalog: "Catalog") -> list[str]:
    from orchestrator.task.kinds.pair import system_columns

    formats = set(catalog.page.formats.values()) - {"text"}
    lines = [f"  Text is shown as {form}; --format text shows it as it is written." for form in formats]
    if kind == "pair":
        systems = system_columns(items.columns)
        ranked = (
            "The export will rank the systems." if systems else "To rank systems, add system_a and system_b."
        )
        lines.append(f"  Each pair's sides are drawn at random. {ranked}")
    return lines


def _describe_terms(items: "Source", terms: "Terms") -> list[str]:
    from orchestrator.files.base.header import listed
    from orchestrator.money import dollars

    answers = "one answer" if terms.first_answers == 1 else f"{terms.first_answers} answers"
    whom = "each" if terms.first_items == terms.items else f"each of {terms.first_items:,}"
    lines = [
        f"  {terms.items:,} {items.noun}s, {terms.items_per_hit} to a HIT at {dollars(terms.reward_cents)}:"
        f" {dollars(terms.hourly_cents)} an hour, if one takes {terms.seconds_per_item:g} seconds.",
        f"  The first round, {answers} for {whom}, costs {dollars(terms.first_round_cents)}"
        f"{'' if terms.no_fees else ' with fees'}."
        f" The rest of the {dollars(terms.budget_cents)} budget is for those in doubt.",
        *_low_pay(terms.hourly_cents, dollars),
    ]
    if items.left_out:
        lines.append(f"Left out ({len(items.left_out):,}):")
        for why in list(dict.fromkeys(items.left_out.values()))[:_MOST_REASONS]:
            lines.append(
                f"  {listed((name for name, its in items.left_out.items() if its == why), 5)}: {why}"
            )
    return lines


def _low_pay(hourly_cents: int | None, money: "Money") -> list[str]:
    low = hourly_cents is not None and hourly_cents < _LOW_HOURLY_CENTS
    return [f"The pay is under {money(_LOW_HOURLY_CENTS)} an hour. Raise the reward."] if low else []


def _next_steps(campaign: Path, terms: "Terms", *, own_market: bool, seconds: float | None) -> list[str]:
    from orchestrator.money import format_cents

    file, pace = shlex.quote(str(campaign)), f" --seconds-per-item {seconds:g}" if seconds else ""
    account = f"--balance {format_cents(terms.budget_cents)}{' --no-fees' if terms.no_fees else ''}"
    market = [
        f'  eval "$(crowdtally market add-requester lab {account})"',
        "  crowdtally market serve &",
        '  crowdtally market invite "Worker 1" "Worker 2" "Worker 3"',
    ]
    return [
        "\nSee the workers' page and a forecast, for free:",
        f"  crowdtally preview {file}",
        f"  crowdtally rehearse {file}{pace}",
        "Then start a market, unless you have one, and run:" if own_market else "Then, with your keys set:",
        *(market if own_market else []),
        f"  crowdtally run {file} --dashboard",
    ]


@commands.command(epilog="Example: crowdtally preview birds.toml")
def preview(
    campaign: CampaignFile,
    item: Annotated[list[str] | None, typer.Option(metavar="ID", help="Show this item; may repeat.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="[default: CAMPAIGN-preview.html]")] = None,
    show: Annotated[bool, typer.Option("--open/--no-open", help="Open it in the browser.")] = True,
) -> None:
    """Write the page that workers will get, and open it."""
    import webbrowser

    from orchestrator.campaign.setup.preview import preview_page, write_page
    from orchestrator.campaign.setup.settings import load_settings

    settings = load_settings(campaign)
    out = out or campaign.with_name(f"{campaign.stem}-preview.html")
    write_page(settings, out, preview_page(settings, item or ()))
    console().print(f"Wrote {out}. Answer it against the clock, to check the pay.")
    if show and not webbrowser.open(out.resolve().as_uri()):
        console(stderr=True).print("No browser could be started here, so open the file yourself.")


def _share(text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(min=0, max=1, callback=_number, help=text)
    return option


@commands.command(epilog="Example: crowdtally rehearse birds.toml --accuracy 0.8 --seconds-per-item 8")
def rehearse(
    campaign: CampaignFile,
    workers: Annotated[
        int | None, typer.Option(min=1, max=2000, help="The crowd's size. [default: crowd_size, or 30]")
    ] = None,
    accuracy: Annotated[float, _share("How often an honest worker is right on an ordinary item.")] = 0.9,
    spammer_share: Annotated[float, _share("The workers who ignore the item.")] = 0.1,
    hard_share: Annotated[float, _share("The items that split even good workers.")] = 0.04,
    model_accuracy: Annotated[float, _share("How often the campaign's first predictions are right.")] = 0.9,
    seconds_per_item: Seconds = None,
    seed: Annotated[int, typer.Option(min=0, help="Picks the crowd and the sample.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Forecast cost and hourly pay on a simulated crowd. It spends nothing and changes nothing."""
    from orchestrator.campaign.setup.settings import load_settings
    from orchestrator.rehearsal import forecast

    settings = load_settings(campaign)
    log_to_stderr(level=logging.WARNING)
    assumptions = forecast.Assumptions(
        workers,
        accuracy,
        spammer_share,
        hard_share,
        seconds_per_item,
        seed,
        model_accuracy if settings.predictions else None,
    )
    with console(stderr=True).status("Rehearsing on a simulated crowd"):
        found = forecast.rehearse(settings, assumptions)
    lines = _describe_forecast(found, settings.money)
    if settings.predictions:
        lines.insert(
            2, f"Model    assumed {model_accuracy:.0%} right, and wrong mostly where it is least sure"
        )
    elif settings.features:
        lines.insert(2, "Features not known to help until real people answer, so they may lower this cost")
    if found.hit_seconds > settings.task.minutes_allowed * 60 / 2:
        lines.append("Slower workers would run out of time. Raise task.minutes_allowed.")
    console(stderr=as_json).print("\n".join(lines))
    if as_json:
        print_json({"simulated": True} | asdict(found))


def _describe_forecast(found: "Forecast", money: "Money") -> list[str]:
    assumed, spare = found.assumptions, found.budget_cents - found.cost_cents
    sample = f", scaled up from {found.rehearsed_items:,}" if found.rehearsed_items < found.items else ""
    verdict = f"is enough, with {money(spare)} to spare"
    if found.first_round_cents > found.budget_cents:
        verdict = "does not cover the first round, so `run` would refuse to start"
    elif spare < 0:
        verdict = f"is {money(-spare)} short, so some items would be left in doubt"
    lines = [
        "SIMULATED: no real worker answered, and nothing was spent.",
        f"Assumed  {assumed.workers} workers, {assumed.spammer_share:.0%} of them spammers and the rest"
        f" {assumed.accuracy:.0%} right; {assumed.hard_share:.0%} hard items;"
        f" {assumed.seconds_per_item:g} seconds an item (--help shows how to change these)",
        f"Answers  {found.answers_per_item:.2f} an item for {found.items:,} items{sample};"
        f" {found.work_hours:,.2f} hours of work",
        f"Cost     about {money(found.cost_cents)} with fees, of which the first round is"
        f" {money(found.first_round_cents)}",
        f"Budget   {money(found.budget_cents)} {verdict}",
    ]
    if found.hourly_cents is not None and found.slowest_hourly_cents is not None:
        lines.append(
            f"Pay      {money(found.hourly_cents)} an hour for the median worker,"
            f" and {money(found.slowest_hourly_cents)} for the slowest"
        )
    return lines + _low_pay(found.hourly_cents, money)
