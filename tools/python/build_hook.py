"""Builds the C libraries with make, and puts them in the wheel."""

import os
import subprocess
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LIBRARIES = ("libtexelflow.so", "libtexelflow-kernels.so")


class BuildHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        folder = os.environ.get("BUILD", "build")
        targets = [os.path.join(folder, name) for name in LIBRARIES]
        subprocess.run(["make", f"-j{os.cpu_count()}", *targets], cwd=self.root, check=True)
        for name, target in zip(LIBRARIES, targets):
            build_data["force_include"][os.path.join(self.root, target)] = f"texelflow/{name}"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")
