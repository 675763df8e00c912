"""Testing workers and groups against what they cannot influence: gold, and people outside the group."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from orchestrator.inference.answers import Answers, Flags, Floats, Ints
from orchestrator.inference.workers.groups import LEAST_ITEMS, Group, Likeness, find_groups

LARGEST_RING = 7
"""More people than this who answer alike are taken for a crowd on an easy task, unless gold objects."""
CONFIRMING = 0.9
"""An outsider who gives the group's answer this often confirms the group."""
_SURE = 3.0
"""In standard errors."""
_WELL_ABOVE_CHANCE = 0.3
"""As a kappa. Guessing reaches 0.2 on 50 gold items about one time in twelve."""
_MOST_GROUPS = 8


class Verdict(Enum):
    SOUND = auto()
    UNCHECKED = auto()
    """Nothing outside the group bears it out yet."""
    DISPUTED = auto()
    """Outsiders agree with each other and not with the group, and nothing shows who is right."""
    AGAINST_GOLD = auto()
    """The group does little better than chance on gold, but nobody has been seen to do better."""
    FOUND_OUT = auto()


@dataclass(frozen=True)
class Suspect:
    """A group that is neither shown to be sound nor found out."""

    group: Group
    verdict: Verdict
    items: Ints
    """Those that it decides: members gave two of the answers, or all of them."""
    compared: int
    """The items that both the group and an outsider have answered."""
    agreement: float
    """With the outsiders, on those items."""
    outsiders: int
    """How many people answered them."""

    def renumbered(self, numbers: Ints) -> "Suspect":
        return replace(self, group=replace(self.group, members=np.unique(numbers[self.group.members])))


@dataclass(frozen=True)
class Vetting:
    found_out: Flags
    """Per worker: their answers are worthless, whatever a model would make of them."""
    suspects: list[Suspect]


def vet(answers: Answers, gold: Ints | None, *, exact: bool = True) -> Vetting:
    """Unless `exact`, two answers can differ and both be good, so only bots and rings are sought."""
    found_out = _fail_gold(answers, gold) if gold is not None and exact else np.zeros(answers.n_workers, bool)
    suspects: list[Suspect] = []
    rest = answers.take(~found_out[answers.worker]) if found_out.any() else answers
    groups = [group for group in find_groups(rest) if exact or group.likeness is not Likeness.CLOSE]
    voice = np.arange(answers.n_workers)
    for group in groups:
        if group.likeness is Likeness.LOCKSTEP and len(group.members) <= LARGEST_RING:
            voice[group.members] = group.members[0]
    counts = rest.per_worker()
    busiest = sorted(groups, key=lambda group: -counts[group.members].sum())[:_MOST_GROUPS]
    waiting = [group for group in groups if any(group is other for other in busiest)]
    queue = list(waiting)
    # A worker who gives one label to everything can neither confirm nor contradict a group that does not.
    mute = np.zeros(answers.n_workers, dtype=bool)
    for group in groups:
        mute[group.members] = group.likeness is Likeness.CONSTANT
    while queue:
        group = queue.pop(0)
        everyone_counts = group.likeness is Likeness.CONSTANT or not mute.any()
        trial = _Trial(rest if everyone_counts else rest.take(~mute[rest.worker]), gold, group, voice)
        verdict = trial.verdict()
        if verdict is Verdict.FOUND_OUT:
            # The others were compared with this group's answers, so they are tried again without them.
            found_out[trial.culprits()] = True
            rest = rest.take(~found_out[rest.worker])
            waiting = [other for other in waiting if other is not group]
            queue, suspects = list(waiting), []
        elif verdict is not Verdict.SOUND:
            suspects.append(trial.suspect(verdict))
    if gold is not None and exact and not suspects:
        everyone = _Trial(rest, gold, Group(np.flatnonzero(rest.per_worker()), Likeness.CLOSE), voice)
        if everyone.verdict() is Verdict.AGAINST_GOLD:
            suspects.append(everyone.suspect(Verdict.AGAINST_GOLD))
    return Vetting(found_out, _remarkable(suspects))


def _remarkable(suspects: list[Suspect]) -> list[Suspect]:
    """When one small group after another is in lockstep, the task is easy and lockstep means nothing."""
    unchecked = [suspect for suspect in suspects if suspect.verdict is Verdict.UNCHECKED]
    usual = [*sorted((len(suspect.items) for suspect in unchecked), reverse=True), 0, 0, 0, 0][3]
    return [s for s in suspects if s.verdict is not Verdict.UNCHECKED or len(s.items) > 2 * usual]


def _fail_gold(answers: Answers, gold: Ints) -> Flags:
    """Per worker: close to chance on gold, and surely worse there than the others together."""
    tested = answers.take(gold[answers.item] >= 0)
    truth = gold[tested.item]
    shares = np.bincount(truth, minlength=answers.n_labels) / max(len(truth), 1)
    seen, hits, lucky = (
        np.bincount(tested.worker, weights, answers.n_workers).astype(float)
        for weights in (None, tested.label == truth, shares[tested.label])
    )
    return _far_worse(hits, seen, lucky, hits.sum() - hits, seen.sum() - seen)


def _far_worse(hits: Floats, seen: Floats, lucky: Floats, other_hits: Floats, other_seen: Floats) -> Flags:
    """Whether `hits` of `seen` is nearer to the `lucky` hits of a guess than to the others' accuracy."""
    seen = np.maximum(seen, 1)
    others = (other_hits + 1) / (other_seen + 2)
    together = (hits + other_hits + 1) / (seen + other_seen + 2)
    error = np.sqrt(together * (1 - together) * (1 / seen + 1 / (other_seen + 2)))
    accuracy = hits / seen
    return np.asarray(
        (seen >= LEAST_ITEMS / 2)
        & (others - accuracy > _SURE * error)
        & (2 * accuracy < others + lucky / seen)
    )


@dataclass(frozen=True)
class _Agreement:
    """How often two sides give the same label, item by item."""

    each: Floats
    chance: float
    trials: float

    @classmethod
    def between(cls, one: Ints, other: Ints) -> "_Agreement":
        """From two tables of votes, on the items where both have some."""
        both = one.any(axis=1) & other.any(axis=1)
        left, right = _shares(one[both]), _shares(other[both])
        chance = left.sum(axis=0) @ right.sum(axis=0) / max(len(left), 1) ** 2
        return cls((left * right).sum(axis=1), float(chance), len(left))

    @classmethod
    def within(cls, votes: Ints) -> "_Agreement":
        votes = votes[votes.sum(axis=1) > 1]
        pairs = votes.sum(axis=1) * (votes.sum(axis=1) - 1)
        tastes = _shares(votes).sum(axis=0) / max(len(votes), 1)
        trials = len(votes) ** 2 / max((2 / pairs).sum(), 1e-9)
        return cls((votes * (votes - 1)).sum(axis=1) / pairs, float(tastes @ tastes), trials)

    @property
    def rate(self) -> float:
        return float(self.each.mean()) if len(self.each) else 0

    @property
    def kappa(self) -> float:
        return (self.rate - self.chance) / max(1 - self.chance, 1e-9)

    @property
    def real(self) -> bool:
        """Well above chance, and surely so."""
        error = np.sqrt(self.chance * (1 - self.chance) / max(self.trials, 1))
        return bool(self.kappa >= _WELL_ABOVE_CHANCE and self.rate - self.chance > _SURE * error)

    def surely_above(self, other: "_Agreement", errors: float) -> bool:
        if min(len(self.each), len(other.each)) < LEAST_ITEMS / 2:
            return False
        variance = sum(max(side.each.var(), 0.05) / len(side.each) for side in (self, other))
        return bool(self.rate - other.rate > errors * np.sqrt(variance))


def _shares(votes: Ints) -> Floats:
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))


class _Trial:
    """One group against everything else that is known about the items that it answered."""

    def __init__(self, answers: Answers, gold: Ints | None, group: Group, voice: Ints) -> None:
        """`voice` numbers the workers, with one number for all who are in lockstep."""
        self.group, self._voice, self._answers, self._gold = group, voice, answers, gold
        self._is_member = np.isin(np.arange(answers.n_workers), group.members)[answers.worker]
        self._inside = answers.take(self._is_member).votes()
        inside = self._inside.sum(axis=1)
        self._others = answers.take(~self._is_member & (inside > 0)[answers.item])
        self._outside = self._others.votes()
        self._items = np.flatnonzero(inside >= np.where(self._outside.any(axis=1), 2, 1))

    @cached_property
    def _across(self) -> _Agreement:
        return _Agreement.between(self._inside, self._outside)

    def verdict(self) -> Verdict:
        if len(self._items) < LEAST_ITEMS:
            return Verdict.SOUND
        by_gold = self._by_gold()
        if by_gold in (Verdict.SOUND, Verdict.FOUND_OUT):
            return by_gold
        constant, people = self.group.likeness is Likeness.CONSTANT, len(self.group.members)
        if self._at_odds():
            # A constant answer says nothing about the item, so there are no two sides to choose between.
            needed = (0 if people <= LARGEST_RING else 2) if constant else people + 2
            return Verdict.FOUND_OUT if self._opponents() >= needed else Verdict.DISPUTED
        if by_gold:
            return by_gold
        if constant:  # no agreement with a constant answer is above chance, so it must simply be common
            borne_out = len(self._others) >= 3 * LEAST_ITEMS and self._across.rate >= 0.75
        elif self.group.likeness is Likeness.CLOSE and people <= LARGEST_RING:
            # Honest colleagues look like this too, so it takes an outsider's contradiction to raise a doubt.
            borne_out = self._across.real or self._across.rate >= 0.6 or not len(self._others)
        else:
            borne_out = self._across.real or people > LARGEST_RING
        return Verdict.SOUND if borne_out else Verdict.UNCHECKED

    def suspect(self, verdict: Verdict) -> Suspect:
        outsiders = len(np.unique(self._others.worker))
        return Suspect(self.group, verdict, self._items, len(self._across.each), self._across.rate, outsiders)

    def culprits(self) -> Ints:
        """The members, less any whose one label was simply right for the items that they happened to get."""
        theirs = self._answers.take(self._is_member & (self._outside.sum(axis=1) > 0)[self._answers.item])
        backing = self._outside[theirs.item, theirs.label] / self._outside.sum(axis=1)[theirs.item]
        compared = theirs.per_worker()
        backed = np.bincount(theirs.worker, backing, theirs.n_workers) >= 0.85 * compared
        return np.setdiff1d(self.group.members, np.flatnonzero(backed & (compared >= LEAST_ITEMS)))

    def _by_gold(self) -> Verdict | None:
        """None where gold is too scarce or too even to tell."""
        if self._gold is None or len(known := np.flatnonzero(self._gold >= 0)) < LEAST_ITEMS / 2:
            return None
        truth = np.equal.outer(self._gold[known], np.arange(self._answers.n_labels)).astype(int)
        ours = _Agreement.between(self._inside[known], truth)
        if (ours.real and ours.kappa > 0.6) or (ours.trials >= LEAST_ITEMS and ours.rate == 1):
            return Verdict.SOUND
        others = self._answers.take(~self._is_member & (self._gold[self._answers.item] >= 0))
        hits = np.count_nonzero(others.label == self._gold[others.item])
        figures = (ours.each.sum(), ours.trials, ours.chance * ours.trials, hits, len(others))
        if _far_worse(*map(np.asarray, figures)):
            return Verdict.FOUND_OUT
        blind = ours.kappa < _WELL_ABOVE_CHANCE and _Agreement.within(self._inside).surely_above(ours, _SURE)
        return Verdict.AGAINST_GOLD if blind else None

    def _at_odds(self) -> bool:
        """Whether outsiders see something in these items that the group does not."""
        among, across = _Agreement.within(self._outside), self._across
        if len(among.each) < LEAST_ITEMS:
            return False
        if self.group.likeness is Likeness.CONSTANT and among.real and across.kappa < among.kappa / 4:
            return True
        return among.surely_above(across, 2) and across.kappa < max(among.kappa / 2, 0.15)

    def _opponents(self) -> int:
        """How many separate voices side with the other outsiders more often than with the group."""
        others = self._others
        company = self._outside.sum(axis=1)[others.item] - 1
        with_others = (self._outside[others.item, others.label] - 1) / np.maximum(company, 1)
        with_group = self._inside[others.item, others.label] / self._inside.sum(axis=1)[others.item]
        lean = np.bincount(others.worker, (with_others - with_group) * (company > 0))
        return len(np.unique(self._voice[np.flatnonzero(lean >= 2)]))
