"""The commands as real processes, on the real clock."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from orchestrator.campaign import startup
from orchestrator.errors import CrowdtallyError
from tests.campaign.world import alternating, crowd
from tests.faults.invariants import check_books


@contextmanager
def process(world, *args):
    """Its output goes to a file, whose text is `started.output()`."""
    path = world.folder / f"output{time.monotonic_ns()}"
    with path.open("w") as output:
        command = [sys.executable, "-m", "orchestrator", *map(str, args)]
        started = subprocess.Popen(command, env=os.environ | world.env, stdout=output, stderr=output)
    started.output = path.read_text
    try:
        yield started
    finally:
        started.kill()
        started.wait()


def wait_until(condition, meanwhile=lambda: None):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        meanwhile()
        time.sleep(0.05)


def wait_for_hits(world, count=1):
    """A real `run` draws the campaign's uid, which workers need to tell the items apart."""
    wait_until(lambda: len(world.hits()) >= count)
    world.uid = world.hits()[0].annotation.split(":")[1]


def work_until_exit(world, daemon):
    wait_until(lambda: daemon.poll() is not None, lambda: world.work(crowd(4), alternating))
    assert daemon.returncode == 0, daemon.output()


@pytest.fixture
def world(make_world):
    return make_world(3, marketplace={"poll_seconds": 0.1}, policy={"max_answers": 4})


@pytest.mark.slow
def test_run_shows_the_endpoint_and_the_cost_and_asks(world, crowdtally):
    declined = crowdtally("run", world.path, input="n\n", env=world.env)
    assert declined.returncode == 1
    assert world.url in declined.stderr
    assert "at least $0.54, at most $0.72" in declined.stderr
    assert not world.hits()


@pytest.mark.slow
def test_bad_input_exits_2_with_one_line(world, crowdtally):
    world.configure(policy={"t": 2})
    refused = crowdtally("run", world.path, "--yes", env=world.env)
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1)


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_is_clean_and_the_same_command_resumes(world, crowdtally, number):
    with process(world, "run", world.path, "--yes") as daemon:
        wait_for_hits(world)
        daemon.send_signal(number)
        assert daemon.wait(60) == (130 if number == signal.SIGINT else 0)
        assert "Traceback" not in daemon.output()
    with process(world, "run", world.path, "--yes", "--log-json") as daemon:
        work_until_exit(world, daemon)
    events = [json.loads(line)["event"] for line in daemon.output().splitlines() if line.startswith("{")]
    assert {"paid", "progress"} <= set(events)
    status = json.loads(crowdtally("status", world.path, "--json").stdout)
    expected = {"state": "converged", "items": 3, "answers": 12, "spent_cents": 72, "held_cents": 0}
    assert status.items() >= (expected | {"budget_cents": 10_000}).items()
    check_books(world)


@pytest.mark.slow
@pytest.mark.parametrize("key", ["gold", "predictions", "features"])
def test_stop_does_the_work_itself_with_no_daemon_whatever_the_files_now_say(world, crowdtally, key):
    world.start().tick()
    world.kill()
    world.work(["w0"])
    (world.folder / "bad.csv").write_text("item,label\nunknown,maybe")
    world.configure(budget="0.01", policy={"method": "bayes"}, **{key: "bad.csv"})
    (world.folder / "items.csv").write_text("item,text\ni0,Twice\ni0,over")
    stopped = crowdtally("stop", world.path, "--json", env=world.env)
    assert (
        json.loads(stopped.stdout).items() >= {"state": "stopped", "spent_cents": 18, "held_cents": 0}.items()
    )
    check_books(world)


@pytest.mark.slow
def test_a_standby_takes_over_when_the_first_daemon_is_killed(world, database_url):
    world.configure(database=database_url)
    with process(world, "run", world.path, "--yes") as first:
        wait_for_hits(world)
        with process(world, "run", world.path, "--yes", "--standby") as second:
            wait_until(lambda: "info standby" in second.output())
            world.work(crowd(2), alternating)
            first.kill()
            work_until_exit(world, second)
    assert "took_over" in second.output()
    check_books(world)


@pytest.mark.slow
def test_both_processes_survive_being_killed(make_world):
    """The workers reach the market's store directly, so they go on while its server is down."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    where = {"endpoint": f"http://127.0.0.1:{port}", "poll_seconds": 0.05}
    world = make_world(15, loopback=False, marketplace=where, policy={"max_answers": 4})
    serve = ("market", "serve", "--data", world.market.data, "--port", port)

    def listening():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with process(world, *serve) as market:
        wait_until(listening)
        with process(world, "run", world.path, "--yes") as daemon:
            wait_for_hits(world, 5)
            daemon.kill()
        with process(world, "run", world.path, "--yes") as daemon:
            wait_until(lambda: world.charged_cents() >= 60, lambda: world.work(crowd(3), alternating))
            market.kill()
            wait_until(lambda: "backing_off" in daemon.output())
            world.work(crowd(3), alternating)
            with process(world, *serve):
                work_until_exit(world, daemon)
    assert world.charged_cents() == 15 * 4 * 6
    check_books(world)


def test_when_amazon_does_not_answer_the_error_says_that_it_closed(make_world):
    """The client is the one that the world made for its own market; only the setting names Amazon."""
    world = make_world(loopback=False).start()
    world.configure(marketplace={"endpoint": "production"})
    world.context.records.settings = world.settings
    world.tap = lambda call: (503, {})
    with pytest.raises(CrowdtallyError, match=r"closed Mechanical Turk.*crowdtally market serve"):
        startup.check_marketplace(world.daemon.steps.account)


@pytest.mark.slow
def test_follow_stays_up_for_more_items_until_it_is_stopped(world, crowdtally):
    with process(world, "run", world.path, "--yes", "--follow") as daemon:
        wait_for_hits(world)
        wait_until(lambda: "waiting_for_items" in daemon.output(), lambda: world.work(crowd(3)))
        world.set_items({f"i{n}": f"Sentence {n}" for n in range(4)})
        wait_until(lambda: daemon.output().count("waiting_for_items") == 2, lambda: world.work(crowd(3)))
        assert crowdtally("stop", world.path, env=world.env).returncode == 0
        assert daemon.wait(60) == 0
    assert world.charged_cents() == 4 * 3 * 6
    check_books(world)
