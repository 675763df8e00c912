"""Small builders for task pages."""

from pathlib import Path

from hit_templates.page import Page, Slot
from hit_templates.task import Task
from tests.markup import parse

HOSTILE = "<script>document.title='ran'</script>\"' onload=x `${x}` \\ </textarea>&amp; 😀"


def task(**settings):
    if "questions" not in settings:
        settings = {"question": "Is it a bird?", "labels": ["yes", "no"], **settings}
    return Task(**{"title": "Spot the bird", **settings})


def slots(*rows):
    return [Slot(f"k{number}", row) for number, row in enumerate(rows)]


def built_in(columns, **settings):
    return Page(task(**settings), ["item", *columns], Path())


def own(folder, source, columns=("text",), **settings):
    (folder / "task.html").write_text(source, encoding="utf-8")
    return Page(task(template="task.html", **settings), ["item", *columns], folder)


def soup(html):
    return parse(html)


def radio_groups(html):
    groups = {}
    for radio in soup(html).select("form input[type=radio]"):
        groups.setdefault(radio["name"], []).append(radio["value"])
    return groups
