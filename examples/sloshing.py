"""Tilts the water in a tank, and compares the period of its sloshing with that of linear wave theory."""

import numpy as np

import meniscus

length, depth, width = 0.5, 0.2, 0.1
scene = meniscus.Scene(
    domain={"size": (length, 0.3, width), "cell": 0.02},
    time={"duration": 3, "fps": 60},
    fill=[{"shape": "plane", "position": (length / 2, depth, 0), "rotation": (0, 0, 3)}],
)
world = meniscus.World(scene)

times = np.array(scene.frame_times[1:])
shifts = []
for time in times:
    world.advance_to(time)
    particles = world.particles()
    shifts.append(np.average(particles.positions[:, 0], weights=particles.volumes) - length / 2)

crossings = times[1:][np.diff(np.sign(shifts)) != 0]
wavenumber = np.pi / length
print(f"measured {2 * np.diff(crossings).mean():.3f} s")
print(f"theory   {2 * np.pi / np.sqrt(9.81 * wavenumber * np.tanh(wavenumber * depth)):.3f} s")
