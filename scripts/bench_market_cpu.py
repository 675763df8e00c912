"""The market's CPU time for a submission with its pages, for each of the daemon's calls, and for a crowd.

Each checkout serves a market of its own, and they take turns, so that both meet the same noise. Linux only.

Example: git worktree add ../released 0832168
         .venv/bin/python scripts/bench_market_cpu.py --against ../released
"""

import argparse
import html
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import boto3
import httpx

from orchestrator.mturk.xml import html_question

SLOTS, ITEMS = 3, 20
FIELDS = [f"item{number}" for number in range(ITEMS)]
SUBMISSION = "A submission with its pages"
CROWD = "A simulated worker's assignment"

# Run in each checkout, so it names only what every version has.
CROWD_PROGRAM = """
import pathlib, sys, time
from orchestrator.market.crowds import SimulatedCrowd, crowd
simulated = SimulatedCrowd(crowd.Market(pathlib.Path(sys.argv[1])), {}, workers=100, seed=0)
for _ in sys.stdin:
    began = time.process_time()
    print(simulated.work(), time.process_time() - began, flush=True)
"""


def question(number: int) -> str:
    """About the size of a built-in page: 20 items, and 12 kB of style and script."""
    radios = '<label><input type="radio" name="{}" value="{}"> Label</label>'
    items = "".join(
        f"<fieldset><p>Text {number} of {field}</p>{radios.format(field, 'yes')}{radios.format(field, 'no')}"
        "</fieldset>\n"
        for field in FIELDS
    )
    script = "document.body.classList.toggle('busy', false);\n" * 250
    return html_question(f"<!DOCTYPE html><form>{items}</form><script>{script}</script>")


class Served:
    """One checkout's market, reached only by its commands and over HTTP."""

    def __init__(self, checkout: Path, stack: ExitStack, http: str) -> None:
        self._data, self._stack = stack.enter_context(TemporaryDirectory()), stack
        self._where: dict[str, Any] = {"cwd": checkout, "env": os.environ | {"PYTHONPATH": str(checkout)}}
        keys = self._command("add-requester", "bench", "--balance", "100000")
        self._server = self._start("-c", http, "market", "serve", "--port", "0", "--data", self._data)
        self._crowd = self._start("-c", CROWD_PROGRAM, self._data)
        assert self._server.stdout
        url = self._server.stdout.readline().split()[-1]
        session = boto3.Session(keys["access_key_id"], keys["secret_access_key"], region_name="us-east-1")
        self._api: Any = session.client("mturk", endpoint_url=url)
        invited = self._command("invite", *(f"worker {n}" for n in range(SLOTS)), "--url", url)["invitations"]
        self._worker_ids = [each["worker_id"] for each in invited]
        self._browsers = [httpx.Client(base_url=url, headers={"Origin": url}) for _ in invited]
        for browser, each in zip(self._browsers, invited, strict=True):
            stack.enter_context(browser).post(each["link"])
        self._spammers = self._qualification("spammers")
        self.seconds: dict[str, float] = defaultdict(float)
        self.counts: Counter[str] = Counter()

    def play(self, turn: int, hits: int) -> None:
        """HITs from creation to deletion, as a campaign and its workers would take them."""
        with self._timed("CreateQualificationType", hits):
            fences = [self._qualification(f"{turn} {number}") for number in range(hits)]
        grants = [{"QualificationTypeId": each, "WorkerId": w} for each in fences for w in self._worker_ids]
        self._calls("associate_qualification_with_worker", [{**g, "SendNotification": False} for g in grants])
        self._calls("delete_qualification_type", [{"QualificationTypeId": each} for each in fences])
        posted = self._post(turn, hits)
        with self._timed(SUBMISSION, hits * SLOTS):
            for browser in self._browsers:
                self._work(browser, posted[0]["HITGroupId"], hits)
        self._calls("list_hits", [{"MaxResults": 100}] * 3)
        ids = [{"HITId": hit["HITId"]} for hit in posted]
        self._calls("get_hit", ids)
        done = [
            each for reply in self._calls("list_assignments_for_hit", ids) for each in reply["Assignments"]
        ]
        assert len(done) == hits * SLOTS
        self._calls("approve_assignment", [{"AssignmentId": each["AssignmentId"]} for each in done])
        self._calls("delete_hit", ids)
        self._post(-turn, hits)
        assert self._crowd.stdin and self._crowd.stdout
        print(file=self._crowd.stdin, flush=True)
        count, seconds = self._crowd.stdout.readline().split()
        self.counts[CROWD] += int(count)
        self.seconds[CROWD] += float(seconds)

    def _post(self, turn: int, hits: int) -> list[Any]:
        kind = {
            "Title": "Bench",
            "Description": "Bench",
            "Reward": "0.05",
            "AssignmentDurationInSeconds": 3600,
            "LifetimeInSeconds": 86_400,
            "MaxAssignments": SLOTS,
            "QualificationRequirements": [
                {"QualificationTypeId": self._spammers, "Comparator": "DoesNotExist"}
            ],
        }
        asked = [{**kind, "Question": question(n), "UniqueRequestToken": f"{turn} {n}"} for n in range(hits)]
        return [reply["HIT"] for reply in self._calls("create_hit", asked)]

    def _work(self, browser: httpx.Client, job_id: str, hits: int) -> None:
        """The requests of the site's pages, which ask for the next HIT only if a submission gave none."""
        from_script, following = {"Accept": "application/json", "X-Go-On": "yes"}, None
        for _ in range(hits):
            page = httpx.URL(following or browser.post(f"/work/jobs/{job_id}/next").headers["location"])
            [frame] = re.findall(r'<iframe[^>]* src="([^"]+)"', browser.get(page).text)
            browser.get(html.unescape(frame)).raise_for_status()
            reply = browser.post(
                f"{page.path}/submit", data=dict.fromkeys(FIELDS, "yes"), headers=from_script
            )
            following = reply.raise_for_status().headers.get("location")

    def _qualification(self, name: str) -> str:
        made = self._api.create_qualification_type(
            Name=name, Description=name, QualificationTypeStatus="Active"
        )
        return str(made["QualificationType"]["QualificationTypeId"])

    def _calls(self, method: str, parameters: list[dict[str, Any]]) -> list[Any]:
        with self._timed(self._api.meta.method_to_api_mapping[method], len(parameters)):
            return [getattr(self._api, method)(**each) for each in parameters]

    @contextmanager
    def _timed(self, name: str, count: int) -> Iterator[None]:
        clock = ~self._server.pid << 3 | 2  # what clock_getcpuclockid gives: the CPU time of that process
        began = time.clock_gettime(clock)
        yield
        self.seconds[name] += time.clock_gettime(clock) - began
        self.counts[name] += count

    def _command(self, *words: str) -> Any:
        command = [sys.executable, "-m", "orchestrator", "market", *words, "--data", self._data, "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True, **self._where).stdout)

    def _start(self, *words: str) -> "subprocess.Popen[str]":
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = subprocess.Popen([sys.executable, *words], text=True, **pipes, **self._where)
        self._stack.enter_context(process)
        self._stack.callback(process.terminate)
        return process


def serving_program(checkout: Path) -> str:
    """uvicorn uses its faster parts whenever they are installed, so hide those that a checkout lacks."""
    declared = (checkout / "pyproject.toml").read_text("utf-8")
    hidden = dict.fromkeys(name for name in ("httptools", "uvloop") if name not in declared)
    return f"import sys; sys.modules.update({hidden}); from orchestrator.cli.main import main; main()"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--against", type=Path, metavar="DIR", help="another checkout, to measure beside this"
    )
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--hits", type=int, default=40, help="in each turn")
    options = parser.parse_args()
    checkouts = [each.resolve() for each in (options.against, Path(__file__).parents[1]) if each]
    with ExitStack() as stack:
        markets = [Served(checkout, stack, serving_program(checkout)) for checkout in checkouts]
        for market in markets:
            market.play(options.turns + 1, 3)  # to warm up
            market.seconds.clear()
            market.counts.clear()
        for turn in range(1, options.turns + 1):
            for market in markets:
                market.play(turn, options.hits)
    print(f"{'CPU milliseconds':34}{''.join(f'{each.name:>12}' for each in checkouts)}   ratio")
    for name in sorted(markets[0].counts):
        times = [1000 * market.seconds[name] / market.counts[name] for market in markets]
        print(f"{name:34}{''.join(f'{each:12.2f}' for each in times)}{times[0] / times[-1]:8.1f}")
    rates = (market.counts[SUBMISSION] / market.seconds[SUBMISSION] for market in markets)
    print(f"{'Submissions per CPU second':34}{''.join(f'{rate:12.0f}' for rate in rates)}")


if __name__ == "__main__":
    main()
