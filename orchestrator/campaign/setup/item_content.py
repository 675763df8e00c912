"""What an item shows, and how long a worker is likely to need for it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from hit_templates.layout import kind_and_side
from hit_templates.page import Page
from orchestrator.campaign.setup.item_pages import local_file
from orchestrator.media import audio
from orchestrator.media.clean import UnusableMedia, media_type, read_media

_SECONDS_TO_CHOOSE = 3
_SECONDS_TO_LOOK = 2
_SECONDS_OF_UNKNOWN_CLIP = 10
_CHARACTERS_A_SECOND = 17  # about 200 words a minute
_ITEMS_TIMED = 200


@dataclass(frozen=True)
class Part:
    """One of an item's columns. `kind` is text, image or audio, and `file` is set for local media."""

    kind: str
    value: str
    file: Path | None = None


def parts_of(page: Page, item: Mapping[str, str], folder: Path) -> list[Part]:
    """The item's columns that workers see. Paths are relative to `folder`."""
    parts = []
    for column, value in item.items():
        if column in page.media_columns and value.strip():
            parts.append(_media(column, value.strip(), folder))
        elif column in page.shown_columns and value.strip():
            parts.append(Part("text", value))
    return parts


def _media(column: str, address: str, folder: Path) -> Part:
    named = "audio" in (kind_and_side(column) or ()) or address.startswith("data:audio")
    kind = "audio" if named or media_type(address.partition("?")[0]).startswith("audio") else "image"
    return Part(kind, address, local_file(folder, address))


def guess_seconds(page: Page, columns: Mapping[str, Sequence[str]], folder: Path, questions: float) -> float:
    """The time to read, look at or hear an average item, and to answer its questions. A rule of thumb."""
    count = len(columns["item"])
    rows = random.Random(0).sample(range(count), min(count, _ITEMS_TIMED))
    items = ({name: cells[row] for name, cells in columns.items()} for row in rows)
    taking_in = fmean(sum(map(_seconds, parts_of(page, item, folder))) for item in items)
    return round(taking_in + questions * _SECONDS_TO_CHOOSE, 1)


def _seconds(part: Part) -> float:
    if part.kind == "text":
        return len(part.value) / _CHARACTERS_A_SECOND
    if part.kind == "image":
        return _SECONDS_TO_LOOK
    try:
        return (part.file and audio.seconds(read_media(part.file))) or _SECONDS_OF_UNKNOWN_CLIP
    except UnusableMedia:
        return _SECONDS_OF_UNKNOWN_CLIP
