"""The C library, through ctypes."""

from __future__ import annotations

import ctypes
import json
import operator
import os
import weakref
from collections.abc import Mapping
from ctypes import c_bool, c_char, c_char_p, c_double, c_float, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any, TypeVar

BAD_INPUT, NO_DEVICE = 2, 3

Self = TypeVar("Self", bound="Context")


class Error(Exception):
    """Any failure. `status` is the exit status that the command would give."""

    def __init__(self, message: str, status: int = BAD_INPUT) -> None:
        super().__init__(message)
        self.status = status


class _Failure(ctypes.Structure):
    _fields_ = (("status", c_int), ("message", c_char * 4096))


class Border(ctypes.Structure):
    _fields_ = (("kind", c_int), ("value", c_float))


# The result of each function, and then its parameters: p pointer, s string, b bool, i int, z size_t, f float.
_TYPES = {
    "v": None,
    "p": c_void_p,
    "s": c_char_p,
    "b": c_bool,
    "i": c_int,
    "z": c_size_t,
    "f": c_float,
    "d": c_double,
}
_SIGNATURES = {
    "version": "s",
    "context_open": "pssp",
    "context_close": "vp",
    "context_backend": "sp",
    "context_device": "sp",
    "context_finish": "bpp",
    "lattice_create": "ppiiip",
    "lattice_destroy": "vp",
    "lattice_add_sized_field": "bpspiipp",
    "lattice_block": "zppp",
    "lattice_field_name": "spi",
    "lattice_field_block": "ipspp",
    "lattice_set_parameter": "bpsfp",
    "lattice_get_parameter": "bpspp",
    "lattice_allow_new_parameters": "vp",
    "lattice_add_kernel": "ipsssp",
    "lattice_kernel_parameter": "spii",
    "lattice_run": "bpip",
    "lattice_check_finite": "vpb",
    "lattice_write": "bpspzp",
    "lattice_read": "bpspzp",
    "lattice_reduce": "bpsipp",
    "lattice_picture": "ppsbpp",
    "program_open": "ppspp",
    "program_close": "vp",
    "program_lattice": "pp",
    "program_steps": "ip",
    "program_step": "bpip",
}
_SIMULATION_SIGNATURES = {
    "context_set_storage": "bpssp",
    "simulation_load": "ppspp",
    "simulation_destroy": "vp",
    "simulation_step": "bpip",
    "simulation_time": "dp",
    "simulation_time_step": "dp",
    "simulation_warning": "spi",
    "simulation_sample": "bpdddpp",
    "simulation_sample_many": "bppzpp",
    "simulation_hash": "bppp",
}


def _load(path: str | Path, signatures: Mapping[str, str]) -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(path))
    for name, codes in signatures.items():
        function = getattr(loaded, f"txf_{name}")
        function.restype, *function.argtypes = (_TYPES[code] for code in codes)
    return loaded


# The whole library needs HDF5, and GDAL and MPI if it was built with them. The one for kernels needs none.
why_no_simulations = None
try:
    library = _load(
        os.environ.get("TEXELFLOW_LIBRARY") or Path(__file__).with_name("libtexelflow.so"),
        _SIGNATURES | _SIMULATION_SIGNATURES,
    )
except OSError as cause:
    why_no_simulations = f"a Simulation needs the whole library, which does not load: {cause}"
    library = _load(Path(__file__).with_name("libtexelflow-kernels.so"), _SIGNATURES)


def _argument(value: Any, code: type) -> Any:
    """ctypes would cut a string at a NUL, and wrap an int around."""
    if code is c_char_p and value is not None:
        if not isinstance(value, (str, os.PathLike)) or b"\0" in os.fsencode(value):
            raise Error(f"expected a text with no NUL in it, and got {value!r:.60}")
        return os.fsencode(value)
    return integer(value) if code is c_int else value


def integer(value: Any) -> int:
    if not hasattr(value, "__index__") or abs(value) >= 2**31:
        raise Error(f"expected a whole number under 2**31, and got {value!r}")
    return operator.index(value)


def call(name: str, *arguments: Any) -> Any:
    """Calls txf_NAME. If that takes an error last, a failure is raised."""
    function, failure = getattr(library, f"txf_{name}"), _Failure()
    converted = [_argument(value, code) for value, code in zip(arguments, function.argtypes)]
    result = function(*converted, *[ctypes.byref(failure)] * (len(function.argtypes) - len(arguments)))
    if failure.status:
        raise Error(os.fsdecode(failure.message), failure.status)
    return os.fsdecode(result) if isinstance(result, bytes) else result


def strings(name: str, *arguments: Any) -> list[str]:
    """The results of a function that numbers strings from 0."""
    found: list[str] = []
    while (text := call(name, *arguments, len(found))) is not None:
        found.append(text)
    return found


def settings_of(settings: Mapping[str, Any] | None) -> ctypes.Array[c_char_p]:
    """As --set takes them. JSON is YAML too."""

    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else os.fspath(value)

    lines = [
        f"{key}={json.dumps(value, default=plain, ensure_ascii=False)}"
        for key, value in (settings or {}).items()
    ]
    return (c_char_p * (len(lines) + 1))(*map(os.fsencode, lines))


def _release(handles: list[tuple[str, int]]) -> None:
    while handles:
        call(*handles.pop())


class Context:
    """A device, and what has been made on it. It belongs to the thread that made it."""

    def __init__(self, backend: str, device: str | int | None) -> None:
        self._handles: list[tuple[str, int]] = []
        weakref.finalize(self, _release, self._handles)
        self._context = self._own(
            call("context_open", backend, None if device is None else str(device)), "context_close"
        )
        self.backend: str = call("context_backend", self._context)
        self.device: str = call("context_device", self._context)

    def _own(self, handle: int, destructor: str) -> int:
        self._handles.append((destructor, handle))
        return handle

    def _open(self, handle: int) -> int:
        if not self._handles:
            raise Error(f"this {type(self).__name__} has been closed")
        return handle

    def finish(self) -> None:
        """Waits for the work that is queued on the device."""
        call("context_finish", self._open(self._context))

    def close(self) -> None:
        """Frees the device's memory now, and not when the object is collected."""
        _release(self._handles)

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
