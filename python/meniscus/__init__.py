"""A liquid simulator and ray tracer. SI units, Y up, angles in degrees."""

from meniscus._core import Cache, Pipe, PipeNetwork, Scene, Tank, View, World, devices, write_png
from meniscus._core import __version__ as __version__
from meniscus.errors import DeviceError, Error, InputError, OutputError, SceneError, SimulationError

__all__ = [
    "Cache",
    "DeviceError",
    "Error",
    "InputError",
    "OutputError",
    "Pipe",
    "PipeNetwork",
    "Scene",
    "SceneError",
    "SimulationError",
    "Tank",
    "View",
    "World",
    "devices",
    "write_png",
]
