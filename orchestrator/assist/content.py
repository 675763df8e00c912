"""What a model is given of an item: what workers see, and nothing else."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from orchestrator.errors import InputError
from orchestrator.media.clean import Media, clean, clean_inline, is_inline, read_media, real_ending


@dataclass(frozen=True, slots=True)
class Part:
    """One cell that is not empty. `kind` is text, image or audio, and `file` is set for local media."""

    name: str
    kind: str
    value: str
    file: Path | None = None

    @property
    def is_remote(self) -> bool:
        return self.kind != "text" and not self.file and not is_inline(self.value)

    def cleaned(self) -> Media:
        """Its local or inline media, without metadata."""
        return clean(self.file) if self.file else clean_inline(self.value)


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    where: str
    """Its file and row, for messages."""
    parts: tuple[Part, ...]
    digest: str = ""
    """Changes when its content does."""


def check_pictures(where: str, parts: Iterable[Part]) -> None:
    """Refuse a local picture that a model could not be given."""
    for part in parts:
        if part.kind != "image" or part.is_remote:
            continue
        try:
            ending = real_ending(part.file, read_media(part.file)) if part.file else part.cleaned().ending
        except InputError as error:
            raise InputError(f"{where}: {error}") from error
        if ending == "svg":
            raise InputError(f"{where}: models cannot read an SVG drawing; save it as PNG")
