"""The `[screening]` table of `market.toml`. Its presence turns screening on."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from orchestrator.screening.recipe import DEFAULT_QUESTIONS, QUESTIONS, Group, Merge, Method, Recipe, Strategy


class ScreeningSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    threshold: float = Field(0.55, gt=0, lt=1)
    """A model that knows little scores everything near a half, so the default is just above it."""
    tasks: Path | None = None
    expert: Path | None = None
    workers: Path | None = None
    """Labelled tasks to start from, as `screen train` takes them, relative to the data folder."""
    tasks_encoding: str | None = None
    expert_encoding: str | None = None
    workers_encoding: str | None = None
    method: Method = Recipe.method
    features: tuple[Group, ...] = Field(tuple(Group), min_length=1)
    questions: tuple[str, ...] = Field(DEFAULT_QUESTIONS, min_length=1)
    merge: Merge = Recipe.merge
    strategy: Strategy = Recipe.strategy

    @field_validator("questions")
    @classmethod
    def _are_asked(cls, questions: tuple[str, ...]) -> tuple[str, ...]:
        if not QUESTIONS.keys() >= set(questions):
            raise ValueError(f"choose from {', '.join(QUESTIONS)}")
        return questions

    @model_validator(mode="after")
    def _files_go_together(self) -> Self:
        if (self.tasks or self.expert or self.workers) and not (self.tasks and self.expert):
            raise ValueError("to start from files, give both tasks and expert")
        return self

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.method, self.features, self.questions, self.merge, self.strategy)
