"""Checking values against botocore's model of the service. boto3 itself skips maxima and patterns."""

import re
from collections.abc import Iterator
from typing import Any

from orchestrator.market.core.base.schema import Json
from orchestrator.mturk.service_model import service

_NUMBERS = {"integer": (int, 2**31), "long": (int, 2**63), "timestamp": (int | float, 2**37)}
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_LONGEST_QUOTE = 80


def problems(operation: str, part: str, value: object) -> Iterator[str]:
    """How `value` breaks the model of an operation's "input" or "output", in AWS's words."""
    return _problems(service()["operations"][operation][part]["shape"], value, "")


def _problems(shape_name: str, value: Any, path: str) -> Iterator[str]:
    shape = service()["shapes"][shape_name]
    if shape["type"] == "structure" and isinstance(value, dict):
        yield from _member_problems(shape, value, f"{path}." if path else "")
    elif shape["type"] == "list" and isinstance(value, list):
        for position, member in enumerate(value, 1):
            yield from _problems(shape["member"]["shape"], member, f"{path}.{position}.member")
    elif constraint := _broken_constraint(shape, value):
        yield _problem(value, path, constraint)


def _member_problems(shape: Json, value: Json, prefix: str) -> Iterator[str]:
    for name in shape.get("required", ()):
        if name not in value:
            yield _problem(None, prefix + _camel(name), "not be null")
    for name, member in value.items():
        if name in shape["members"]:
            yield from _problems(shape["members"][name]["shape"], member, prefix + _camel(name))
        else:
            yield _problem(member, prefix + name[:_LONGEST_QUOTE], "be a known parameter")


def _broken_constraint(shape: Json, value: Any) -> str | None:
    kind = shape["type"]
    if kind == "string" and isinstance(value, str):
        return _broken_text_constraint(shape, value)
    if kind == "boolean" and isinstance(value, bool):
        return None
    if kind in _NUMBERS and isinstance(value, _NUMBERS[kind][0]) and not isinstance(value, bool):
        limit = _NUMBERS[kind][1]
        return _broken_range("value", value, shape.get("min", -limit), shape.get("max", limit - 1))
    return f"be of type {kind}"


def _broken_text_constraint(shape: Json, value: str) -> str | None:
    if "enum" in shape and value not in shape["enum"]:
        return f"satisfy enum value set: [{', '.join(shape['enum'])}]"
    if "pattern" in shape and not re.fullmatch(shape["pattern"], value):
        return f"satisfy regular expression pattern: {shape['pattern']}"
    if "\x00" in value or (not value.isascii() and _UNSTORABLE.search(value)):
        return "be Unicode text without NUL"
    return _broken_range("length", len(value), shape.get("min", 0), shape.get("max", len(value)))


def _broken_range(what: str, value: float, least: int, most: int) -> str | None:
    if least <= value <= most:
        return None
    return f"have {what} " + (
        f"greater than or equal to {least}" if value < least else f"less than or equal to {most}"
    )


def _problem(value: object, path: str, constraint: str) -> str:
    shown = "null" if value is None else f"'{str(value)[:_LONGEST_QUOTE]}'"
    return f"Value {shown} at '{path}' failed to satisfy constraint: Member must {constraint}"


def _camel(name: str) -> str:
    return name[0].lower() + name[1:]
