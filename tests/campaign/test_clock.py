"""A clock that jumps ahead and is corrected."""

from datetime import datetime, timedelta

from apscheduler.schedulers import base as scheduling

from orchestrator.campaign import daemon
from orchestrator.market.clock_steps import correct_future_times
from orchestrator.market.core import outages
from orchestrator.market.core.base.schema import Assignment
from orchestrator.market.site import logins
from tests.campaign.world import DAY, Call, alternating, crowd
from tests.faults.invariants import check_books

YEAR = 365 * DAY


def ahead(world, action):
    """Do this while only the daemon's clock is a year ahead."""
    world.context.store.clock = lambda: world.clock() + YEAR
    action()
    world.context.store.clock = world.clock


def test_a_tick_that_fails_while_the_clock_is_ahead_does_not_freeze_the_daemon(make_world):
    world = make_world(1, loopback=False).start()
    world.tick()
    world.work(crowd(3))
    world.tap = lambda call: (403, {"__type": "InvalidSignatureException", "Message": "Signature expired"})
    ahead(world, world.tick)
    world.tap = lambda call: call.send()
    assert world.tick() == "converged"


def test_the_timer_does_not_wait_for_the_wrong_clocks_date(make_world, monkeypatch):
    world = make_world(1, loopback=False, marketplace={"poll_seconds": 0.01}).start()
    error, ticks = [timedelta(days=365)], []

    class WrongClock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + error[0]

    def after_tick():
        ticks.append(world.work(crowd(3)))
        error[0] = timedelta()

    for module in (daemon, scheduling):
        monkeypatch.setattr(module, "datetime", WrongClock)
    assert world.daemon.run(after_tick) == "converged"
    assert ticks[:2] == [3, 0]


def test_a_part_filled_hit_waits_an_hour_and_not_a_year(make_world):
    settings = {"task": {"items_per_hit": 2}, "policy": {"max_answers": 4}}
    world = make_world(4, loopback=False, **settings).start()
    world.tick()
    for name in crowd(3):  # one HIT stays open, and one item of the other is in doubt
        accepted = world.accept(name)
        doubted = world.items_in(accepted.question)[0]
        world.submit(
            name, accepted, lambda w, item, it=doubted: alternating(w, item) if item == it else "yes"
        )
    ahead(world, world.tick)
    world.tick()
    assert len(world.hits()) == 2
    world.clock.advance(3600)
    world.tick()
    assert len(world.hits()) == 3


def test_a_purchase_left_unknown_while_the_clock_was_ahead_happens_once(make_world):
    world = make_world(1, loopback=False).start()
    world.once("CreateHIT", Call.lose_reply)
    ahead(world, world.tick)
    assert world.finish(lambda: world.work(crowd(3))) == "converged"
    check_books(world)


def test_a_hit_renewed_while_both_clocks_were_ahead_keeps_one_lifetime(make_world):
    world = make_world(1, loopback=False).start()
    world.tick()
    world.clock.advance(YEAR)
    world.tick()
    world.clock.advance(-YEAR)
    world.tick()
    assert round(world.hits()[0].expires_at - world.clock()) == DAY


def test_the_market_cuts_back_what_it_scheduled_by_the_wrong_clock(make_world):
    world = make_world(1, loopback=False).start()
    outages.beat(world.market)
    world.clock.advance(YEAR)
    outages.beat(world.market)
    world.tick()
    world.work(["w0"])
    world.accept("w1")
    world.clock.advance(-YEAR)
    outages.beat(world.market, correct_future_times)
    submitted, accepted = world.rows(Assignment)
    left = [row.due_at - world.clock() for row in (world.hits()[0], submitted, accepted)]
    assert [round(seconds) for seconds in left] == [DAY, 3 * DAY, 3600]


def test_signing_in_while_the_clock_is_ahead_signs_nobody_out_and_lasts_no_longer(make_world):
    world = make_world(1, loopback=False)
    ann = world.worker("ann")
    with world.market.write() as tx:
        workers = logins.start(tx, ann)
    world.clock.advance(YEAR)
    with world.market.write() as tx:
        operators = logins.start(tx, None)
    world.clock.advance(-YEAR)
    with world.market.write() as tx:
        correct_future_times(tx)
    world.clock.advance(DAY)
    assert list(logins.find_all(world.market, [workers, operators])) == [workers]
