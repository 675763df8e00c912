"""What workers are asked: the part of a campaign's `[task]` table that shapes the page."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from orchestrator.task.labels import label_key

CANT_TELL = "(can't tell)"
"""The value of the optional last choice. It counts for no label."""

_EXPORTED = ("item", "worker", "answers", "state")


def field_name(key: str, question: str) -> str:
    """The name of one item's radio group for one question."""
    return f"{key}.{question}"


def _one_line(text: str) -> str:
    """A form would send a line break or a control character back changed."""
    if any(character < " " for character in text):
        raise ValueError(f"{text!r} must be one line of text")
    return text


def _refuse_twins(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if label_key(name) in seen:
            raise ValueError(f"{seen[label_key(name)]!r} and {name!r} cannot be told apart")
        seen[label_key(name)] = name


def _choices(labels: tuple[str, ...]) -> tuple[str, ...]:
    if len(labels) < 2:
        raise ValueError('give at least two labels, such as ["yes", "no"]')
    if CANT_TELL in labels:
        raise ValueError(f"{CANT_TELL!r} is no label; set cant_tell = true instead")
    _refuse_twins(labels)
    return labels


Text = Annotated[str, Field(min_length=1)]
Line = Annotated[Text, AfterValidator(_one_line)]


AnswerField = Annotated[Line | tuple[Line, ...] | None, Field(exclude=True)]
"""The field of an MTurk template that answers: its name, with `{n}` for an item's number, or one for each.

It says how answers are read and changes nothing that workers are offered, so a dump leaves it out.
"""


class _Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True
    )


class Question(_Settings):
    name: Line
    text: Text
    labels: Annotated[tuple[Line, ...], AfterValidator(_choices)]
    field: AnswerField = None


class Example(_Settings):
    """A solved item, shown with the instructions. `image` and `audio` are URLs or local files."""

    text: str = ""
    image: str = ""
    audio: str = ""
    label: Line
    note: str = ""

    @model_validator(mode="after")
    def _shows_something(self) -> Self:
        if not (self.text or self.image or self.audio):
            raise ValueError("an example needs text, image or audio")
        return self


class Task(_Settings):
    """One `question` with its `labels`, or several `questions`, asked about every item."""

    title: Text
    instructions: str = ""
    examples: tuple[Example, ...] = ()
    cant_tell: bool = False
    question: Text | None = None
    labels: Annotated[tuple[Line, ...], AfterValidator(lambda labels: labels and _choices(labels))] = ()
    questions: tuple[Question, ...] = ()
    show: tuple[Text, ...] = ()
    template: Text | None = None
    field: AnswerField = None

    @property
    def asked(self) -> tuple[Question, ...]:
        return self.questions or (
            Question(name="label", text=self.question or self.title, labels=self.labels, field=self.field),
        )

    @model_validator(mode="after")
    def _asks_clearly(self) -> Self:
        if self.questions and (self.question or self.labels):
            raise ValueError("give either question and labels, or questions, not both")
        if self.questions and self.field:
            raise ValueError("with several questions, give each of them its own field")
        if not (self.questions or self.labels):
            raise ValueError('labels are required, such as labels = ["yes", "no"]')
        _refuse_twins(question.name for question in self.questions)
        if taken := [each.name for each in self.questions if label_key(each.name) in _EXPORTED]:
            raise ValueError(f"a question cannot be named {taken[0]!r}: the export has a column of that name")
        known = {label_key(label) for question in self.asked for label in question.labels}
        if self.cant_tell:
            known.add(label_key("can't tell"))
        for number, example in enumerate(self.examples, 1):
            if label_key(example.label) not in known:
                raise ValueError(f"example {number} has the label {example.label!r}, which the task lacks")
        return self
