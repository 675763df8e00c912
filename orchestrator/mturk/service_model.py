"""botocore's description of the Requester API, which the daemon and the market both need."""

import functools
from pathlib import Path
from typing import Any

import botocore
from botocore.loaders import JSONFileLoader, Loader

from orchestrator.errors import CrowdtallyError

TESTED_BOTOCORE = "1.45.10"
"""Also the upper bound in pyproject.toml, since AWS deletes the models of services that it has closed."""


@functools.cache
def service() -> dict[str, Any]:
    """Read straight from botocore's data folder, since its own loader first lists every AWS service."""
    path = Path(Loader.BUILTIN_DATA_PATH, "mturk", "2017-01-17", "service-2")
    model = JSONFileLoader().load_file(str(path))
    if not model:
        raise CrowdtallyError(
            f"the installed botocore {botocore.__version__} has no model of the Mechanical Turk API, which"
            " crowdtally needs. Install a release that has it:"
            f" pip install boto3=={TESTED_BOTOCORE} botocore=={TESTED_BOTOCORE}"
        )
    return dict(model)
