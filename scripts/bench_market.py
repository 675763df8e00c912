"""The market under load, and how finding work grows with the number of open HITs.

python scripts/bench_market.py load [--workers 200] [--postgres URL --servers 2]
python scripts/bench_market.py next [--hits 10000]
"""

import argparse
import html
import re
import ssl
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import boto3
import httpx
import tomli_w

from orchestrator.market.api.operations.call import Call
from orchestrator.market.api.operations.hit_types import described_type
from orchestrator.market.api.operations.qualifications import (
    associate_qualification_with_worker,
    create_qualification_type,
)
from orchestrator.market.core import work
from orchestrator.market.core.accounts import add_requester, add_worker, requester_named
from orchestrator.market.core.base.schema import HitType, Json
from orchestrator.market.core.base.transaction import Transaction
from orchestrator.market.core.market import Market
from orchestrator.market.core.rules import hits
from orchestrator.market.site.invitations import invite
from orchestrator.mturk.xml import html_question, parse_answer

QUESTION = html_question('<!DOCTYPE html><form><input type="radio" name="label" value="yes"></form>')
JOB = {"Title": "Bench", "Description": "Bench", "Reward": "0.05", "AssignmentDurationInSeconds": 3600}
SLOTS = 3
HITS_PER_TYPE = 100
RETURN_EVERY = 7
VETERAN_HITS = 200


def call(tx: Transaction, **params: object) -> Call:
    return Call(tx, requester_named(tx, "bench"), "bench", params)


def new_qualification(tx: Transaction, name: str) -> str:
    created = create_qualification_type(
        call(tx, Name=name, Description=name, QualificationTypeStatus="Active")
    )
    tx.session.flush()
    return str(created["QualificationType"]["QualificationTypeId"])


def post_hits(market: Market, count: int) -> tuple[str, list[str]]:
    """As a campaign does: many types of one job, which all exclude spammers, and each some further people.

    Returns the qualification that they share, and each type's own.
    """
    with market.write() as tx:
        spammer = new_qualification(tx, "spammer")
    seen = []
    for first in range(0, count, HITS_PER_TYPE):
        with market.write() as tx:
            seen.append(new_qualification(tx, f"seen {first}"))
            hit_type = type_excluding(tx, spammer, seen[-1])
            with tx.session.no_autoflush:
                for _ in range(min(HITS_PER_TYPE, count - first)):
                    hits.create(tx, hit_type, QUESTION, assignments=SLOTS, lifetime_seconds=86_400)
    return spammer, seen


def type_excluding(tx: Transaction, *type_ids: str) -> HitType:
    requirements = [{"QualificationTypeId": each, "Comparator": "DoesNotExist"} for each in type_ids]
    return described_type(call(tx, **JOB, QualificationRequirements=requirements))


@contextmanager
def new_market(postgres: str | None) -> Iterator[Market]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "market.toml").write_text(tomli_w.dumps({"database": postgres} if postgres else {}))
        with closing(Market(Path(folder))) as market:
            yield market


@contextmanager
def served(market: Market) -> Iterator[str]:
    command = [sys.executable, "-m", "orchestrator", "market", "serve", "--port", "0", "--data"]
    with subprocess.Popen([*command, str(market.data)], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


class Visitor:
    """A worker who never pauses, sending the requests that the site's own pages send."""

    def __init__(self, url: str, link: str, number: int, tls: ssl.SSLContext) -> None:
        self.http = httpx.Client(base_url=url, headers={"Origin": url}, timeout=120, verify=tls)
        self.link, self.number = link, number
        self.statuses: Counter[int] = Counter()
        self.seconds: list[float] = []
        self.acknowledged: dict[str, str] = {}

    def send(self, method: str, path: str, form: Json | None = None) -> httpx.Response:
        reply = self.http.request(method, path, data=form)
        self.statuses[reply.status_code] += 1
        self.seconds.append(reply.elapsed.total_seconds())
        return reply

    def work(self, job_id: str, start: threading.Barrier) -> None:
        start.wait()
        with closing(self.http):
            self.send("POST", self.link)
            self.send("GET", "/work")
            turn = self.number
            while "/assignments/" in (
                path := self.send("POST", f"/work/jobs/{job_id}/start").headers["location"]
            ):
                [frame] = re.findall(r'<iframe[^>]* src="([^"]+)"', self.send("GET", path).text)
                self.send("GET", html.unescape(frame))
                turn += 1
                label = f"{self.number}:{turn}"
                if turn % RETURN_EVERY == 0:
                    self.send("POST", f"{path}/return")
                elif self.send("POST", f"{path}/submit", {"label": label}).status_code < 400:
                    self.acknowledged[path.rpartition("/")[2]] = label


def bench_load(workers: int, count: int, postgres: str | None, servers: int) -> bool:
    with new_market(postgres) as market, ExitStack() as stack:
        keys = add_requester(market, "bench", 10**9)
        post_hits(market, count)
        urls = [stack.enter_context(served(market)) for _ in range(servers)]
        tls, start = ssl.create_default_context(), threading.Barrier(workers)
        crowd = [Visitor(urls[n % servers], invite(market, f"worker {n}"), n, tls) for n in range(workers)]
        [offer] = work.offers(market, add_worker(market, "worker 0"))
        session = boto3.Session(keys.access_key_id, keys.secret_access_key, region_name="us-east-1")
        api = session.client("mturk", endpoint_url=urls[0])
        api.get_account_balance()

        began = time.perf_counter()
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(lambda visitor: visitor.work(offer.job_id, start), crowd))
        seconds = time.perf_counter() - began

        listed = [hit["HITId"] for page in api.get_paginator("list_hits").paginate() for hit in page["HITs"]]
        by_hit = [api.list_assignments_for_hit(HITId=hit_id)["Assignments"] for hit_id in listed]
    stored = {each["AssignmentId"]: parse_answer(each["Answer"])["label"] for done in by_hit for each in done}
    statuses = sum((visitor.statuses for visitor in crowd), Counter[int]())
    faults = {
        "slots oversold": sum(len(done) - min(len({a["WorkerId"] for a in done}), SLOTS) for done in by_hit),
        "slots left": count * SLOTS - len(stored),
        "submissions lost": sum(len(visitor.acknowledged.items() - stored.items()) for visitor in crowd),
        "error replies": sum(times for status, times in statuses.items() if status >= 400),
    }
    waits = statistics.quantiles([each for visitor in crowd for each in visitor.seconds], n=100)
    print(f"{workers} workers, {len(stored):,} submissions, {statuses.total():,} requests in {seconds:.0f} s")
    print(f"wait for a reply: median {waits[49]:.2f} s, 99th percentile {waits[98]:.2f} s")
    print(", ".join(f"{name}: {number}" for name, number in faults.items()))
    return not any(faults.values())


def searchers(market: Market, count: int) -> dict[str, str]:
    add_requester(market, "bench", 10**9)
    spammer, seen = post_hits(market, count)
    workers = {name: add_worker(market, name) for name in ("newcomer", "veteran", "excluded", "fenced")}
    for _ in range(VETERAN_HITS):
        held = work.accept_next(market, workers["veteran"])
        assert held
        work.submit(market, workers["veteran"], held.assignment_id, [("label", "yes")])
    with market.write() as tx:
        associate_qualification_with_worker(
            call(tx, QualificationTypeId=spammer, WorkerId=workers["excluded"])
        )
        for type_id in seen:
            associate_qualification_with_worker(
                call(tx, QualificationTypeId=type_id, WorkerId=workers["fenced"])
            )
    return workers


def search_seconds(market: Market, worker_id: str) -> float:
    began = time.process_time()
    work.next_hit(market, worker_id)
    return time.process_time() - began


def bench_next(count: int) -> bool:
    """CPU time, taking turns between the two stores so that both meet the same noise.

    The last two workers have no next HIT. One is excluded from the whole job. The other is fenced out of
    each type by a qualification of its own, which takes one look at each type to learn.
    """
    ratios: dict[str, float] = {}
    with new_market(None) as small, new_market(None) as large:
        in_small, in_large = searchers(small, count), searchers(large, count * 10)
        print(f"{'worker':10}{count:>10,}{count * 10:>10,}  ratio")
        for name in in_small:
            pairs = [
                (search_seconds(small, in_small[name]), search_seconds(large, in_large[name]))
                for _ in range(100)
            ]
            few, many = (statistics.median(times) * 1000 for times in zip(*pairs, strict=True))
            ratios[name] = many / few
            print(f"{name:10}{few:7.2f} ms{many:7.2f} ms{many / few:7.2f}")
    return max(ratios["newcomer"], ratios["veteran"], ratios["excluded"]) <= 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["load", "next"])
    parser.add_argument("--hits", type=int, help="load: 500; next: 10,000, against ten times as many")
    parser.add_argument("--workers", type=int, default=200)
    parser.add_argument("--postgres", metavar="URL", help="an empty database, for load")
    parser.add_argument("--servers", type=int, default=1)
    args = parser.parse_args()
    if args.part == "load":
        passed = bench_load(args.workers, args.hits or 500, args.postgres, args.servers)
    else:
        passed = bench_next(args.hits or 10_000)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
