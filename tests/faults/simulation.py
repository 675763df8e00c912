"""One seeded campaign under faults: the real tick, store, boto3 client and market on a virtual clock."""

import random
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import OperationalError

from orchestrator.campaign import control
from orchestrator.campaign.store import open_store
from orchestrator.errors import CrowdtallyError, InputError
from orchestrator.market.core import accounts, work
from orchestrator.market.core.base.schema import Hit, Requester
from orchestrator.money import format_cents
from tests.campaign.world import REQUESTER, Crash, World, crowd
from tests.faults.injection import Faults
from tests.faults.invariants import check_books, check_cap

RATES = {
    "crash before a call": 0.01,
    "crash after a call": 0.01,
    "crash before a commit": 0.01,
    "crash after a commit": 0.01,
    "lost reply": 0.04,
    "throttling": 0.05,
    "5xx before the effect": 0.02,
    "5xx after the effect": 0.02,
    "25-hour outage": 0.3,
    "auto-approval first": 0.05,
    "full disk": 0.005,
    "funds run out": 0.04,
    "assignment passed on": 0.1,
    "work after expiry": 0.1,
    "pause": 0.01,
    "stop": 0.005,
}
MOST_STEPS = 600
LIFETIME_SECONDS = 1800
WORK_SECONDS = 3600


def simulate(seed, **settings):
    """Run one seed and return how often each fault struck. An AssertionError names the seed."""
    chance = random.Random(seed)
    with TemporaryDirectory() as folder, closing(random_world(Path(folder), chance, **settings)) as world:
        rates = {kind: rate * chance.choice([0, 1, 2]) for kind, rate in RATES.items()}
        faults = Faults(world.clock, chance, rates, lag_seconds=chance.choice([0, 0, 20, 90, 900]))
        try:
            Run(world, faults, crowd(chance.randint(3, 7))).to_the_end()
        except Exception as error:
            raise AssertionError(f"seed {seed} failed: {error!r}") from error
        return faults.struck


def random_world(folder, chance, **settings):
    per_hit = chance.choice([1, 1, 3])
    hits, first = chance.randint(2, 3), chance.randint(2, 3)
    method = chance.choice(["vote", "filtered-vote", "dawid-skene", "bayes"])
    return World(
        folder,
        hits * per_hit,
        loopback=False,
        budget=format_cents(6 * (hits * first + chance.choice([0, 2, 4, 50])) + chance.randrange(6)),
        task={"items_per_hit": per_hit, "minutes_allowed": WORK_SECONDS // 60},
        policy={"method": method, "n": first, "max_answers": chance.randint(4, 5)},
        marketplace={
            "lifetime_hours": LIFETIME_SECONDS / 3600,
            "renewals": 1,
            "auto_approve_hours": 1,
            "max_open_hits": chance.choice([2, 200]),
        },
        **settings,
    )


class Run:
    """Turn by turn: the daemon ticks or is restarted, then the workers, the user and the clock move."""

    def __init__(self, world, faults, workers):
        self.world, self.faults, self.workers = world, faults, workers
        self.random = faults.random
        self._running = False
        self._at_work = []
        self._put_right = []

    def to_the_end(self):
        world = self.world
        world.tap = self.faults.tap
        budget_cents = world.settings.budget
        with open_store(world.settings) as database:
            self._database = self.faults.around_commits(database)
            for _ in range(MOST_STEPS):
                state = self._daemon_turn()
                check_cap(world, budget_cents)
                if state and state.ended:
                    break
                busy = self.workers_turn()
                self._user_turn(state)
                world.clock.advance(self._pause(busy))
            world.kill()
        check_books(world)

    def _daemon_turn(self):
        try:
            if not self._running:
                self.faults.dead = False
                self.world.start(lambda settings: nullcontext(self._database))
                self._running = True
            return self.world.tick()
        except InputError:
            raise
        except (
            Crash,
            OperationalError,
            CrowdtallyError,
        ):  # the last two only end a start, as they would for real
            assert self.faults.dead or not self._running
            self._running = False
            return None

    def _pause(self, busy):
        if (outage := self.faults.down_until - self.world.clock()) > 0:
            return outage if self.random.random() < 0.4 else 60
        return self.random.choice([5, 30, 100]) if busy else self.random.choice([30, 100, 400, 900])

    def workers_turn(self):
        world, busy = self.world, False
        for name in self.random.sample(self.workers, len(self.workers)):
            while self.random.random() < 0.8 and (accepted := world.accept(name)):
                busy = True
                if self.faults.strikes("assignment passed on"):
                    if self.random.random() < 0.5:  # or it is simply abandoned
                        work.give_back(world.market, world.worker(name), accepted.assignment_id)
                    break
                due = world.clock()
                if self.faults.strikes("work after expiry"):
                    due = world.rows(Hit, Hit.id == accepted.hit_id)[0].expires_at + 1
                self._at_work.append((due, name, accepted))
        for job in [job for job in self._at_work if job[0] <= world.clock()]:
            self._at_work.remove(job)
            with suppress(work.WorkError):  # too late
                world.submit(*job[1:], lambda *_: self.random.choice(["yes", "yes", "yes", "no", "no", None]))
        return busy

    def _user_turn(self, state):
        world = self.world
        if self._put_right:
            if self.random.random() < 0.3:
                self._put_right.pop()()
        elif self.faults.strikes("funds run out"):
            taken = world.rows(Requester)[0].available_cents - self.random.randrange(12)
            accounts.add_funds(world.market, REQUESTER, -taken)
            self._put_right.append(lambda: accounts.add_funds(world.market, REQUESTER, taken))
        elif state == "running" and self.faults.strikes("pause"):
            control.pause(world.settings)
            self._put_right.append(lambda: control.resume(world.settings))
        elif state == "running" and self.faults.strikes("stop"):
            control.stop(world.settings)
