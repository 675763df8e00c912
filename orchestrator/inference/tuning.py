"""Every constant of `bayes` and of the spammer rules that was chosen by trying it on recorded crowds.

`scripts/bench_tuning.py` shows what each one is worth, and how the choice holds on a crowd left out of it.
A prior is given as the number of answers that it is worth.
"""

# The model

STEPS = 6
FIRST_GUESS = 0.6
"""Before any evidence, the share of items on which a worker knows the label. They guess the rest."""
CROWD_PRIOR = 30.0
WORKER_PRIOR = 15.0
ROW_PRIOR = 2.0
GOLD_PRIOR = 20.0
EQUAL_SAY = 0.15
"""The part of an answer's weight that is the same for every worker, in case the model is wrong."""
FADE = 3.0
"""How sharply uneven label shares are disbelieved once workers' own tastes are as uneven."""
SHARED_ERROR = 0.4
"""Added to the correlation of answers, for mistakes that a whole crowd makes and so cannot show."""

# Buying

PRICE = 0.03
"""With no allowance, the need below which another answer is not worth buying."""
WAVE_SHARE = 0.12
"""The share of the items in one wave. Workers are judged anew between waves."""
FATIGUE = 0.3
"""Doubt that has outlasted many answers is probably the item's own, and one more will not end it."""
GOLD_ANSWERS = 4.0
GOLD_SHARE = 0.25
"""Gold items get their answers first, as they teach the model, but take at most this share of all."""

# Judging workers

LEAST_EVIDENCE = 3.0
FULL_ROW = 3.0
"""A confusion row that rests on fewer answers than this counts for proportionally less."""
ERROR = 0.65
"""The standard error of a borderline worker's skill, at an evidence of 1."""
GOOD_QUANTILE = 0.75
SPAMMER_SHARE = 0.7
"""A spammer has less than this share of a good worker's skill, so a hard task does not condemn everyone."""
POOR_SHARE = 0.9
POOR_SKILL = 0.6
"""A poor worker is below this skill (80% right on two labels), and below that share of a good worker's."""
POOR_ERRORS = 0.6
CORE = 7
"""So many of the best workers are never called poor: a small crowd needs all of its honest members."""
