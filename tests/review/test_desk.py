"""The console keeps up with edits to the campaign's file."""

import pytest

from orchestrator.campaign.review.desk import open_desk
from orchestrator.errors import InputError


def test_an_edit_is_taken_up_and_a_bad_one_is_refused_until_it_is_mended(make_world):
    world = make_world(4, budget="1.00", loopback=False).start()
    with open_desk(world.settings) as desk:
        first = desk.owner
        assert desk.owner is first
        world.path.write_text("budget = ")
        with pytest.raises(InputError):
            _ = desk.owner
        world.configure(budget="25.00")
        assert desk.owner.records.settings.budget == 25_00
