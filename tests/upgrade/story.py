"""The campaign that the released code left half done, and how its workers finish it."""

SETTINGS = {
    "budget": "2.00",
    "policy": {"method": "vote", "max_answers": 5},
    "marketplace": {"max_open_hits": 3},
}
ITEMS = 5
WORKERS = [f"w{number}" for number in range(5)]


def choose(worker, item):
    """The crowd is split on two items, which get further answers."""
    return "no" if item in ("i0", "i3") and worker in ("w1", "w3") else "yes"


def finish(world, held):
    """`held` is the assignment that w0 is working on."""
    world.start()
    world.submit("w0", held, choose)
    # One worker after another, so that who gets a place does not depend on the order of the HITs.
    return world.finish(lambda: sum(world.work([name], choose) for name in WORKERS))


def books(world):
    status = world.status()
    return {
        "state": status.state,
        "spent_cents": status.spent_cents,
        "held_cents": status.held_cents,
        "charged_cents": world.charged_cents(),
        "labels": world.labels(),
        "answers": world.labels("answers"),
        "earned_cents": {row["worker"]: row["earned_cents"] for row in world.export("workers")},
    }
