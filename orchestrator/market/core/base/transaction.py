"""What every rule of the market works within."""

import functools
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, bindparam, func, select
from sqlalchemy.orm import Session

from orchestrator.market.core.base.schema import Base
from orchestrator.market.core.base.settings import MarketSettings

Row = TypeVar("Row", bound=Base)
Kept = TypeVar("Kept")


class Memory:
    """What the parts above the core keep in one market process: an object of each class, made when needed."""

    def __init__(self) -> None:
        self._kept: dict[type, Any] = {}

    def __getitem__(self, kind: type[Kept]) -> Kept:
        kept: Kept = self._kept[kind] if kind in self._kept else self._kept.setdefault(kind, kind())
        return kept


@dataclass(frozen=True)
class Transaction:
    """A session, the one moment at which everything in it happens, and the settings in force."""

    session: Session
    now: float
    settings: MarketSettings
    memory: Memory

    def find(self, table: type[Row], **key: str) -> Row | None:
        """The row with this unique key. Unlike `Session.get`, it does not build its query anew each time."""
        row: Row | None = self.session.scalar(_by_key(table, *key), key)
        return row

    def count(self, *conditions: ColumnElement[bool]) -> int:
        return self.session.scalars(select(func.count()).where(*conditions)).one()


@functools.cache
def _by_key(table: type[Base], *columns: str) -> Select[Any]:
    return select(table).filter_by(**{name: bindparam(name) for name in columns})
