"""The YAML programs of `texelflow kernel`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from ._library import call, integer, settings_of
from .lattice import Fields

STEPS_PER_CALL = 1000  # so that Ctrl-C is seen


class Program(Fields):
    """A program at its start. `settings` changes its keys, as --set does. No file is written."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        backend: str = "auto",
        device: str | int | None = None,
        *,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(backend, device)
        self._program = self._own(
            call("program_open", self._context, path, settings_of(settings)), "program_close"
        )
        self._lattice = call("program_lattice", self._program)
        self._axes = {}
        self.steps: int = call("program_steps", self._program)

    def step(self, steps: int = 1) -> None:
        for done in range(0, max(integer(steps), 1), STEPS_PER_CALL):
            call("program_step", self._open(self._program), min(steps - done, STEPS_PER_CALL))

    def run(self) -> Program:
        """Takes the `steps` of its file."""
        self.step(self.steps)
        return self
