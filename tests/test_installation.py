"""What gets installed, and what is said when the installation cannot work."""

import shutil
import subprocess
import tomllib
from contextlib import closing

import boto3
import pytest
from botocore.loaders import Loader

from orchestrator.errors import CrowdtallyError
from orchestrator.market.app import create_app
from orchestrator.market.core.market import Market
from orchestrator.mturk.client import BotoMarketplace
from orchestrator.mturk.service_model import TESTED_BOTOCORE, service
from tests.conftest import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def test_version(crowdtally):
    done = crowdtally("--version")
    assert (done.returncode, done.stdout) == (0, f"crowdtally {PROJECT['version']}\n")


@pytest.mark.parametrize("package", ["boto3", "botocore"])
def test_aws_libraries_are_bounded_at_the_tested_release(package):
    [wanted] = [each for each in PROJECT["dependencies"] if each.startswith(package)]
    assert wanted.endswith(f",<={TESTED_BOTOCORE}")
    assert f"{package}=={TESTED_BOTOCORE}" in (ROOT / ".ci" / "constraints.txt").read_text().splitlines()


def test_both_ends_say_what_to_install_when_botocore_has_no_mturk_model(tmp_path, monkeypatch):
    monkeypatch.setattr(Loader, "BUILTIN_DATA_PATH", str(tmp_path))
    service.cache_clear()
    advice = f"no model of the Mechanical Turk API.*botocore=={TESTED_BOTOCORE}"
    with pytest.raises(CrowdtallyError, match=advice):
        BotoMarketplace(boto3.Session(), "http://127.0.0.1:9")
    with closing(Market(tmp_path / "market")) as market, pytest.raises(CrowdtallyError, match=advice):
        create_app(market)


@pytest.mark.parametrize("script", ["run", "test"])
def test_the_scripts_install_the_tested_versions_and_follow_changes_to_them(tmp_path, script):
    """The programs in this .venv only print their arguments."""
    root = tmp_path / "a checkout"
    for folder in ("scripts", ".ci"):
        shutil.copytree(ROOT / folder, root / folder)
    shutil.copy(ROOT / "pyproject.toml", root)
    (root / ".venv" / "bin").mkdir(parents=True)
    for name in ("pip", "python", "crowdtally"):
        program = root / ".venv" / "bin" / name
        program.write_text('#!/bin/sh\nprintf "[%s]" "$@"\n')
        program.chmod(0o755)
    pins = root / ".ci" / "constraints.txt"

    def installs():
        done = subprocess.run([root / "scripts" / script], capture_output=True, text=True, check=True)
        return f"[--constraint][{pins}]" in done.stderr

    assert [installs(), installs()] == [True, False]
    pins.write_text("boto3==1.36.0\n")
    assert installs()
