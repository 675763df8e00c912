"""Made-up crowds, as frames for the Python API."""

import numpy as np

TOPICS = ["cat", "dog", "owl", "fox", "hen"]


def frame(items, workers, each, answer, seed=0):
    """Each item gets `each` answers, from workers drawn at random."""
    random = np.random.default_rng(seed)
    rows = [
        (item, int(worker), answer(item, int(worker), random))
        for item in range(items)
        for worker in random.choice(workers, each, replace=False)
    ]
    return dict(zip(("item", "worker", "label"), map(list, zip(*rows, strict=True)), strict=True))


def true_ratings(items):
    return dict(enumerate(np.random.default_rng(99).uniform(20, 80, items).tolist()))


def rate(value, noise, random):
    return int(np.clip(round(random.normal(value, noise)), 0, 100))


def true_ticks(items):
    random = np.random.default_rng(99)
    return {item: [topic for topic in TOPICS if random.random() < 0.3] for item in range(items)}


def tick(true, random, hit=0.6, false=0.01):
    return [topic for topic in TOPICS if random.random() < (hit if topic in true else false)]


def column(result, table, name):
    return np.array(result.tables()[table][name])


def by_worker(result, name):
    table = result.tables()["workers"]
    return dict(sorted(zip(table["worker"], table[name], strict=True)))


def excluded(result):
    return {worker for worker, is_out in by_worker(result, "excluded").items() if is_out}
