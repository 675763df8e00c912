import os
import pty
from pathlib import Path

import pytest

from orchestrator.campaign.buying.planning import Planner
from orchestrator.campaign.setup.item_pages import Catalog
from orchestrator.campaign.setup.settings import load_settings
from orchestrator.campaign.views.read_only import open_records
from orchestrator.errors import InputError
from tests.setup.support import as_json, files_in, invoke, picture, recording

ASK = ("--question", "Is there a bird?")


def written(name="photos.toml"):
    settings = load_settings(Path(name))
    return settings, Catalog(settings)


def first_round_cents(settings, catalog):
    """As the daemon works it out."""
    with open_records(settings) as records:
        situation = records.read()
        return Planner(situation, catalog, situation.want).first_round_cents()


@pytest.mark.slow
def test_7000_images_and_600_dollars_give_fair_pay_and_leave_room_for_doubt(tmp_path):
    picture(tmp_path / "photos" / "0.png")
    for number in range(1, 7000):
        os.link("photos/0.png", f"photos/{number}.png")
    terms = as_json("init", "photos", *ASK, "--budget", "$600")
    settings, catalog = written()
    assert (len(catalog.rows), settings.budget, settings.policy.method) == (7000, 60_000, "bayes")
    assert '# method = "filtered-vote"\n# n = 3' in settings.path.read_text(encoding="utf-8")
    assert settings.task.reward_per_item * 3600 / 5 >= 1200
    assert terms["first_round_cents"] == first_round_cents(settings, catalog) == 14_350


def test_a_tight_budget_never_lowers_the_pay(photos):
    roomy = as_json("init", photos, *ASK, "--out", "roomy.toml")
    tight = as_json("init", photos, *ASK, "--budget", "1.50")
    assert tight["reward_cents"] == roomy["reward_cents"]
    assert first_round_cents(*written()) <= 150


def test_a_given_reward_buys_as_many_items_as_it_pays_fairly(photos):
    terms = as_json("init", photos, *ASK, "--reward", "0.05")
    assert (terms["items_per_hit"], terms["hourly_cents"]) == (3, 1200)
    forced = invoke("init", photos, *ASK, "--reward", "0.05", "--items-per-hit", 20, "--out", "b.toml")
    assert "under $8.00 an hour" in forced.output


def test_a_reward_per_item_is_written_as_given_and_a_reward_keeps_one_price(photos):
    terms = as_json("init", photos, *ASK, "--reward-per-item", "0.0125", "--out", "each.toml")
    assert (terms["reward_per_item"], written("each.toml")[0].price.reward_cents(10)) == ("0.0125", 13)
    as_json("init", photos, *ASK, "--reward", "0.25")
    assert written()[0].price.reward_cents(1) == 25


def test_recordings_are_paid_by_their_length(tmp_path):
    for number in range(5):
        recording(tmp_path / "calls" / f"{number}.WAV", 27)
    terms = as_json("init", "calls", *ASK)
    assert (terms["seconds_per_item"], terms["items_per_hit"], terms["reward_cents"]) == (30, 4, 40)
    assert written("calls.toml")[1].page.media_columns == {"audio"}


def test_odd_names_are_kept_clutter_is_ignored_and_the_rest_is_reported(photos):
    odd = ["=1+1.png", "カラス, “大”.PNG", "cafe\u0301/a/b/-x.png", "at 9\u202fAM.png"]
    for name in [*odd, ".cache/a.png", "._a.png", "scan.tiff"]:
        picture(photos / name)
    (photos / "empty.png").touch()
    (photos / "Thumbs.db").touch()
    assert as_json("init", photos, *ASK)["left_out"] == ["empty.png", "scan.tiff"]
    found = {file.path.resolve() for file in written()[1].media}
    assert len(found) == 28
    assert {photos / name for name in odd} <= found


def test_the_users_words_stay_words(photos):
    question, labels = 'Is it "a\\b"?\n{{ 1 }} # 鳥', ["yes, it is", 'no"]']
    invoke("init", photos, "--question", question, "--labels", labels[0], "--labels", labels[1])
    task = written()[0].task
    assert (task.question, list(task.labels)) == (question, labels)


def test_subfolders_are_the_labels_when_nothing_else_is_said(photos):
    invoke("init", photos)
    assert written()[0].task.labels == ("crows", "teapots")


def test_a_terminal_is_asked(photos, crowdtally):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"Which bird?\ncrow, jay\n")
    result = crowdtally("init", photos, stdin=terminal)
    os.close(keyboard), os.close(terminal)
    assert result.returncode == 0, result.stderr
    assert (written()[0].task.question, written()[0].task.labels) == ("Which bird?", ("crow", "jay"))


def test_gold_and_a_campaign_in_another_folder(photos):
    Path("gold.csv").write_text("item,label\ncrows/crow1.png,Yes\nteapots/teapot1.jpg,no\n")
    terms = as_json("init", "photos", *ASK, "--gold", "gold.csv", "--out", "runs/first.toml")
    assert terms["first_round_cents"] == first_round_cents(*written("runs/first.toml"))


@pytest.mark.parametrize(
    ("table", "options", "ids"),
    [
        ("ID;Tweet\n007;a crow\n008;a jay\n", [], ["007", "008"]),
        ("key,stars,review\nk1,5,a crow\nk2,1,a jay\n", ["item=key", "text=review"], ["k1", "k2"]),
        ("sentence,label\na crow,yes\na jay,yes\n", [], ["1", "2"]),
        ("review\na crow\na jay\n", ["text=review"], ["1", "2"]),
    ],
)
def test_tables(table, options, ids):
    Path("posts.csv").write_text(table)
    invoke("init", "posts.csv", *ASK, *(f"--column={option}" for option in options))
    catalog = written("posts.toml")[1]
    assert list(catalog.rows) == ids
    assert catalog.page.shown_columns == {"text"}
    assert catalog.table.columns["text"] == ["a crow", "a jay"]
    assert Path("posts.csv").read_text() == table


def test_many_labels_make_smaller_hits_that_fit_a_page(photos):
    labels = ",".join(f"species number {number}" for number in range(100))
    assert 1 < as_json("init", photos, "--labels", labels)["items_per_hit"] < 20


@pytest.mark.parametrize("taken", ["photos.toml", "photos-items.csv", "photos.crowdtally"])
def test_nothing_is_overwritten(photos, tmp_path, taken):
    Path(taken).write_text("mine")
    before = files_in(tmp_path)
    with pytest.raises(InputError, match=f"{taken} already exists"):
        invoke("init", photos, *ASK)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["photos", *ASK, "--budget", "0.40"], r"--budget: \$0.40 is too small.* \$0.49"),
        (["photos", *ASK, "--budget", "lots"], "--budget: 'lots'"),
        (["photos", *ASK, "--labels", "yes"], "at least two labels"),
        (["photos", *ASK, "--labels", "yes,Yes"], "cannot be told apart"),
        (["photos", *ASK, "--endpoint", "localhost"], "endpoint: expected a URL"),
        (["photos", *ASK, "--gold", "table.csv"], "table.csv"),
        (["photos/crows"], "say what to ask"),
        (["fotos", *ASK], "fotos: No such file"),
        (["empty", *ASK], "no image or audio"),
        (["table.csv", *ASK], "--column text=NAME"),
        (["table.csv", *ASK, "--column", "image=review"], "table.csv, row 2"),
    ],
)
def test_bad_input_is_named_and_leaves_no_file(photos, tmp_path, words, message):
    Path("empty").mkdir()
    Path("table.csv").write_text("id,stars,review\n1,5,fine\n")
    before = files_in(tmp_path)
    with pytest.raises(InputError, match=message):
        invoke("init", *words)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("options", [(), ("--column", "text=sentence")])
def test_a_numbered_copy_keeps_the_users_headers(options):
    Path("input.csv").write_text("sentence,source\nA heron,web\n")
    invoke("init", "input.csv", *ASK, *options)
    assert Path("input-items.csv").read_text().splitlines()[0] == "item,sentence,source"
    assert written("input.toml")[1].columns("1") == {
        "text": "A heron",
        "sentence": "A heron",
        "source": "web",
    }


def test_a_name_that_no_id_can_hold_is_left_out():
    for name in ("a.png", " a.png", "b\\c.png"):
        picture(Path("photos", name))
    invoke("init", "photos", *ASK)
    assert list(written()[1].rows) == ["a.png"]
