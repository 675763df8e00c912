"""Running one `crowdtally` command as a process, for bench_commands.py."""

import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile

import httpx
from bench_speed import cost_of

ROOT = Path(__file__).resolve().parent.parent
INTERRUPTED = 130

Process = subprocess.Popen[bytes]


def timed(
    words: str, attend: Callable[[Process], None] | None = None, exit_code: int = 0, **variables: str
) -> float:
    """`attend` plays the other side while the command runs, and may read its output."""
    with TemporaryFile() as errors:
        process = subprocess.Popen(
            [sys.executable, "-m", "orchestrator", *shlex.split(words)],
            env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1"} | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE if attend else subprocess.DEVNULL,
            stderr=errors,
        )
        try:
            if attend:
                attend(process)
            return cost_of(process, exit_code)[0]
        except BaseException:
            process.kill()
            errors.seek(0)
            print(errors.read().decode()[-2000:], file=sys.stderr)
            raise


def is_running(process: Process) -> bool:
    """Unlike `poll`, this leaves its CPU time to be collected."""
    return not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)


def first_page(process: Process, join: str | None = None) -> None:
    """Open the link that a server prints, or sign in at `join` there, and then press Ctrl-C."""
    assert process.stdout
    link = next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line.decode())))
    with httpx.Client(follow_redirects=True, timeout=120, trust_env=False) as http:
        reply = http.post(link + join, headers={"Origin": link}) if join else http.get(link)
    reply.raise_for_status()
    os.kill(process.pid, signal.SIGINT)
