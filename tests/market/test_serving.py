"""Real `market serve` processes, with real clients."""

import json
import os
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest
from botocore.exceptions import ClientError
from sqlalchemy import text

from orchestrator.market.core import work
from orchestrator.market.core.accounts import add_requester
from orchestrator.market.core.market import Market
from orchestrator.market.core.outages import beat
from tests.conftest import absent
from tests.market.support import HOUR, answer, balance, connect, market_process, page, post, refused


@pytest.fixture
def clock():
    return time.time


@pytest.mark.slow
def test_the_aws_cli_creates_lists_extends_and_approves(market, keys, workers, url):
    program = shutil.which("aws") or absent("the AWS CLI is not on PATH")
    env = {
        **os.environ,
        "AWS_ACCESS_KEY_ID": keys.access_key_id,
        "AWS_SECRET_ACCESS_KEY": keys.secret_access_key,
    }

    def aws(words, *more):
        command = [program, "--endpoint-url", url, "mturk", *words.split(), *more]
        return json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout or "{}")

    hit_id = aws(
        "create-hit --title Birds --description Birds --reward 0.05 --lifetime-in-seconds 3600 "
        "--assignment-duration-in-seconds 600 --question",
        page("label"),
    )["HIT"]["HITId"]
    aws(f"create-additional-assignments-for-hit --hit-id {hit_id} --number-of-additional-assignments 2")
    aws(f"approve-assignment --assignment-id {answer(market, workers[0], hit_id)}")
    [hit] = aws("list-hits")["HITs"]
    assert (hit["HITId"], hit["MaxAssignments"], hit["NumberOfAssignmentsCompleted"]) == (hit_id, 3, 1)


@pytest.mark.slow
def test_serve_is_on_loopback_survives_a_kill_stops_cleanly_and_logs_no_secret(market, keys, workers):
    with market_process(market.data) as (process, url):
        assert url.startswith("http://127.0.0.1:")
        hit_id = post(connect(keys, url), UniqueRequestToken="t")
        process.kill()
    with closing(Market(market.data, clock=lambda: time.time() - HOUR)) as earlier:
        held = work.accept(earlier, workers[0], hit_id)
        beat(earlier)  # as if the kill had come an hour ago, far more than the assignment's time
    with market_process(market.data, port=url.rpartition(":")[2]) as (process, url):
        with refused("HitAlreadyExists"):
            post(connect(keys, url), UniqueRequestToken="t")
        httpx.get(f"{url}/join/{keys.secret_access_key}")
        [still_held] = work.in_progress(market, workers[0])
        assert still_held.deadline > held.deadline + HOUR - 60
        process.terminate()
        output = process.stdout.read() + (market.data.parent / "serve.log").read_text()
    assert process.returncode == 0
    assert keys.secret_access_key not in output
    assert "Traceback" not in output


@pytest.mark.slow
def test_a_port_in_use_is_one_message(crowdtally, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = crowdtally("market", "serve", "--data", tmp_path, "--port", port)
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: cannot listen on 127.0.0.1, port {port}: Address already in use")


@pytest.mark.slow
def test_two_processes_share_one_postgresql_database(tmp_path, new_postgres):
    data = tmp_path / "data"
    data.mkdir()
    (data / "market.toml").write_text(f'database = "{new_postgres()}"')
    with closing(Market(data)) as market:
        keys = add_requester(market, "lab", 20 * 18)

    def spend(client):
        posted = []
        with pytest.raises(ClientError, match="insufficient funds"):
            while True:
                posted.append(post(client))
        return posted

    with (
        market_process(data) as (first, one),
        market_process(data) as (_, other),
        ThreadPoolExecutor(6) as pool,
    ):
        clients = [connect(keys, url) for url in (one, other) * 3]
        posted = [hit_id for each in pool.map(spend, clients) for hit_id in each]
        first.kill()
        listed = [hit["HITId"] for hit in clients[1].list_hits(MaxResults=100)["HITs"]]
        assert (len(listed), set(listed), balance(clients[1])) == (20, set(posted), "0.00")
    assert not (data / "market.sqlite").exists()


@pytest.mark.slow
def test_links_begin_with_the_address_that_is_served(market, keys, crowdtally):
    with market_process(market.data) as (_, url):
        for command in ("invite Ann", "operator", "link add class --requester lab --entries 5", "link list"):
            done = crowdtally("market", *command.split(), "--data", market.data, "--json")
            assert f'"{url}/' in done.stdout, done.stderr


def test_the_health_check_needs_no_sign_in_and_fails_with_the_store(market, url):
    assert httpx.get(f"{url}/health").json() == {"status": "ok"}
    with market.write() as tx:
        tx.session.execute(text("ALTER TABLE heartbeat RENAME TO lost"))
    assert httpx.get(f"{url}/health").status_code == 503
