"""The report command."""

from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli.campaign import CampaignFile
from orchestrator.cli.output import JsonFlag, console, print_json

commands = typer.Typer()


@commands.command(epilog="Example: crowdtally report birds.toml --out report.html")
def report(
    campaign: CampaignFile,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="[default: CAMPAIGN-report.html]")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the dashboard as one HTML file, to keep or share. Works at any moment."""
    from orchestrator.campaign.setup.preview import write_page
    from orchestrator.campaign.setup.settings import load_settings
    from orchestrator.campaign.views.page import overview
    from orchestrator.campaign.views.read_only import open_records
    from orchestrator.reports.campaign import campaign_page
    from orchestrator.reports.campaign_media import Embedder

    settings = load_settings(campaign)
    out = out or campaign.with_name(f"{campaign.stem}-report.html")
    with open_records(settings) as records:
        write_page(settings, out, campaign_page(overview(records.read(), Embedder()), live=False))
    console(stderr=as_json).print(f"Wrote {out}")
    if as_json:
        print_json({"file": str(out)})
