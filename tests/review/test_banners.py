"""Each state is named with its cause and its remedy, in the same words everywhere."""

import html
import re
import time

import pytest
from botocore.exceptions import EndpointConnectionError

from orchestrator.campaign import control
from orchestrator.campaign.store.database import locked_campaign, open_store
from orchestrator.campaign.views.projection import outlook_of
from orchestrator.campaign.views.read_only import open_records
from orchestrator.campaign.views.status import status_of
from orchestrator.market.core import accounts
from orchestrator.market.core.base.schema import Requester
from tests.campaign.world import REQUESTER, alternating, crowd
from tests.setup.support import invoke
from tests.watch.support import stored_campaign


def stall(world):
    world.tick()
    world.work(["w0"])
    world.tick()
    world.clock.advance(600)
    world.tick()


def pause(world):
    control.pause(world.settings)


def lose_funds(world):
    accounts.add_funds(world.market, REQUESTER, -world.rows(Requester)[0].available_cents)
    world.tick()


def go_down(world):
    def unreachable(_call):
        raise EndpointConnectionError(endpoint_url="the market")

    world.tap = unreachable
    world.tick()


def run_dry(world):
    world.finish(lambda: world.work(crowd(5), alternating))


def finish(world):
    world.finish(lambda: world.work(crowd(3)))


@pytest.mark.parametrize(
    ("happen", "kind", "headline", "remedy"),
    [
        (stall, "stalled", "Stalled since 20", "another worker"),
        (pause, "paused", "Paused", "crowdtally resume"),
        (lose_funds, "no_funds", "No funds", "Add funds"),
        (go_down, "marketplace_down", "Marketplace down", "is running"),
        (run_dry, "out_of_budget", "Out of budget", "by about $"),
        (finish, "ended", "Finished", "crowdtally export"),
    ],
)
def test_status_names_the_state_and_promises_no_time_or_false_saving(
    make_world, happen, kind, headline, remedy
):
    world = make_world(2, budget="0.36", loopback=False).start()
    happen(world)
    banner, outlook = world.status().banner, outlook_of(world.context.records.read())
    assert (banner.kind, banner.headline.startswith(headline), remedy in banner.remedy) == (kind, True, True)
    assert outlook.projected_seconds is None
    assert not (kind == "out_of_budget" and outlook.baselines)
    assert invoke("status", world.path).stdout.rstrip().endswith(str(banner))


def test_a_daemon_that_has_gone_quiet_is_not_called_running_in_the_report_either(tmp_path):
    settings = stored_campaign(tmp_path, ["yyn"] * 30)
    with open_store(settings) as database, locked_campaign(database) as (_, campaign):
        campaign.ticked_at = time.time() - 3600
    with open_records(settings) as records:
        banner = status_of(records.read()).banner
    invoke("report", settings.path)
    text = html.unescape(re.sub("<.*?>", "", (tmp_path / "birds-report.html").read_text("utf-8")))
    assert (banner.kind, "to go" in text) == ("not_running", False)
    assert str(banner).replace("`", "") in text
