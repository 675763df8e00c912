"""What a crowd sees of a task page: its radio groups."""

from html.parser import HTMLParser

from orchestrator.mturk.xml import HtmlQuestion, parse_question
from orchestrator.task.task import CANT_TELL

Form = dict[str, list[str]]
"""Field name -> the labels to choose from, in the page's order."""


def read_form(question: str) -> Form:
    """Empty for an ExternalQuestion, which a crowd does not fetch."""
    parsed, reader = parse_question(question), _RadioReader()
    if isinstance(parsed, HtmlQuestion):
        reader.feed(parsed.html)
    return reader.form


class _RadioReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.form: Form = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag != "input":
            return
        given = dict(attrs)
        name, value = given.get("name"), given.get("value")
        if (given.get("type") or "").lower() == "radio" and name and value and value != CANT_TELL:
            self.form.setdefault(name, []).append(value)
