"""A crowd that replays answers which real workers once gave."""

from collections.abc import Mapping, Sequence

from orchestrator.market.core.market import Market
from orchestrator.market.crowds.crowd import Crowd
from orchestrator.market.crowds.form import Form


class RecordedCrowd(Crowd):
    """Each worker answers only what they really answered, once, so HITs should hold one item.

    `answers` maps a field's name to its (worker's name, label) pairs, in order of arrival.
    """

    def __init__(
        self, market: Market, answers: Mapping[str, Sequence[tuple[str, str]]], *, locale: str = "US"
    ) -> None:
        super().__init__(
            market, dict.fromkeys(name for given in answers.values() for name, _ in given), locale
        )
        self._unused: dict[str, dict[str, str]] = {field: {} for field in answers}
        for field, given in answers.items():
            for name, label in given:
                self._unused[field].setdefault(name, label)

    def _candidates(self, form: Form) -> list[str]:
        return list(dict.fromkeys(name for field in form for name in self._unused.get(field, ())))

    def _fill(self, name: str, form: Form) -> list[tuple[str, str]]:
        known = [field for field in form if name in self._unused.get(field, ())]
        return [(field, self._unused[field].pop(name)) for field in known]
