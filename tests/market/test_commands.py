"""The operator's commands, and the data folder that they keep."""

import csv
import json
import stat
import tomllib

import pytest
from typer.testing import CliRunner

from orchestrator.cli.main import app
from orchestrator.errors import CrowdtallyError, InputError
from orchestrator.market.core.accounts import Keys, add_worker, charged_cents
from orchestrator.market.core.market import Market
from orchestrator.market.crowds import SimulatedCrowd
from orchestrator.money import FeeSchedule
from tests.market.support import answer, balance, in_process, post


@pytest.fixture
def clock(clock):
    """The commands use the real time, which must not make anything due."""
    clock.advance(10**9)
    return clock


@pytest.fixture
def run(market):
    def invoke(*args, data=market.data):
        command = ["market", *map(str, args), "--data", str(data)]
        output = CliRunner().invoke(app, command, catch_exceptions=False).stdout
        return json.loads(output) if "--json" in args else output

    return invoke


def test_an_account_is_opened_funded_and_listed(market, run):
    client = in_process(market, Keys(**run("add-requester", "lab", "--balance", "10", "--json")))
    post(client)
    assert run("add-funds", "lab", "2.50") == "lab has $12.32 available.\n"
    with pytest.raises(InputError, match=r"only \$12.32 available"):
        run("add-funds", "lab", "12.33", "--withdraw")
    run("add-funds", "lab", "0.32", "--withdraw")
    amounts = {"funded_cents": 1218, "charged_cents": 0, "held_cents": 18, "available_cents": 1200}
    assert run("requesters", "--json") == {"requesters": [{"name": "lab", "currency": "USD", **amounts}]}
    key, secret = (line.partition("=")[2] for line in run("new-keys", "lab").splitlines())
    assert balance(in_process(market, Keys("", key, secret))) == "12.00"


@pytest.mark.usefixtures("keys")
@pytest.mark.parametrize(
    ("args", "text"),
    [
        (["add-requester", "lab"], "'lab' already exists"),
        (["add-requester", " "], "a name must be"),
        (["add-requester", "new", "--balance", "0.015"], "--balance: '0.015'"),
        (["add-funds", "lib", "1"], "no requester named 'lib'"),
    ],
)
def test_bad_input_is_named(run, args, text):
    with pytest.raises(InputError, match=text):
        run(*args)


def test_a_mistyped_folder_does_not_become_a_market(run, tmp_path):
    with pytest.raises(InputError, match="no market here"):
        run("payouts", data=tmp_path / "dat")
    assert not (tmp_path / "dat").exists()


def test_the_printed_fees_are_the_markets(market, run):
    (market.data / "market.toml").write_text('[fees]\npercent = 33.3\nminimum = "0.02"\n')
    declared = tomllib.loads('[marketplace]\nendpoint = "sandbox"' + run("fees"))["marketplace"]["fees"]
    assert FeeSchedule(**declared) == FeeSchedule(percent="33.3", minimum="0.02")


def test_a_payout_file_marks_exactly_what_it_listed_and_only_once(market, client, run, tmp_path):
    worker, path = add_worker(market, "=ann"), tmp_path / "payouts.csv"
    client.approve_assignment(AssignmentId=answer(market, worker, post(client, Reward="0.30")))
    run("payouts", "--out", path)
    [row] = csv.DictReader(path.read_text().splitlines())
    assert (row["worker"], row["name"], row["owed"]) == (worker, "'=ann", "0.30")
    client.approve_assignment(AssignmentId=answer(market, worker, post(client, Reward="0.50")))
    assert [run("mark-paid", path, "--json")["paid_cents"] for _ in range(2)] == [30, 0]
    [listed] = run("payouts", "--json")["workers"]
    assert (listed["paid_cents"], listed["owed_cents"]) == (30, 50)
    for rows, text in [
        (f"{worker},0.3,0.51", r"is owed \$0.50"),
        (f"{worker},0.3,half", "row 2"),
        (f"{worker},0.3,0.5\n{worker},0.3,0.5", "row 3: worker .* twice"),
        (f"{worker},0.3,0.5\nASTRANGER,0,1", "no worker 'ASTRANGER'"),
    ]:
        path.write_text(f"worker,paid,owed\n{rows}\n")
        with pytest.raises(InputError, match=text):
            run("mark-paid", path)
    assert "$0.50" in run("payouts")


def test_simulated_workers_are_owed_nothing(market, client, run):
    post(client, AutoApprovalDelayInSeconds=0)
    assert SimulatedCrowd(market, {}, workers=3, seed=1).work() == 3
    assert (charged_cents(market, "lab"), run("payouts", "--json")) == (18, {"workers": []})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[fees]\npercnt = 5", "market.toml: fees.percnt: unknown key"),
        ("[sqs]\nendpoint = 'nowhere'", "market.toml: sqs.endpoint"),
        ("fees = ", "market.toml: not valid TOML.*Invalid value"),
        ("database = 'mysql://me:hunter2@127.0.0.1/x'", "^database: expected a URL such as [^2]*$"),
    ],
)
def test_bad_settings_are_named(tmp_path, text, message):
    (tmp_path / "market.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        Market(tmp_path)


def test_a_damaged_store_is_one_message(tmp_path):
    (tmp_path / "market.sqlite").write_text("not a database, but long enough to have a header")
    with pytest.raises(CrowdtallyError, match=r"market\.sqlite: cannot open"):
        Market(tmp_path)


@pytest.mark.parametrize("restored", [False, True], ids=["new", "restored"])
@pytest.mark.parametrize(("neighbours", "mode"), [([], 0o700), (["notes.txt"], 0o755)])
def test_the_markets_files_are_private_to_their_owner(tmp_path, neighbours, mode, restored):
    tmp_path.chmod(0o755)
    if restored:
        (tmp_path / "market.sqlite").touch(0o644)
        (tmp_path / "media").mkdir(0o755)
    for name in neighbours:
        (tmp_path / name).touch()
    market = Market(tmp_path)
    add_worker(market, "ann")
    ours = {path.name: path.stat().st_mode & 0o077 for path in tmp_path.glob("m*")}
    market.close()
    assert ours == dict.fromkeys(["market.sqlite", "market.sqlite-wal", "market.sqlite-shm", "media"], 0)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == mode
