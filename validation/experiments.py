"""Simulation against laboratory measurements, which lie in ../shared beside the checkout."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import pyplot
from numpy.typing import NDArray

from validation.figure import Figure

Series = NDArray[np.float64]
Panel = tuple[str, Series, Series, Series, Series]

SHARED = Path("../shared")


def measurements(name: str) -> Series:
    return np.loadtxt(SHARED / "data/experiments" / name, delimiter=",", skiprows=1, unpack=True)


def simulate(scene: Path, *settings: str) -> list[dict[str, Any]]:
    folder = Path("out/validation") / scene.stem
    options = [f"--set={setting}" for setting in settings]
    subprocess.run(["build/release/meniscus", "simulate", scene, "--no-surface", "-o", folder, *options], check=True)
    return list(json.loads((folder / "report.json").read_text())["frames"])


def probe(frames: list[dict[str, Any]], name: str) -> tuple[Series, Series]:
    return np.array([frame["time"] for frame in frames]), np.array([frame["probes"][name] or 0.0 for frame in frames])


def plot(name: str, time_label: str, panels: list[Panel]) -> None:
    columns = min(len(panels), 2)
    rows = len(panels) // columns
    picture, grid = pyplot.subplots(rows, columns, figsize=(4.5 * columns, 2.6 * rows), squeeze=False)
    for axes, (label, real_time, real, time, simulated) in zip(grid.flat, panels, strict=True):
        axes.plot(real_time, real, "o" if len(real) < 60 else "-", color="0.45", markersize=3, label="experiment")
        axes.plot(time, simulated, color="tab:blue", linewidth=1, label="Meniscus")
        axes.set(xlabel=time_label, ylabel=label, xlim=(0, min(time[-1], 1.05 * real_time[-1])))
    grid[0, 0].legend(frameon=False)
    picture.tight_layout()
    picture.savefig(f"docs/images/{name}.png", dpi=90)


def martin_moyce() -> list[Figure]:
    width, gravity = 0.05715, 9.81
    frames = simulate(Path("validation/martin_moyce.toml"))
    seconds, metres = probe(frames, "front")
    time, front = seconds * np.sqrt(2 * gravity / width), metres / width
    real_time, real_front = measurements("martin_moyce_1952_front_2to1.csv")
    height = probe(frames, "height")[1] / (2 * width)
    real_tau, real_height = measurements("martin_moyce_1952_height_2to1.csv")
    real_height_time = real_tau * np.sqrt(2)
    shown = time < 1.05 * real_time[-1]
    plot(
        "martin-moyce",
        "t √(2g/a)",
        [
            ("front / a", real_time, real_front, time[shown], front[shown]),
            ("height / 2a", real_height_time, real_height, time, height),
        ],
    )

    def mean_error(shift: float) -> float:
        return float(100 * np.mean(np.abs(np.interp(real_time, time + shift, front) / real_front - 1)))

    def front_speed(title: str, times: Series, fronts: Series) -> Figure:
        chosen = (fronts > 2) & (times < time[-1])
        real = np.polyfit(times[chosen], fronts[chosen], 1)[0]
        return Figure(title, np.polyfit(times[chosen], np.interp(times[chosen], time, front), 1)[0], real, 0.05 * real)

    # The release's timing is uncertain. The shift is the one that the Lethe solver publishes.
    name = f"Front, mean error with T shifted by 0.175, % (with no shift, {mean_error(0):.1f})"
    _, long_time, long_front = measurements("martin_moyce_1952_front_2to1_long.csv")
    return [
        Figure(name, mean_error(0.175), 0, 10),
        front_speed("Front speed beyond Z = 2", real_time, real_front),
        front_speed("The same on the long record", long_time, long_front),
    ]


def impact_on_p1() -> tuple[Series, Series]:
    """Means over 10 ms and their middles, as in the record. A probe reads one step, so each step is a frame here."""
    time, pressure = probe(simulate(SHARED / "scenes/marin.toml", "time.fps=400", "time.duration=0.5"), "P1")
    window = np.full(4, 0.25)
    return np.convolve(time[:-1] + time[1] / 2, window, "valid"), np.convolve(pressure[1:], window, "valid")


def marin() -> list[Figure]:
    frames = simulate(SHARED / "scenes/marin.toml")
    real_time, *columns = measurements("marin_kleefsman_2005.csv")
    real = dict(zip(["H1", "H2", "H3", "H4", "P1", "P2", "P3"], columns, strict=False))
    time = probe(frames, "H1")[0]
    simulated = {name: probe(frames, name)[1] for name in ["H1", "H2", "H3", "H4", "P1", "P3"]}
    units = {"H": "m", "P": "Pa"}
    plot(
        "marin",
        "s",
        [(f"{name}, {units[name[0]]}", real_time, real[name], time, simulated[name]) for name in simulated],
    )

    compared = real_time <= time[-1]
    figures = []
    for name in ["H1", "H2", "H3", "H4"]:
        error = (np.interp(real_time, time, simulated[name]) - real[name])[compared]
        figures.append(Figure(f"{name}, RMS error, m", np.sqrt(np.mean(error**2)), 0, 0.03 if name == "H4" else 0.06))
    time, pressure = impact_on_p1()
    arrival, real_arrival = time[np.argmax(pressure > 1000)], real_time[np.argmax(real["P1"] > 1000)]
    real_peak = real["P1"].max()
    return [
        *figures,
        Figure("P1, first above 1 kPa, s", arrival, real_arrival, 0.05),
        Figure("P1, 10 ms peak, Pa", pressure.max(), real_peak, 0.3 * real_peak),
    ]


def kramer() -> list[Figure]:
    resting_height, drop = 0.9, 0.15
    frames = simulate(Path("validation/kramer.toml"))
    time = np.array([frame["time"] for frame in frames])
    heave = (np.array([frame["bodies"]["sphere"]["position"][1] for frame in frames]) - resting_height) / drop
    columns = measurements("kramer_2021_sphere_heave.csv")
    real_time, real_heave = columns[1], columns[8]
    plot("kramer", "s", [("heave / drop", real_time, real_heave, time, heave)])

    def first_period(times: Series, heaves: Series) -> float:
        trough = int(np.argmin(heaves))
        crest = trough + int(np.argmax(heaves[trough:]))
        curve = np.polyfit(times[crest - 2 : crest + 3], heaves[crest - 2 : crest + 3], 2)
        return float(-curve[1] / (2 * curve[0]))

    real_period = first_period(real_time, real_heave)
    error = heave - np.interp(time, real_time, real_heave)
    return [
        Figure("First period, s", first_period(time, heave), real_period, 0.05 * real_period),
        Figure("First trough / drop", heave.min(), real_heave.min(), -0.15 * real_heave.min()),
        Figure("RMS error / drop", float(np.sqrt(np.mean(error[time <= real_period] ** 2))), 0, 0.05),
    ]
