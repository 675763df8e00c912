"""What a user's template may cost. Each limit is far above what a page of 65,535 bytes needs."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import Template
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from orchestrator.errors import InputError

_MOST_OPEN_TAGS = 1_000  # an HTML parser takes time by the square of this
_MOST_STEPS = 100_000
_MOST_CHARACTERS = 1_000_000
_LARGEST_POWER = 100
_TAG = re.compile(r"<(/?)(?!(?:br|hr|img|input|link|meta|source|p|li|option|td|th|tr)\b)[a-z]", re.IGNORECASE)


def check_nesting(path: Path, source: str) -> None:
    depth = 0
    for closing in _TAG.findall(source):
        depth = max(depth - 1, 0) if closing else depth + 1
        if depth > _MOST_OPEN_TAGS:
            raise InputError(f"{path}: the template is nested too deeply")


class Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's sandbox, which also refuses arithmetic that would fill the memory."""

    intercepted_binops = frozenset(["*", "**"])

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "**" and abs(right) > _LARGEST_POWER:
            raise ValueError(f"a power may be {_LARGEST_POWER} at most")
        for part, times in [(left, right), (right, left)] if operator == "*" else []:
            if isinstance(part, str | list | tuple) and len(part) * times > _MOST_CHARACTERS:
                raise ValueError(f"an item may make {_MOST_CHARACTERS:,} characters at most")
        return super().call_binop(context, operator, left, right)


def render(template: Template, values: dict[str, Any]) -> str:
    """Render one item, or raise a ValueError as soon as it passes a limit."""
    parts, size = [], 0
    for part in template.generate({"range": _counted_range(), **values}):
        parts.append(part)
        if (size := size + len(part)) > _MOST_CHARACTERS:
            raise ValueError(f"an item may make {_MOST_CHARACTERS:,} characters at most")
    return "".join(parts)


def _counted_range() -> Callable[..., range]:
    steps = 0

    def counted(*bounds: int) -> range:
        nonlocal steps
        if (steps := steps + len(found := range(*bounds))) > _MOST_STEPS:
            raise ValueError(f"an item's loops may take {_MOST_STEPS:,} steps at most")
        return found

    return counted
