"""The faults: on the wire between the daemon and the market, and around the daemon's commits."""

import sqlite3
from collections import Counter
from contextlib import contextmanager

from botocore.exceptions import EndpointConnectionError
from sqlalchemy.exc import OperationalError

from orchestrator.market.api.signature import WINDOW_SECONDS
from tests.campaign.world import Crash, throttled

PURCHASES = ("CreateHIT", "CreateAdditionalAssignmentsForHIT", "SendBonus")


class Faults:
    """Each kind strikes at its rate in `rates`. `crash_at` instead numbers the one point at which to die."""

    def __init__(self, clock, random, rates, *, lag_seconds=0, crash_at=None):
        self.clock, self.random, self.rates = clock, random, rates
        self.lag_seconds, self.crash_at = lag_seconds, crash_at
        self.struck = Counter()
        self.points = 0
        self.dead = False
        self.down_until = self.disk_full_until = 0
        self.skew_seconds = 0  # how far the daemon's clock is ahead of the market's
        self._snapshots = {}

    def daemon_clock(self):
        return self.clock() + self.skew_seconds

    @property
    def signatures_expire(self):
        return self.skew_seconds > WINDOW_SECONDS

    def move_both_clocks(self, seconds):
        """The daemon and the market share a machine. An outage or a full disk lasts as long as before."""
        self.clock.advance(seconds)
        self.down_until += seconds
        self.disk_full_until += seconds
        self.forget_listings()

    def forget_listings(self):
        self._snapshots.clear()

    def strikes(self, kind, weight=1):
        hit = self.random.random() < self.rates.get(kind, 0) * weight
        self.struck[kind] += hit
        return hit

    def maybe_crash(self, kind, weight=1):
        """Once dead, nothing more gets out, not even from a `finally` block."""
        self.points += 1
        self.dead = self.dead or self.points == self.crash_at or self.strikes(kind, weight)
        if self.dead:
            raise Crash

    def tap(self, call):
        weight = 4 if call.operation in PURCHASES else 1
        self.maybe_crash("crash before a call")
        if self.clock() < self.down_until:
            raise EndpointConnectionError(endpoint_url="the market")
        if self.signatures_expire:
            return 403, {"__type": "InvalidSignatureException", "Message": "Signature expired"}
        if self.strikes("throttling"):
            return throttled()
        if self.strikes("5xx before the effect", weight):
            return 503, {"__type": "ServiceUnavailable", "Message": "Try again"}
        if call.operation == "ApproveAssignment" and self.strikes("auto-approval first"):
            self.clock.advance(3600)
        if self.strikes("lost reply", weight):
            if call.operation in PURCHASES and self.strikes("25-hour outage"):
                self.down_until = self.clock() + 25 * 3600
            call.lose_reply()
        status, body = call.send()
        self.maybe_crash("crash after a call", weight)
        if self.strikes("5xx after the effect", weight):
            return 500, {"__type": "ServiceFault", "Message": "Internal error"}
        return status, self._lagged(body) if self.lag_seconds else body

    def _lagged(self, body):
        """Listings leave out what is new, and show HITs as they were a moment ago."""
        settled = self.clock() - self.lag_seconds
        if "Assignments" in body:
            old = [each for each in body["Assignments"] if not settled <= each["SubmitTime"] <= self.clock()]
            shown = {"Assignments": old}
        elif "BonusPayments" in body:
            paid = body["BonusPayments"]
            shown = {
                "BonusPayments": [each for each in paid if not settled <= each["GrantTime"] <= self.clock()]
            }
        elif "HITs" in body:
            shown = {
                "HITs": [
                    self._snapshot(hit, settled) for hit in body["HITs"] if hit["CreationTime"] < settled
                ]
            }
        else:
            return body
        self.struck["lagging listing"] += body | shown != body
        return body | shown

    def _snapshot(self, hit, settled):
        if self._snapshots.get(hit["HITId"], (0,))[0] < settled:
            self._snapshots[hit["HITId"]] = self.clock(), hit
        return self._snapshots[hit["HITId"]][1]

    def around_commits(self, database):
        """Make the database's commits fail, or be the last thing that the process does."""
        write, connect = database.write, database.connect

        @contextmanager
        def faulty(transaction):
            with transaction as opened:
                yield opened
                self.maybe_crash("crash before a commit")
                if self.strikes("full disk"):
                    self.disk_full_until = self.clock() + self.random.choice([60, 600, 7200])
                if self.clock() < self.disk_full_until:
                    raise OperationalError(
                        "COMMIT", None, sqlite3.OperationalError("database or disk is full")
                    )
            self.maybe_crash("crash after a commit")

        database.write = lambda: faulty(write())
        database.connect = lambda writing: (
            faulty(connect(writing=True)) if writing else connect(writing=False)
        )
        return database
