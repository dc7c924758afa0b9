"""Kernels on fragment shaders, compute shaders, CUDA and the CPU, and wind through cities.

This is a thin layer over the C library. docs/python.md is its manual.
"""

from ._library import Error, library
from .lattice import Kernel, Lattice, Picture, Totals, picture
from .program import Program
from .simulation import Sample, Simulation

__all__ = ["Error", "Kernel", "Lattice", "Picture", "Program", "Sample", "Simulation", "Totals", "picture"]
__version__: str = library.txf_version().decode()
