"""Fields as NumPy arrays, and kernels as strings."""

from __future__ import annotations

import ctypes
import numbers
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Union

import numpy as np
import numpy.typing as npt

from ._library import Border, Context, Error, call, integer, strings

Face = Union[str, float]

_FACES = [f"{axis}_{side}" for axis in "xyz" for side in ("min", "max")]


class Totals(NamedTuple):
    sum: float
    least: float
    greatest: float


class Picture:
    """A PNG, which a notebook shows."""

    def __init__(self, png: bytes) -> None:
        self.png = png

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.png)

    def _repr_png_(self) -> bytes:
        return self.png


def _padded(cells: Sequence[int]) -> list[int]:
    if np.ndim(cells) != 1 or not 1 <= len(cells) <= 3:
        raise Error(f"expected the cells along one to three axes, as in (64, 48), and got {cells!r}")
    return [*map(integer, cells), 1, 1][:3]


def _number(value: object, name: str) -> float:
    if not isinstance(value, (numbers.Real, np.bool_)):
        raise Error(f"{name} must be a number, and is {value!r:.60}")
    return float(value)


def _border(face: Face) -> Border:
    if face in ("periodic", "nearest"):
        return Border(face == "nearest", 0)
    return Border(2, _number(face, "a face that is not 'periodic' or 'nearest'"))


def _borders(faces: Face | Mapping[str, Face]) -> ctypes.Array[Border]:
    given = faces if isinstance(faces, Mapping) else dict.fromkeys("xyz", faces)
    if unknown := set(given) - {*_FACES, *"xyz"}:
        raise Error(f"there is no face {unknown.pop()!r}; there are x, y, z, {', '.join(_FACES)}")
    return (Border * 6)(*(_border(given.get(name, given.get(name[0], "periodic"))) for name in _FACES))


def _floats(values: npt.ArrayLike) -> npt.NDArray[np.float32]:
    try:
        return np.asarray(values).astype(np.float32, casting="same_kind", order="C", copy=False)
    except (TypeError, ValueError) as cause:
        raise Error(f"a field holds real numbers, and complex ones as two channels: {cause}") from None


class Fields(Context):
    """What a Lattice and a Program share. An array is indexed z, y, x, and then by any channels."""

    _lattice: int
    _axes: dict[str | None, int]  # that were given, of the fields and of the lattice

    @property
    def _handle(self) -> int:
        return self._open(self._lattice)

    def _shape(self, name: str | None) -> tuple[int, ...]:
        cells = (ctypes.c_int * 3)()
        if name is None:
            call("lattice_block", self._handle, None, cells)
        channels = 1 if name is None else call("lattice_field_block", self._handle, name, None, cells)
        axes = self._axes.get(name, 3 if cells[2] > 1 else 2 if cells[1] > 1 else 1)
        return (*reversed(cells[:axes]), *[channels] * (channels > 1))

    def __iter__(self) -> Iterator[str]:
        return iter(strings("lattice_field_name", self._handle))

    def add_field(
        self,
        name: str,
        *,
        channels: int = 1,
        ghost: int = 1,
        faces: Face | Mapping[str, Face] = "periodic",
        cells: Sequence[int] | None = None,
    ) -> None:
        """Declares a field of zeros. The options are a program's keys."""
        size = None if cells is None else (ctypes.c_int * 3)(*_padded(cells))
        call("lattice_add_sized_field", self._handle, name, size, channels, ghost, _borders(faces))
        self._axes[name] = len(self._shape(None) if cells is None else cells)

    def __getitem__(self, name: str) -> npt.NDArray[np.float32]:
        """A copy of the field's values."""
        values = np.empty(self._shape(name), np.float32)
        call("lattice_read", self._handle, name, values.ctypes.data, values.size)
        return values

    def __setitem__(self, name: str, values: npt.ArrayLike) -> None:
        """Replaces the field's values by an array or a number, and declares it if it is new."""
        array, is_new = _floats(values), name not in self
        shape = self._shape(None if is_new else name)
        has_channels = array.shape[:-1] == shape and (is_new or array.shape[-1] == 1)
        if array.ndim and array.shape != shape and not has_channels:
            raise Error(
                f"the array has the shape {array.shape}, and '{name}' needs {shape}: arrays are indexed "
                "z, y, x, and then channel. add_field gives a field cells of its own"
            )
        if is_new:
            self.add_field(name, channels=array.shape[-1] if has_channels else 1)
        if not array.ndim:
            array = np.full(shape, array)
        call("lattice_write", self._handle, name, array.ctypes.data, array.size)

    def kernel(self, source: str | os.PathLike[str], writes: str) -> Kernel:
        """Compiles a kernel from its text, or from the file at a Path."""
        path, text = (source, None) if isinstance(source, os.PathLike) else ("kernel", source)
        return Kernel(self, call("lattice_add_kernel", self._handle, path, text, writes))

    def parameter(self, name: str) -> float:
        value = ctypes.c_double()
        call("lattice_get_parameter", self._handle, name, ctypes.byref(value))
        return value.value

    def set(self, /, **parameters: float) -> None:
        """Changes parameters that exist."""
        for name, value in parameters.items():
            self.parameter(name)
            call("lattice_set_parameter", self._handle, name, _number(value, f"the parameter '{name}'"))

    def totals(self, name: str, channel: int = 0) -> Totals:
        """Reduces a field on the device."""
        totals = (ctypes.c_double * 3)()
        call("lattice_reduce", self._handle, name, channel, totals)
        return Totals(*totals)

    def picture(self, name: str, *, true_colour: bool = False) -> Picture:
        """The middle slice with a colour bar, a line plot, or with `true_colour` grey or RGB from 0 to 1."""
        size = ctypes.c_size_t()
        png = call("lattice_picture", self._handle, name, true_colour, ctypes.byref(size))
        return Picture(ctypes.string_at(png, size.value))


class Kernel:
    """Calling it computes its field once. Parameters keep their values from call to call."""

    def __init__(self, fields: Fields, number: int) -> None:
        self._fields, self._number = fields, number
        self.parameters = strings("lattice_kernel_parameter", fields._handle, number)

    def __call__(self, /, **parameters: float) -> None:
        for name in parameters:
            if name not in self.parameters:
                raise Error(
                    f"the kernel reads no parameter '{name}'; it reads {', '.join(self.parameters) or 'none'}"
                )
        self._fields.set(**parameters)
        call("lattice_run", self._fields._handle, self._number)


class Lattice(Fields):
    """So many cells along x, y and z. With `check_finite`, a kernel that makes a NaN raises."""

    def __init__(
        self,
        cells: Sequence[int],
        backend: str = "auto",
        device: str | int | None = None,
        *,
        check_finite: bool = False,
    ) -> None:
        size = _padded(cells)
        super().__init__(backend, device)
        self._lattice = self._own(call("lattice_create", self._context, *size), "lattice_destroy")
        self._axes = {None: len(cells)}
        call("lattice_allow_new_parameters", self._lattice)
        call("lattice_check_finite", self._lattice, check_finite)


def picture(values: npt.ArrayLike, name: str = "values") -> Picture:
    """Draws an array that is indexed y, x. NaNs are grey."""
    array = _floats(values)
    with Lattice(array.shape[::-1], "cpu") as lattice:
        lattice[name] = array
        return lattice.picture(name)
