"""`orchestrator.api.Campaign`, as a notebook uses it."""

import re
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest

from orchestrator.api import Campaign
from orchestrator.market.core import work
from orchestrator.market.crowds.form import read_form
from tests.campaign.world import crowd
from tests.faults.invariants import check_books

PAGE = Path(__file__).parents[2] / "docs/reference/python-api.md"
ASKED = {"question": "A bird?", "labels": ["yes", "no"], "budget": "5.00"}


@pytest.fixture
def staffed(make_world, monkeypatch):
    """A market whose three workers choose the first label, once someone has waited for them."""
    world, waiting, done = (
        make_world(marketplace={"poll_seconds": 0.05}),
        threading.Event(),
        threading.Event(),
    )
    for name, value in world.env.items():
        monkeypatch.setenv(name, value)
    wait = Campaign.wait
    monkeypatch.setattr(Campaign, "wait", lambda self, timeout=120: waiting.set() or wait(self, timeout))

    def answer():
        while not done.wait(0.05):
            for name in crowd(3) if waiting.is_set() else ():
                if accepted := world.accept(name):
                    fields = [(field, labels[0]) for field, labels in read_form(accepted.question).items()]
                    work.submit(world.market, world.worker(name), accepted.assignment_id, fields)

    (thread := threading.Thread(target=answer)).start()
    yield world
    done.set()
    thread.join()


@pytest.mark.slow
def test_the_pages_example_runs_and_adds_items_mid_run(staffed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example, names = re.search(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)[1], {}
    exec(example.replace("http://127.0.0.1:8600", staffed.url), names)
    labels, status = names["labels"], names["status"]
    assert labels[["item", "label", "state", "stars"]].to_numpy().tolist() == [
        [11, True, "agreed", 4.5],
        [12, True, "agreed", 1.0],
        [13, True, "agreed", 5.0],
    ]
    assert [labels[name].dtype.kind for name in ("item", "label", "stars")] == ["i", "b", "f"]
    assert (status.state, status.answers, status.spent_cents) == ("converged", 6, staffed.charged_cents())


@pytest.mark.slow
def test_a_follower_goes_on_after_the_end_and_can_be_paused_and_stopped(staffed):
    with Campaign(staffed.path) as campaign:
        campaign.run(background=True, follow=True)
        assert campaign.wait().answers == 6
        assert campaign.pause() == "paused"
        campaign.add_items([{"item": "new", "text": "Another"}])
        with pytest.raises(TimeoutError):
            campaign.wait(0.5)
        campaign.resume()
        assert campaign.wait().answers == 9
        assert campaign.stop() == "stopped"
    assert campaign.run().state == "stopped"
    check_books(staffed)


@pytest.mark.slow
def test_wait_raises_what_ended_the_background_run(make_world):
    world = make_world(marketplace={"fees": {"percent": 0, "minimum": "0"}})
    campaign = Campaign(world.path, keys=tuple(world.env.values()))
    campaign.run(background=True)
    with pytest.raises(ValueError, match=r"marketplace\.fees"):
        campaign.wait(60)


def test_a_frame_with_no_ids_is_numbered_and_keeps_its_types(tmp_path):
    frame = pd.DataFrame(
        {"text": ["a", "b"], "code": ["007", "12"], "at": pd.to_datetime(["2026-01-02"] * 2)}
    )
    Campaign.from_frame(frame, tmp_path / "c.toml", **ASKED | {"labels": [0, 1]}, gold={2: 1}).add_items(
        frame[:1]
    )
    labels = Campaign(tmp_path / "c.toml").labels()
    assert (labels["item"].tolist(), labels["label"].tolist()) == ([1, 2, 3], [None, 1, None])
    assert (labels["code"].tolist(), labels["at"].dtype.kind) == (["007", "12", "007"], "M")


@pytest.mark.parametrize(
    ("frame", "more", "named"),
    [
        ({"id": [1, 1], "text": ["a", "b"]}, {}, "item '1' is also in row"),
        ({"id": [1], "text": "a"}, {}, "list of values"),
        ({"text": ["a"]}, {"budget": "0.001"}, "budget"),
        ({"text": ["a"]}, {"policy": {"t": 7}}, r"policy\.t"),
    ],
)
def test_a_bad_frame_or_setting_leaves_no_campaign_behind(tmp_path, frame, more, named):
    with pytest.raises(ValueError, match=named):
        Campaign.from_frame(frame, tmp_path / "c.toml", **ASKED | more)
    assert not list(tmp_path.glob("c*"))


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("i.csv", b"\xef\xbb\xbfText;ID\r\na;1", b'\n"b; \xc3\xa9";2\r\n'),
        ("i.jsonl", b'{"Text": "a", "ID": 1}\n', b'{"ID": 2, "Text": "b; \xc3\xa9"}\n'),
    ],
)
def test_items_are_added_in_the_files_own_format(make_world, name, before, after):
    world = make_world(loopback=False)
    (file := world.folder / name).write_bytes(before)
    world.configure(items=name)
    Campaign(world.path).add_items({"id": [2], "Text": ["b; é"]})
    assert file.read_bytes() == before + after


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ({"item": ["i0"], "text": ["Again"]}, r"items\.csv, row 4: item 'i0' is also in row 2"),
        ({"item": ["new"], "txet": ["a"]}, "no column 'txet'"),
        ({"text": ["a"]}, "need ids"),
        ({"item": ["new"], "text": ["=1+1"]}, "formula"),
        ({"item": ["new"], "text": ["a"]}, "budget"),
    ],
)
def test_items_that_a_daemon_would_refuse_are_not_added(make_world, rows, named):
    world = make_world(loopback=False, budget="0.40")
    before = (world.folder / "items.csv").read_bytes()
    with pytest.raises(ValueError, match=named):
        Campaign(world.path).add_items(rows)
    assert (world.folder / "items.csv").read_bytes() == before


def test_importing_the_api_for_aggregate_loads_no_database_or_sdk():
    code = (
        "import sys, orchestrator.api; sys.exit(bool({'boto3', 'sqlalchemy', 'jinja2'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
