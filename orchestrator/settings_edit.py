"""Changing a table of a user's settings file, and keeping their comments and layout."""

import codecs
import shutil
import tomllib
from collections.abc import Mapping
from pathlib import Path

import tomlkit
from tomlkit.items import Comment, Table, Whitespace

from orchestrator.errors import CrowdtallyError
from orchestrator.files.write import replacing
from orchestrator.settings_file import read_small_text, read_toml


def edit_table(path: Path, name: str, values: Mapping[str, object]) -> None:
    """Set keys of the top-level table `name`, which is made if need be. A value of None removes its key."""
    before, raw = read_toml(path), path.read_bytes()
    document = tomlkit.parse(read_small_text(path))
    kept = before[name] if isinstance(before.get(name), dict) else None
    if kept is None:
        document.pop(name, None)
        document[name] = tomlkit.table()
    table = document[name]
    # Comments after the last key introduce the next table, so new keys go before them.
    body = table.value.body if isinstance(table, Table) else []
    tail = []
    while body and isinstance(body[-1][1], Comment | Whitespace):
        tail.append(body.pop())
    for key, value in values.items():
        if value is None:
            table.pop(key, None)
        elif table.get(key) != value:
            table[key] = value
    body += reversed(tail)
    text = tomlkit.dumps(document)
    wanted = {key: value for key, value in {**(kept or {}), **values}.items() if value is not None}
    if tomllib.loads(text) != before | {name: wanted}:
        raise CrowdtallyError(
            f"{path}: its layout does not let [{name}] be edited safely, so it was left as it is"
        )
    target = path.resolve()
    with replacing(target) as file:
        shutil.copymode(target, file.name)  # it may hold a database's password
        file.write(codecs.BOM_UTF8 if raw.startswith(codecs.BOM_UTF8) else b"")
        file.write(text.replace("\n", "\r\n" if b"\r\n" in raw else "\n").encode())
