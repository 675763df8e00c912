"""Ids in MTurk's shape: upper-case letters and digits, 30 of them for everything but people."""

import base64
import hashlib
import json
import secrets

ID_LENGTH = 30
_SERIAL_LENGTH = 10
_FIRST_SERIAL = 0x3000000000


def random_id(prefix: str, length: int = ID_LENGTH) -> str:
    return (prefix + base64.b32encode(secrets.token_bytes(length)).decode())[:length]


def derived_id(prefix: str, values: object, length: int = ID_LENGTH) -> str:
    """The same id whenever `values` are the same."""
    digest = hashlib.sha256(json.dumps(values, sort_keys=True).encode()).digest()
    return (prefix + base64.b32encode(digest).decode())[:length]


def id_after(last: str | None) -> str:
    """An id that sorts after `last`, so that the key alone gives the order of creation."""
    return random_id(f"{int(last[:_SERIAL_LENGTH], 16) + 1 if last else _FIRST_SERIAL:X}")


def slot_id(hit_id: str, slot: int) -> str:
    return random_id(f"{hit_id[:_SERIAL_LENGTH]}S{slot:08X}")
