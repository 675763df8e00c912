"""What `predict` and `embed` write, `aggregate` reads."""

from pathlib import Path

import pytest

from tests.assist.conftest import campaign, command, right, rows
from tests.assist.fake import says, token
from tests.assist.test_embed import models  # noqa: F401


def aggregate(known, *options):
    """Three workers agree on each of the `known` labels. Returns every item's label."""
    lines = [f"{item},{worker},{label}\n" for item, label in known.items() for worker in "abc"]
    Path("answers.csv").write_text("item,worker,label\n" + "".join(lines))
    done = command("aggregate", "answers.csv", *options, "--more-items", "--out", "out")
    assert done.code == 0, done.said
    return {int(row["item"]): row["label"] for row in rows("out/labels.csv")}


@pytest.mark.parametrize("out", ["p.csv", "p.jsonl", "p.parquet"])
def test_predictions_label_the_items_that_have_no_answer(fake, predict, out):
    def answer(seen):
        label, other = ("yes", "no") if seen.number % 2 else ("no", "yes")
        return says(label, token(label, 0.9, {other: 0.1})) if seen.number % 3 else says(label)

    campaign(60)
    fake.answer = answer
    assert predict("--out", out).code == 0
    assert aggregate(right(*range(1, 51)), "--predictions", out) == right(*range(1, 61))


@pytest.mark.slow
@pytest.mark.usefixtures("models")
def test_features_label_the_items_that_have_no_answer():
    topics = ["Shares fell by {} points on Monday.", "{} herons stood by the lake."]
    campaign([{"text": topics[number % 2].format(number)} for number in range(1, 101)])
    assert command("embed", "c.toml").code == 0
    assert aggregate(right(*range(1, 91)), "--features", "features.parquet") == right(*range(1, 101))
