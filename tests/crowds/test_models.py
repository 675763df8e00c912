"""Models beside honest and hostile workers, through the real daemon."""

import pytest

from tests.crowds.simulation import Scenario, misleads, simulate


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "hostile"),
    [("good", "bot"), ("wrong on one label", "guesser")],
)
def test_no_model_misleads_beside_hostile_workers(tmp_path, model, hostile):
    scenario = Scenario(1, "bayes", shares=(0.2,) * 5, people={"honest": 20, hostile: 3}, model=model)
    outcome = simulate(scenario, tmp_path)
    assert not misleads(scenario, outcome)
    assert outcome.warned or outcome.accuracy > 0.93
