"""Keeping a file from the other users of the machine."""

import os
import stat
from contextlib import suppress
from pathlib import Path


def keep_private(file: Path | int) -> bool:
    """Take others' access away from a file or an open descriptor. False if that is needed and not allowed.

    A group that may write to the file was given it on purpose, and keeps it. Terminals and pipes store
    nothing, and are left alone.
    """
    with suppress(FileNotFoundError):
        mode = os.stat(file).st_mode  # noqa: PTH116 (pathlib takes no descriptor)
        others = stat.S_IRWXO | (0 if mode & stat.S_IWGRP else stat.S_IRWXG)
        if os.name == "posix" and stat.S_ISREG(mode) and mode & others:
            try:
                os.chmod(file, stat.S_IMODE(mode) & ~others)  # noqa: PTH101
            except OSError:
                return False
    return True
