"""Turning what a user has, a folder of media or a table, into a campaign's items."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hit_templates.layout import kind_and_side
from orchestrator.errors import InputError
from orchestrator.media.clean import UnusableMedia, media_type, read_media, real_ending
from orchestrator.mturk.uploads import MEDIA_TYPES
from orchestrator.tables.batch import lone_media
from orchestrator.tables.files import read_items
from orchestrator.tables.header import candidates, listed
from orchestrator.tables.read import read_table

_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}


@dataclass(frozen=True)
class Source:
    columns: dict[str, list[str]]
    file: Path
    """The items file: the user's own table, or one that is yet to be written."""
    to_write: dict[str, list[str]] | None = None
    """The columns of that new file. They keep the user's headers, which a template or batch file may use."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """The user's header for each role, where the reader would not find it."""
    subfolders: tuple[str, ...] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)
    """A folder's other files, each with the reason."""

    def __len__(self) -> int:
        return len(self.columns["item"])

    @property
    def noun(self) -> str:
        kinds = [kind for kind in ("image", "audio", "text") if kind in self.columns]
        return kinds[0].replace("audio", "recording") if len(kinds) == 1 else "item"


def read_source(path: Path, campaign: Path, headers: Mapping[str, str]) -> Source:
    if not path.is_dir():
        return _from_table(path, headers)
    if headers:
        raise InputError(f"--column: {path} is a folder, and only a table has columns")
    return _from_folder(path, campaign.with_name(f"{campaign.stem}-items.csv"))


def relative(path: Path, folder: Path) -> str:
    """`path` as a file in `folder` names it. One that is elsewhere stays put when the folder is moved."""
    whole, start = Path(os.path.normpath(path.absolute())), Path(os.path.normpath(folder.absolute()))
    return (whole.relative_to(start) if whole.is_relative_to(start) else path.resolve()).as_posix()


def _from_folder(folder: Path, file: Path) -> Source:
    """A file's id is its path within the folder."""
    names, left_out = [], {}
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(folder)
        if any(part.startswith(".") or part.lower() in _CLUTTER for part in inner.parts):
            continue
        name = os.fsencode(inner.as_posix()).decode(errors="replace")
        if path.is_dir() and not path.is_symlink():
            continue
        if name != inner.as_posix().strip() or "\\" in name:
            left_out[name] = "its name cannot serve as an id"
        elif fault := _fault(path):
            left_out[name] = fault
        else:
            names.append(name)
    if not names:
        others = "".join(f"; {name}: {why}" for name, why in list(left_out.items())[:3])
        raise InputError(f"{folder}: no image or audio file here ({', '.join(MEDIA_TYPES)}){others}")
    prefix, kinds = relative(folder, file.parent), [media_type(name).partition("/")[0] for name in names]
    columns = {"item": names}
    for kind in sorted(set(kinds)):
        columns[kind] = [f"{prefix}/{n}" if k == kind else "" for n, k in zip(names, kinds, strict=True)]
    subfolders = tuple(dict.fromkeys(name.partition("/")[0] for name in names if "/" in name))
    return Source(columns, file, columns, subfolders=subfolders, left_out=left_out)


def _fault(path: Path) -> str:
    """Why workers could not be shown the file. Empty if they can."""
    try:
        real_ending(path, read_media(path))
    except UnusableMedia as error:
        return error.reason if media_type(path.name) else "it is of no type that browsers show"
    return ""


def _from_table(path: Path, headers: Mapping[str, str]) -> Source:
    """A table with no ids is copied with its rows numbered, beside itself so that its paths still hold."""
    table = read_table(path, list(headers), columns=headers)
    names = list(table.columns)
    if candidates(names, "item") or lone_media(names):
        columns = read_items(path, columns=headers).columns
        if shown := _what_to_show(path, [name for name in columns if name != "item"]):
            headers = {**headers, **shown}
            columns = read_items(path, columns=headers).columns
        return Source(columns, path, headers=headers)
    if not len(table):
        raise InputError(f"{path}: there are no items below the header")
    shown = _what_to_show(path, names)
    columns = {"item": [str(number) for number in range(1, len(table) + 1)]}
    columns |= {headers.get(name, name): cells for name, cells in table.columns.items()}
    headers = {**headers, **shown}
    by_role = {role: columns[header] for role, header in headers.items()}
    return Source(columns | by_role, path.with_name(f"{path.stem}-items.csv"), columns, headers)


def _what_to_show(path: Path, names: list[str]) -> dict[str, str]:
    """Nothing if the columns' names say it. One of several is never guessed at: it might hold the label."""
    if any(map(kind_and_side, names)):
        return {}
    for role in ("image", "audio", "text"):
        if len(found := candidates(names, role)) == 1:
            return {role: found[0]}
    raise InputError(
        f"{path}: which column should workers see? It has {listed(names) or 'only ids'}."
        " Choose one with --column text=NAME, image=NAME or audio=NAME"
    )
