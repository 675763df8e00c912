"""How items end when answers cannot settle them."""

import pytest
from typer.testing import CliRunner

from orchestrator.cli.main import app
from tests.campaign.world import alternating, crowd


@pytest.mark.slow
@pytest.mark.parametrize("method", ["filtered-vote", "bayes"])
def test_an_item_that_nobody_can_tell_ends_after_three_answers(make_world, method):
    world = make_world(4, task={"cant_tell": True}, policy={"method": method}).start()
    world.finish(lambda: world.work(crowd(15), lambda _, item: "(can't tell)" if item == "i0" else "yes"))
    row = world.export()[0]
    assert (row["label"], row["answers"], row["state"]) == ("", "3", "cant_tell")


@pytest.mark.slow
def test_workers_who_never_give_a_label_do_not_end_items(make_world):
    world = make_world(40, task={"items_per_hit": 20}, policy={"method": "filtered-vote"}).start()

    def work():
        return world.work(crowd(3), None) + world.work(
            crowd(20)[3:], lambda _, item: ("yes", "no")[int(item[1:]) % 2]
        )

    world.finish(work)
    assert world.status().item_states == {"agreed": 40}


@pytest.mark.slow
def test_the_allowance_is_for_all_questions_together(make_world):
    questions = [{"name": name, "text": "Is it?", "labels": ["yes", "no"]} for name in "abc"]
    world = make_world(
        30,
        task={"question": None, "labels": None, "questions": questions},
        policy={"method": "filtered-vote", "n": 2, "answers_per_item": 2.3},
    ).start()

    def split_on_one(worker, item):
        return dict.fromkeys("abc", "yes") | {"abc"[int(item[1:]) % 3]: alternating(worker, item)}

    world.finish(lambda: world.work(crowd(10), split_on_one))
    assert world.status().answers == 69


@pytest.mark.slow
def test_status_counts_the_items_in_doubt_and_says_what_to_do(make_world):
    world = make_world(3, policy={"method": "filtered-vote", "n": 2}, workers={"crowd_size": 2}).start()
    world.finish(lambda: world.work(crowd(2), lambda w, item: alternating(w, item) if item == "i0" else "no"))
    row = world.export()[0]
    assert row["label"]
    assert row["state"] == "no_workers_left"
    assert 0.5 < float(row["confidence"]) < 0.67
    printed = " ".join(CliRunner().invoke(app, ["status", str(world.path)]).output.split())
    assert "In doubt 1 of the items" in printed
    assert "Bring in another worker" in printed
