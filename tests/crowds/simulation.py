"""Seeded campaigns through the real daemon and market, with honest and hostile workers side by side."""

from contextlib import closing
from dataclasses import dataclass, field

import numpy as np

from tests.campaign.world import World, write_csv

HOSTILE = ("guesser", "bot", "ring", "turncoat")
MODELS = ("good", "poor", "random", "wrong", "wrong on one label")
SUSPECT = {"disputed", "against_gold", "unchecked"}


@dataclass(frozen=True)
class Scenario:
    seed: int
    method: str = "filtered-vote"
    items: int = 300
    per_hit: int = 20
    shares: tuple = (0.3, 0.7)
    """Of the true labels, which are named l0, l1..."""
    questions: int = 1
    gold: int = 0
    people: dict = field(default_factory=lambda: {"honest": 20})
    """How many there are of each kind."""
    accuracy: float = 0.9
    hostile_pace: str = "first"
    """"first" to reach every HIT before any honest worker, "even" or "slow"."""
    team: bool = False
    """The campaign is told the crowd's size."""
    habit: int = 0
    """The label that bots give."""
    ring_noise: float = 0
    turns_after: int = 100
    model: str | None = None
    """One of MODELS, whose predictions the campaign is given. It needs the method `bayes`."""

    @classmethod
    def drawn(cls, seed):
        """Every fourth crowd is wholly honest, and every fifth is a team of 2 to 5. Some have a model."""
        random = np.random.default_rng([seed, 11])

        def one_of(*choices):
            return choices[random.integers(len(choices))]

        team = seed % 5 == 4
        people = {"honest": one_of(2, 3, 4, 5) if team else one_of(8, 20, 20, 40)}
        for _ in range(0 if seed % 4 == 0 else 1 if team else one_of(1, 1, 2)):
            kind = one_of(*HOSTILE)
            people[kind] = (2 if kind == "ring" else 1) if team else one_of(2, 3, 3, 4)
        if team and sum(people.values()) > 5:
            people["honest"] -= sum(people.values()) - 5
        shares = one_of((0.3, 0.7), (0.3, 0.7), (0.5, 0.5), (0.02, 0.98), (0.2,) * 5, (1 / 12,) * 12)
        method = one_of("filtered-vote", "bayes")
        return cls(
            seed=seed,
            method=method,
            shares=shares,
            questions=min(one_of(1, 1, 1, 2, 3), 16 // len(shares)),
            gold=one_of(0, 0, 60),
            people=people,
            hostile_pace=one_of("first", "first", "even", "slow"),
            team=team,
            habit=one_of(0, 1),
            ring_noise=one_of(0, 0, 0.05),
            model=one_of(*MODELS) if method == "bayes" and seed % 3 == 0 else None,
        )

    @property
    def honest(self):
        return set(self.people) == {"honest"}

    @property
    def protected(self):
        """Whether there is anything for the product to go by: gold, or an honest majority."""
        return bool(self.gold) or 2 * self.people["honest"] > sum(self.people.values())


@dataclass(frozen=True)
class Outcome:
    accuracy: float
    """Over all the items that are not gold. An empty label is wrong."""
    agreed: int
    agreed_accuracy: float
    warned: bool
    states: dict
    unlabelled: int
    cents: int
    excluded: list
    notice: str


class Crowd:
    """An answer depends only on the seed, the worker and the item, and for a turncoat on when it is given."""

    def __init__(self, scenario):
        self.scenario = scenario
        self.random = random = np.random.default_rng(scenario.seed)
        shape, labels = (scenario.items, scenario.questions), len(scenario.shares)
        self.questions = [f"q{n}" for n in range(scenario.questions)] if scenario.questions > 1 else ["label"]
        self.truth = random.choice(labels, shape, p=scenario.shares)
        shared = random.integers(labels, size=shape)

        def noisy(answers, error):
            slip = (random.random(shape) < error) * random.integers(1, labels, shape)
            return (answers + slip) % labels

        ways = {
            "honest": lambda: noisy(self.truth, 1 - scenario.accuracy),
            "turncoat": lambda: noisy(self.truth, 1 - scenario.accuracy),
            "guesser": lambda: random.integers(labels, size=shape),
            "bot": lambda: np.full(shape, scenario.habit),
            "ring": lambda: noisy(shared, scenario.ring_noise),
        }
        self.answers = {
            f"{kind} {n}": ways[kind]() for kind, count in scenario.people.items() for n in range(count)
        }
        self.guesses = {name: ways["guesser"]() for name in self.answers}
        self.given = dict.fromkeys(self.answers, 0)
        self.activity = {name: random.lognormal(0, 0.7) for name in self.answers}
        self.predictions = (
            {
                "good": noisy(self.truth, 0.02),
                "poor": noisy(self.truth, 0.35),
                "random": np.random.default_rng([scenario.seed, 15]).integers(labels, size=shape),
                "wrong": (self.truth + 1) % labels,
                "wrong on one label": np.maximum(self.truth, 1),
            }[scenario.model]
            if scenario.model
            else None
        )

    def choose(self, name, item):
        self.given[name] += 1
        turned = name.startswith("turncoat") and self.given[name] > self.scenario.turns_after
        labels = (self.guesses if turned else self.answers)[name][int(item[1:])]
        return {question: f"l{label}" for question, label in zip(self.questions, labels, strict=True)}

    def work(self, world):
        """What is done between two ticks. The daemon sees a campaign's answers in several parts."""
        pace = self.scenario.hostile_pace
        hostile = [name for name in self.answers if not name.startswith("honest")]
        done = world.work(hostile, self.choose) if pace == "first" else 0
        about = [name for name in self.answers if pace != "first" or name not in hostile]
        limit = done + self.random.integers(10, 40)
        while about and done < limit:
            odds = np.array([self.activity[n] / (1 + 4 * (pace == "slow" and n in hostile)) for n in about])
            name = about[self.random.choice(len(about), p=odds / odds.sum())]
            if world.work([name], self.choose, limit=1):
                done += 1
            else:
                about.remove(name)
        return done


def simulate(scenario, folder):
    crowd = Crowd(scenario)
    labels = [f"l{n}" for n in range(len(scenario.shares))]
    task = {"items_per_hit": scenario.per_hit, "labels": labels}
    if scenario.questions > 1:
        asked = [{"name": name, "text": f"{name}?", "labels": labels} for name in crowd.questions]
        task |= {"question": None, "labels": None, "questions": asked}
    rows = [[f"i{n}", *(labels[label] for label in crowd.truth[n])] for n in range(scenario.gold)]
    write_csv(folder / "gold.csv", ["item", *crowd.questions], rows)
    settings = {
        "task": task,
        "policy": {"method": scenario.method},
        "gold": "gold.csv" if scenario.gold else None,
        "workers": {"crowd_size": len(crowd.answers)} if scenario.team else None,
        "marketplace": {"renewals": 0},
    }
    if scenario.model:
        rows = [[f"i{n}", *(labels[label] for label in row)] for n, row in enumerate(crowd.predictions)]
        write_csv(folder / "model.csv", ["item", *crowd.questions], rows)
        settings["predictions"] = "model.csv"
    with closing(World(folder, scenario.items, loopback=False, **settings)) as world:
        world.start().finish(lambda: crowd.work(world))
        status, table = world.status(), world.export()[scenario.gold :]
        excluded = {row["worker"] for row in world.export("workers") if row["excluded"].lower() == "true"}
        given = np.array([[row[question] for question in crowd.questions] for row in table])
        right = given == np.array(labels)[crowd.truth[scenario.gold :]]
        agreed = np.array([row["state"] in ("agreed", "predicted") for row in table])
        return Outcome(
            accuracy=float(right.mean()),
            agreed=int(agreed.sum()),
            agreed_accuracy=float(right[agreed].mean()) if agreed.any() else 1,
            warned=bool(SUSPECT & status.item_states.keys()),
            states=status.item_states,
            unlabelled=int((given == "").any(axis=1).sum()),
            cents=world.charged_cents(),
            excluded=[name for name in crowd.answers if world.worker(name) in excluded],
            notice=status.notice,
        )


def misleads(scenario, outcome):
    """Whether the labels called settled are worse than one honest worker's, and nothing said so."""
    return scenario.protected and not outcome.warned and outcome.agreed_accuracy < scenario.accuracy


NAMED = {
    "bots, no gold": {"people": {"honest": 20, "bot": 3}},
    "ring, gold": {"people": {"honest": 20, "ring": 3}, "gold": 60},
    "ring, no gold": {"people": {"honest": 20, "ring": 3}},
    "team of three, one careless": {
        "people": {"honest": 2, "guesser": 1},
        "team": True,
        "hostile_pace": "even",
    },
    "team of two": {"people": {"honest": 2}, "team": True},
}
