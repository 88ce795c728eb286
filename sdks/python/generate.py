"""Generates `leasehold.client` from the OpenAPI document. A build runs it too, so `pip install` is enough."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent


def generate() -> None:
    output = HERE / "src/leasehold/client"
    shutil.rmtree(output, ignore_errors=True)
    subprocess.run(
        [
            *(sys.executable, "-m", "openapi_python_client", "generate"),
            f"--path={HERE.parents[1] / 'openapi/openapi.json'}",
            f"--config={HERE / 'generator.yaml'}",
            f"--output-path={output}",
            "--meta=none",
            "--fail-on-warning",
        ],
        check=True,
    )


class GenerateHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        generate()


if __name__ == "__main__":
    generate()
