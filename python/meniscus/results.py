"""What a world gives back. Each is a copy, which later steps leave alone. What was not measured is None."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from meniscus._core import Id

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Body:
    position: Vector
    rotation: Vector
    """About the fixed X axis, then Y, then Z."""
    velocity: Vector
    force: Vector | None
    """N, from the liquid's pressure in the last step."""
    torque: Vector | None
    """N·m, likewise: about a free body's centre of mass, or another solid's position."""
    angular_velocity: Vector | None
    """Degrees a second, about the world's axes."""


@dataclass(frozen=True)
class BodyState:
    position: Vector
    rotation: tuple[float, float, float, float]
    """A quaternion: x, y, z, w."""
    velocity: Vector
    spin: Vector
    """Radians a second, about the world's axes."""


@dataclass(frozen=True)
class Tick:
    simulated: float
    """Less than was asked for if the budget ran out."""
    seconds: float
    """On the clock."""
    steps: int
    asleep: bool


@dataclass(frozen=True)
class Counters:
    particles: int
    tiles: int
    wet_tiles: int
    steps: int
    pressure_iterations: int
    filled: float
    """m³. With `emitted`, and less `drained`, it is `stored`."""
    emitted: float
    drained: float
    stored: float
    asleep: bool


@dataclass(frozen=True, eq=False)
class Fields:
    """The cells of liquid, as the last step's projection found and left them."""

    centres: NDArray[np.float32]
    fractions: NDArray[np.float32]
    pressures: NDArray[np.float32]
    velocities: NDArray[np.float32]
    divergences_before: NDArray[np.float32]
    divergences_after: NDArray[np.float32]
    divergences_wanted: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class RayHits:
    distances: NDArray[np.float64]
    """Infinite for a miss."""
    normals: NDArray[np.float64]
    solids: "list[Id | None]"
    """One for each ray, in a flat list. None for the liquid, and for a miss."""


@dataclass(frozen=True)
class PhotonLedger:
    """Shares of what the lamps sent toward the liquid."""

    direct: float
    landed: float
    absorbed: float
    escaped: float


@dataclass(frozen=True)
class Whitewater:
    foam: int
    spray: int
    bubbles: int
    overflow: int


@dataclass(frozen=True)
class Measurements:
    """A frame of report.json, with the same names."""

    time: float
    particles: int
    volume: float | None
    max_speed: float
    kinetic_energy: float
    potential_energy: float
    pressure_residual: float | None
    emitted: float
    drained: float
    probes: dict[str, float | Vector | None]
    bodies: dict[str, Body]
    whitewater: Whitewater | None
    probe_steps: dict[str, list[tuple[float, float | Vector | None]]]
    """For probes with `every_step`, the time and the reading of each step since the last measurement."""


@dataclass(frozen=True, eq=False)
class Particles:
    """An id stays with its particle, unless that is merged in the depths; the order does not."""

    ids: NDArray[np.uint32] | NDArray[np.uint64]  # The wider once a world has made 2**32 particles.
    positions: NDArray[np.float32]
    velocities: NDArray[np.float32]
    volumes: NDArray[np.float32]
    """m³: an eighth of a cell, but for one that began beside a fill's side or a solid."""


@dataclass(frozen=True, eq=False)
class SurfaceSamples:
    inside: NDArray[np.bool_]
    levels: NDArray[np.float64]
    """The surface's y, straight above a point in the liquid and straight below any other. NaN for none."""
    normals: NDArray[np.float64]
    """There, out of the liquid."""
    velocities: NDArray[np.float64]
    """At a point in the liquid, and for any other at its level."""


@dataclass(frozen=True, eq=False)
class SurfaceMesh:
    """Closed, and wound anticlockwise as seen from outside."""

    positions: NDArray[np.float32]
    normals: NDArray[np.float32]
    velocities: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    colors: NDArray[np.float32]  # Empty unless a fill or an emitter has one.
    vorticities: NDArray[np.float32]
    ages: NDArray[np.float32]
    sources: NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Layers:
    """By row from the top, and then by column."""

    radiance: NDArray[np.float32]
    """Linear sRGB."""
    albedo: NDArray[np.float32]
    normal: NDArray[np.float32]
    depth: NDArray[np.float32]
    """m, along the camera's axis; 1e10 for the sky."""
    motion: NDArray[np.float32]
    """Pixels right and down, to where it was a frame ago."""
    alpha: NDArray[np.float32] | None = None
    """1 without `render.transparent`. The radiance is already multiplied by it."""
    mattes: NDArray[np.float32] | None = None
    """Offline: the cover of the liquid, the solids and whitewater."""
    shadow: NDArray[np.float32] | None = None
    """With `render.transparent`: what multiplies the floor's own light."""


@dataclass(frozen=True)
class Timings:
    """Seconds since the world was made."""

    simulate: float
    surface: float | None
    render: float | None
    stages: dict[str, float]


@dataclass(frozen=True)
class Estimate:
    particles: int
    cells: tuple[int, int, int]
    bytes: int
    """Were the liquid to visit the whole domain."""
    warnings: list[str]
    steps: tuple[int, int]
    """With the liquid at rest, and as fast as a fall through the domain makes it."""


@dataclass(frozen=True)
class Device:
    kind: Literal["cpu", "vulkan"]
    name: str
    details: str
    software: bool
    ray_pipeline: bool
