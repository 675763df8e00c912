import json

import pyarrow.parquet as pq
import pytest

from orchestrator.campaign.views.export import export
from orchestrator.campaign.views.read_only import open_records
from orchestrator.errors import InputError
from tests.campaign.world import alternating, crowd, read_csv, write_csv


@pytest.fixture
def world(make_world):
    world = make_world(loopback=False)
    rows = [("007", "=1+1", "-1", "mine"), ("é", "鳥", "2", "")]
    write_csv(world.folder / "items.csv", ["item", "text", "score", "Label"], rows)
    world.items = ["007", "é"]
    return world


def test_a_campaign_that_never_ran_exports_empty_rows_and_leaves_no_state(world):
    assert [(row["item"], row["label"], row["state"]) for row in world.export()] == [
        ("007", "", "open"),
        ("é", "", "open"),
    ]
    assert not world.settings.state_folder.exists()


def test_labels_carry_probabilities_and_the_users_columns_but_no_formula(world):
    world.start().finish(lambda: world.work(crowd(3)))
    row = world.export()[0]
    assert list(row)[:7] == ["item", "label", "confidence", "answers", "state", "p_yes", "p_no"]
    assert (row["item"], row["label"], row["score"], row["input_Label"]) == ("007", "yes", "-1", "mine")
    assert not row["text"].startswith("=")
    assert sum(int(entry["cents"]) for entry in world.export("ledger") if entry["kind"] == "spend") == 36


@pytest.mark.parametrize(
    ("suffix", "read"),
    [
        (".jsonl", lambda path: [json.loads(line) for line in path.read_text("utf-8").splitlines()]),
        (".parquet", lambda path: pq.read_table(path).to_pylist()),
    ],
)
def test_other_formats_hold_the_same_rows_with_text_unchanged(world, suffix, read):
    world.start().finish(lambda: world.work(crowd(3)))
    with open_records(world.settings) as records:
        paths = export(records.read(), world.folder / "other", suffix)
    assert {path.stem: len(read(path)) for path in paths} == {
        path.stem: len(world.export(path.stem)) for path in paths
    }
    assert read(paths[0])[0]["text"] == "=1+1"


def test_export_does_not_write_over_the_campaigns_own_files(world):
    write_csv(world.folder / "labels.csv", ["item", "label"], [("007", "yes")])
    world.configure(gold="labels.csv")
    with open_records(world.settings) as records, pytest.raises(InputError, match="is an input"):
        export(records.read(), world.folder)


def test_more_own_labels_join_the_campaigns_and_overrule_them(make_world):
    world = make_world(3, loopback=False, own_labels="own.csv")
    write_csv(world.folder / "own.csv", ["item", "label"], [("i0", "yes"), ("i1", "yes")])
    write_csv(world.folder / "more.csv", ["item", "label"], [("i1", "no")])
    with open_records(world.settings, world.folder / "more.csv") as records:
        labels, *_ = export(records.read(), world.folder / "out")
    assert [row["label"] for row in read_csv(labels)] == ["yes", "no", ""]


def test_a_question_cannot_take_the_name_of_an_exported_column(make_world):
    asked = [{"name": name, "text": "Which?", "labels": ["a", "b"]} for name in ("city", "State")]
    world = make_world(loopback=False, task={"question": None, "labels": None, "questions": asked})
    with pytest.raises(InputError, match="cannot be named 'State'"):
        world.export()


def test_workers_agree_with_the_labels_that_are_written(make_world):
    world = make_world(4, loopback=False)
    world.start().finish(lambda: world.work(crowd(3)))
    write_csv(world.folder / "own.csv", ["item", "label"], [("i0", "no")])
    world.configure(own_labels="own.csv")
    assert [row["agreement"] for row in world.export("workers")] == ["0.75"] * 3


def test_workers_are_judged_on_every_question(make_world):
    asked = [{"name": name, "text": "Is it?", "labels": ["yes", "no"]} for name in ("bird", "tree")]
    task = {"question": None, "labels": None, "questions": asked, "items_per_hit": 20}
    world = make_world(60, loopback=False, task=task)
    assert world.export("workers") == []

    def choose(worker, item):
        truth = alternating(item, None)
        answers = {"w0": (None, truth), "w1": ("yes", truth)}.get(worker, (truth, truth))
        return dict(zip(("bird", "tree"), answers, strict=True))

    world.configure(policy={"n": 5})
    world.start().finish(lambda: world.work(crowd(5), choose))
    rows = {row["worker"]: row for row in world.export("workers")}
    skips, guesses = (rows[world.worker(name)] for name in crowd(2))
    assert (skips["answers"], skips["agreement"], skips["bird_agreement"]) == ("60", "1", "")
    assert (guesses["bird_agreement"], guesses["tree_agreement"], guesses["agreement"]) == (
        "0.5",
        "1",
        "0.75",
    )
    assert float(guesses["bird_spammer_score"]) < 0.1 < 0.8 < float(guesses["spammer_score"])
