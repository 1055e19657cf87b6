"""The sea and the tank that moves, against theory and against wave tanks. Each case runs at two cell sizes."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from numpy.typing import NDArray

from validation.experiments import Series, measurements, probe, simulate
from validation.figure import Figure

GRAVITY = 9.81
FLUME = Path("validation/flume.toml")
DEPTH, HEIGHT, PERIOD = 0.8, 0.08, 1.13  # The flume's.
REFERENCE: dict[str, Any] = {"color": "0.45", "markersize": 3}


def panels(labels: Sequence[tuple[str, str]]) -> list[Axes]:
    _, grid = pyplot.subplots(len(labels), 1, figsize=(9, 2.3 * len(labels) + 0.4), squeeze=False)
    for axes, (across, up) in zip(grid.flat, labels, strict=True):
        axes.set(xlabel=across, ylabel=up)
    return list(grid.flat)


def save(name: str, first: Axes) -> None:
    first.legend(frameon=False, ncol=4, loc="lower center", bbox_to_anchor=(0.5, 1))
    pyplot.tight_layout()
    pyplot.savefig(f"docs/images/{name}.png", dpi=80)
    pyplot.close()


def label_of(cell: float) -> str:
    return f"{100 * cell:.3g} cm cells"


def slice_of(length: float, height: float, cell: float) -> list[str]:
    """Flow in a plane needs only two cells across it."""
    return [f"domain.cell={cell}", f"domain.size=[{length}, {height}, {2 * cell}]"]


def gauges(scene: Path, places: Series, *settings: str) -> tuple[Series, Series]:
    """The times, and a column of heights for each place along x."""
    probes = ", ".join(f'{{name = "{place}", position = [{place}, 0, 0.01]}}' for place in places)
    frames = simulate(scene, f"probe=[{probes}]", *settings)
    return probe(frames, str(places[0]))[0], np.column_stack([probe(frames, str(place))[1] for place in places])


def harmonics(time: Series, heights: Series, period: float, periods: int) -> NDArray[np.complex128]:
    """Over the last periods: the mean, and then the first three, as the c of Re(c exp(-iωt))."""
    last = time > time[-1] - periods * period
    angles = np.outer(time[last], 2 * np.pi / period * np.arange(4))
    fit = np.linalg.lstsq(np.hstack([np.cos(angles), np.sin(angles)]), heights[last], rcond=None)[0]
    return np.array(fit[:4] + 1j * fit[4:])


def wavenumber(places: Series, amplitudes: NDArray[np.complex128]) -> float:
    return float(np.polyfit(places, np.unwrap(np.angle(amplitudes)), 1)[0])


def reflection(places: Series, amplitudes: NDArray[np.complex128]) -> float:
    """In per cent, by Mansard and Funke's least squares, with an incident wave that may fade."""
    forward = np.exp(1j * wavenumber(places, amplitudes) * places)
    waves = np.column_stack([forward, 1 / forward, (places - places.mean()) * forward])
    incident, reflected, _ = np.linalg.lstsq(waves, amplitudes, rcond=None)[0]
    return float(100 * abs(reflected / incident))


def stokes_speed() -> float:
    """Of the flume's wave, to third order."""
    k = frequency = 2 * np.pi / PERIOD
    for _ in range(200):
        tanh = np.tanh(k * DEPTH)
        steepening = 1 + (k * HEIGHT / 2) ** 2 * (9 - 10 * tanh**2 + 9 * tanh**4) / (8 * tanh**4)
        k = (k + frequency**2 / (GRAVITY * tanh * steepening)) / 2
    return float(frequency / k)


def regular() -> list[Figure]:
    (axes,) = panels([("x, m", "height, mm")])
    axes.axhline(1000 * HEIGHT, label="asked for", **REFERENCE)
    places = np.arange(0.125, 16.5, 0.25)
    figures = []
    for cell in (2 / 80, 2 / 120):
        time, heights = gauges(FLUME, places, *slice_of(16.5, 1, cell))
        _, first, _, third = harmonics(time, heights, PERIOD, 3)
        height = 2 * (abs(first) + abs(third))  # Even harmonics raise the crests and the troughs alike.
        axes.plot(places, 1000 * height, label=label_of(cell))
        free, fifth = (places > 3) & (places < 13), abs(places - 13) < 0.5
        speed = 2 * np.pi / PERIOD / wavenumber(places[free], first[free])
        figures += [
            Figure(
                f"**{2 / cell:.0f} cells long:** height after five lengths, m",
                height[fifth].mean(),
                HEIGHT,
                0.05 * HEIGHT,
            ),
            Figure("Speed, m/s", speed, stokes_speed(), 0.01 * stokes_speed()),
            Figure("Reflection, %", reflection(places[free], first[free]), 0, 3),
            Figure("The same of a plunger's waves in a calm sea, %", plunger_reflection(cell), 0, 3),
        ]
    save("sea-regular", axes)
    return figures


def plunger_reflection(cell: float) -> float:
    """A zone has little to do with the sea's own wave. These it must take whole."""
    strokes = ", ".join(
        f"{{time = {half * PERIOD / 2}, position = [0, {0.8 + 0.03 * (-1) ** half}, 0]}}" for half in range(30)
    )
    plunger = (
        f'solid=[{{shape = "cylinder", radius = 0.3, height = 1, rotation = [90, 0, 0], keyframes = [{strokes}]}}]'
    )
    places = np.arange(1.5, 3.6, 0.125)
    settings = [*slice_of(6.5, 1, cell), 'sea={level = 0.8, sides = ["+x"], zone = 3}', plunger, "time.duration=15"]
    return reflection(places, harmonics(*gauges(FLUME, places, *settings), PERIOD, 3)[1])


def level() -> list[Figure]:
    in_waves, in_current = panels([("s, in waves", "mean level, cells"), ("s, in a current", "mean level, cells")])
    places = np.arange(2.125, 6, 0.25)  # Two wavelengths, between the zones.
    figures = []
    for cell in (0.025, 0.05):
        flume = slice_of(8, 1, cell)
        time, heights = gauges(FLUME, places, *flume, f"time.duration={100 * PERIOD}", "time.fps=10")
        in_waves.plot(time, (heights.mean(axis=1) - DEPTH) / cell, linewidth=1, label=label_of(cell))
        error = harmonics(time, heights, PERIOD, 5)[0].real.mean() - DEPTH
        figures.append(Figure(f"**{label_of(cell)}:** after 100 periods, cells", error / cell, 0, 0.1))

        time, heights = gauges(FLUME, places, *flume, "sea.wave=[]", "sea.current=[1, 0, 0]", "time.duration=30")
        in_current.plot(time, (heights.mean(axis=1) - DEPTH) / cell, linewidth=1)
        worst = abs(heights[time > 25].mean(axis=0) - DEPTH).max()
        figures.append(Figure("The worst gauge after 30 s in a current of 1 m/s, cells", worst / cell, 0, 0.1))
    save("sea-level", in_waves)
    return figures


def jonswap() -> list[Figure]:
    height, period = 0.06, 1.13
    (axes,) = panels([("Hz", "spectrum, mm²/Hz")])
    figures = []
    for cell in (2 / 80, 2 / 50):
        sea = f'sea.wave=[{{kind = "jonswap", height = {height}, period = {period}}}]'
        time, heights = gauges(FLUME, np.array([7.0]), *slice_of(14, 1, cell), sea, "time.duration=130", "time.fps=10")
        # Welch's estimate, from windows of 25.6 s.
        window = np.hanning(256)
        pieces = np.lib.stride_tricks.sliding_window_view(heights[:, 0] - heights.mean(), 256)[::32]
        spectrum = 2 * time[1] * np.mean(abs(np.fft.rfft(pieces * window)) ** 2, axis=0) / np.sum(window**2)
        frequencies = np.fft.rfftfreq(256, time[1])
        axes.plot(frequencies, 1e6 * spectrum, label=label_of(cell))
        peak = np.average(frequencies, weights=spectrum**5)  # Read's estimate.
        figures += [
            Figure(
                f"**{2 / cell:.0f} cells to the peak's length:** significant height, m",
                4 * heights.std(),
                height,
                0.07 * height,
            ),
            Figure("Peak period, s", 1 / peak, period, 0.07 * period),
        ]
    relative = np.linspace(0.4, 6, 600)
    enhancement = 3.3 ** np.exp(-(((relative - 1) / np.where(relative < 1, 0.07, 0.09)) ** 2) / 2)
    shape = relative**-5 * np.exp(-1.25 * relative**-4) * enhancement
    axes.plot(
        relative / period,
        1e6 * (height / 4) ** 2 * period * shape / (shape.sum() * (relative[1] - relative[0])),
        label="JONSWAP",
        **REFERENCE,
    )
    axes.set(xlim=(0.3, 2.5))
    save("sea-jonswap", axes)
    return figures


def bar() -> list[Figure]:
    period = 2.02
    places = np.array([4, 10.5, 12.5, 13.5, 14.5, 15.7, 17.3, 19, 21])
    real_time, _, at_4, _, *later = measurements("beji_battjes_bar.csv")
    real = 1000 * abs(harmonics(real_time, np.column_stack([at_4, *later]), period, 4)[1:])
    names = ["first", "second", "third"]
    grid = panels([("x, m", f"{name} harmonic, mm") for name in names])
    figures = []
    for cell in (0.02, 0.025):
        time, heights = gauges(Path("validation/bar.toml"), places, *slice_of(29, 0.5, cell))
        simulated = 1000 * abs(harmonics(time, heights, period, 2)[1:])
        for order, axes in enumerate(grid):
            axes.plot(places, simulated[order], label=label_of(cell))
            errors = simulated[order] - real[order]
            worst = np.argmax(abs(errors))
            title = f"**{label_of(cell)}:** worst error of the" if order == 0 else "Of the"
            figures.append(Figure(f"{title} {names[order]} harmonic, at {places[worst]:g} m, mm", errors[worst], 0, 2))
    for order, axes in enumerate(grid):
        axes.errorbar(places, real[order], 2, fmt="o", label="experiment, ± 2 mm", **REFERENCE)
    save("sea-bar", grid[0])
    return figures


def linear_sloshing(time: Series) -> Series:
    """At the gauge, as the sum of the tank's odd modes."""
    length, depth, frequency = 1.73, 0.6, 2 * np.pi / 1.3
    k = np.arange(1, 200, 2)[:, None] * np.pi / length
    natural = np.sqrt(GRAVITY * k * np.tanh(k * depth))
    gain = 4 * np.tanh(k * depth) / (k * length) * 0.032 * frequency**2 / (frequency**2 - natural**2)
    return np.array(np.sum(gain * np.cos(0.05 * k) * (np.cos(frequency * time) - np.cos(natural * time)), axis=0))


def shaken_tank() -> list[Figure]:
    real_time, real = measurements("faltinsen_2000_sloshing.csv")
    # The liquid is at first accelerated away from the gauge, so the tank moves toward it.
    times = np.arange(0, 11, 0.005)
    record = Path("out/validation/shaking.csv").absolute()
    record.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(
        record,
        np.column_stack([times, 0.032 * np.cos(2 * np.pi * times / 1.3)]),
        "%.9f",
        ",",
        header="time,x",
        comments="",
    )
    (axes,) = panels([("s", "elevation, m")])
    axes.plot(real_time, real, "o", label="experiment", **REFERENCE)
    figures = []
    for cell in (0.01, 0.02):
        settings = [*slice_of(1.73, 1, cell), f'domain.motion="{record}"', f"time.duration={real_time[-1] + 0.02}"]
        time, heights = gauges(Path("validation/shaken_tank.toml"), np.array([0.05]), *settings)
        axes.plot(time, heights[:, 0] - 0.6, linewidth=1, label=label_of(cell))
        error = np.sqrt(np.mean((np.interp(real_time, time, heights[:, 0] - 0.6) - real) ** 2))
        figures.append(
            Figure(f"**{label_of(cell)}:** RMS error over the highest crest, %", 100 * error / real.max(), 0, 15)
        )
    axes.plot(time, linear_sloshing(time), ":", color="0.2", linewidth=1, label="linear theory")
    error = np.sqrt(np.mean((linear_sloshing(real_time) - real) ** 2))
    figures.append(Figure("The same of linear theory, %", 100 * error / real.max(), 0, np.inf))
    save("shaken-tank", axes)
    return figures


def barge() -> list[Figure]:
    arrival = 26  # The waves reach half their height at the real body then. The simulated sea starts developed.
    real_time, *_, real_heave, real_roll = measurements("sundsdal_2025_barge_T1.158_H0.024.csv")
    real_time = real_time - arrival
    real = [1000 * real_heave, real_roll]
    names = [("heave, mm", 0.15), ("roll, rad", 0.25)]
    grid = panels([("s", name) for name, _ in names])

    def half_range(time: Series, values: Series) -> float:
        return float(np.ptp(values[(time >= 4) & (time <= 9)]) / 2)

    figures = []
    for cell in (0.01, 0.02):
        frames = simulate(Path("validation/barge.toml"), f"domain.cell={cell}")
        time = np.array([frame["time"] for frame in frames])
        bodies = [frame["bodies"]["barge"] for frame in frames]
        roll = np.radians([body["rotation"][2] for body in bodies])
        heave = 1000 * (np.array([body["position"][1] for body in bodies]) - 0.8 + 0.106 * (np.cos(roll) - 1))
        for axes, (name, tolerance), ours, theirs in zip(grid, names, [heave, roll], real, strict=True):
            axes.plot(time, ours, linewidth=1, label=label_of(cell))
            expected = half_range(real_time, theirs)
            figures.append(Figure(f"{label_of(cell)}: {name}", half_range(time, ours), expected, tolerance * expected))
    for axes, theirs in zip(grid, real, strict=True):
        axes.plot(real_time, theirs, label="experiment", **REFERENCE)
        axes.set(xlim=(0, 9))
    save("sea-barge", grid[0])
    return figures


def hull() -> list[Figure]:
    kelvin = 2 * np.pi * 1.5**2 / GRAVITY
    astern = np.arange(1, 4.3, 0.05)
    # Just clear of the slow water that the hull drags behind it.
    probes = ", ".join(f'{{name = "{place}", parent = "hull", position = [{-place}, 0, 0.2]}}' for place in astern)
    (axes,) = panels([("m astern of the hull's middle", "elevation, mm")])
    figures = []
    for cell in (0.032, 0.05):
        frames = simulate(Path("validation/hull.toml"), f"probe=[{probes}]", f"domain.cell={cell}")
        wake = np.array([probe(frames, str(place))[1][-10:].mean() for place in astern]) - 20
        axes.plot(astern, 1000 * wake, label=label_of(cell))
        # The length of the sine that fits best, with a height that falls as the root of the distance.
        lengths = np.linspace(0.5 * kelvin, 2 * kelvin, 1500)
        fits = [
            np.column_stack([np.cos(angle) / np.sqrt(astern), np.sin(angle) / np.sqrt(astern), np.ones_like(angle)])
            for angle in np.outer(2 * np.pi / lengths, astern)
        ]
        best = lengths[np.argmin([np.linalg.lstsq(fit, wake, rcond=None)[1][0] for fit in fits])]
        figures.append(Figure(f"**{label_of(cell)}:** length of the transverse waves, m", best, kelvin, 0.05 * kelvin))
    save("sea-hull", axes)
    return figures


def cost() -> list[Figure]:
    def seconds(*settings: str) -> dict[str, Any]:
        folder = Path("out/validation/cost")
        options = [f"--set={setting}" for setting in ("time.duration=2", "time.fps=1", *settings)]
        subprocess.run(["build/release/meniscus", "run", "sea", "--force", "-o", folder, *options], check=True)
        return dict(json.loads((folder / "report.json").read_text())["seconds"])

    (axes,) = panels([("", "added, %")])
    figures = []
    for cell, align in ((0.2, 0.3), (0.125, -0.3)):
        far, near = (seconds(f"domain.cell={cell}", f"sea.horizon={flag}") for flag in ("true", "false"))
        zones = near["stages"]["sea"] + near["stages"]["sources"]
        added = [100 * zones / (near["simulate"] - zones), 100 * (far["render"] / near["render"] - 1)]
        axes.bar(["zones, to a step", "far sea, to a picture"], added, align, align="edge", label=label_of(cell))
        figures += [
            Figure(f"**{label_of(cell)}:** the zones add to a step, %", added[0], 0, 15),
            Figure("The far sea adds to a picture, %", added[1], 0, 30),
        ]
    save("sea-cost", axes)
    return figures
