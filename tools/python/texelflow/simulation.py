"""The wind and the tracer of a case."""

from __future__ import annotations

import ctypes
import os
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from ._library import NO_DEVICE, Context, Error, call, integer, settings_of, strings, why_no_simulations

STEPS_PER_CALL = 100  # so that Ctrl-C is seen


class Sample(NamedTuple):
    velocity: npt.NDArray[np.float64]  # m/s; the last axis is east, north and up
    pressure: npt.NDArray[np.float64]  # Pa
    concentration: npt.NDArray[np.float64]  # kg/m3

    @property
    def speed(self) -> npt.NDArray[np.float64]:
        return np.asarray(np.linalg.norm(self.velocity, axis=-1))


class Simulation(Context):
    """A case at t = 0, after its spin-up. `settings` changes its keys, as --set does. No file is written."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        backend: str = "auto",
        device: str | int | None = None,
        *,
        settings: Mapping[str, Any] | None = None,
        storage: str | None = None,
        precision: str | None = None,
    ) -> None:
        if why_no_simulations:
            raise Error(why_no_simulations, NO_DEVICE)
        super().__init__(backend, device)
        call("context_set_storage", self._context, storage, precision)
        self._simulation = self._own(
            call("simulation_load", self._context, path, settings_of(settings)), "simulation_destroy"
        )
        self.time_step: float = call("simulation_time_step", self._simulation)
        self._warned = 0
        self._warn()

    def _call(self, name: str, *arguments: Any) -> Any:
        return call(f"simulation_{name}", self._open(self._simulation), *arguments)

    def _warn(self) -> None:
        for text in strings("simulation_warning", self._simulation)[self._warned :]:
            self._warned += 1
            warnings.warn(text, stacklevel=3)

    @property
    def time(self) -> float:
        """In seconds."""
        return float(self._call("time"))

    def step(self, steps: int = 1) -> None:
        for done in range(0, max(integer(steps), 1), STEPS_PER_CALL):
            self._call("step", min(steps - done, STEPS_PER_CALL))

    def run(self, seconds: float) -> None:
        """Advances by that time, to the nearest step."""
        self.step(round(seconds / self.time_step))

    def sample(self, x: npt.ArrayLike, y: npt.ArrayLike, z: npt.ArrayLike) -> Sample:
        """The present state at metres east, north, and up from the ground. Arrays are broadcast together.

        A single point in a solid or outside the domain raises. In an array it gets NaNs.
        """
        positions = np.ascontiguousarray(np.stack(np.broadcast_arrays(x, y, z), axis=-1), np.float64)
        values = np.empty((*positions.shape[:-1], 5))
        if positions.ndim == 1:
            self._call("sample", *positions, values.ctypes.data)
        else:
            self._call("sample_many", positions.ctypes.data, positions.size // 3, values.ctypes.data)
        self._warn()
        return Sample(values[..., :3], values[..., 3][()], values[..., 4][()])

    def state_hash(self) -> str:
        """As in the summary of `texelflow run`."""
        value = ctypes.c_uint64()
        self._call("hash", ctypes.byref(value))
        return f"{value.value:016x}"
