"""A liquid simulator and ray tracer. SI units, Y up, angles in degrees."""

from meniscus._core import Cache, Id, Pipe, PipeNetwork, Scene, Snapshot, Tank, View, World, devices, write_png
from meniscus._core import __version__ as __version__
from meniscus.errors import (
    BusyError,
    DeviceError,
    Error,
    InputError,
    OutputError,
    SceneError,
    SimulationError,
    StaleIdError,
)

__all__ = [
    "BusyError",
    "Cache",
    "DeviceError",
    "Error",
    "Id",
    "InputError",
    "OutputError",
    "Pipe",
    "PipeNetwork",
    "Scene",
    "SceneError",
    "SimulationError",
    "Snapshot",
    "StaleIdError",
    "Tank",
    "View",
    "World",
    "devices",
    "write_png",
]
