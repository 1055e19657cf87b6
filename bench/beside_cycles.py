"""Renders the pool caustics with Cycles and with Meniscus, and compares their error and time.

The reference is the picture that Cycles' shadow caustics converge to. It need not be rendered: with two
independent Cycles pictures A and B, the mean of (X - A)(X - B) estimates X's squared error from it, and half the
mean of (A - B)² Cycles' own. The metric is that RMS error in linear radiance, clipped to white as a display does.
"""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
SHAPE = (360, 640, 3)
Picture = NDArray[np.float32]


def cost_of(command: list[str]) -> dict[str, float]:
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return dict(json.loads(output.splitlines()[-1]))


def read_exr(file: Path) -> Picture:
    decode = ["ffmpeg", "-v", "error", "-i", str(file), "-f", "rawvideo", "-pix_fmt", "gbrapf32le", "-"]
    planes = np.frombuffer(subprocess.run(decode, check=True, capture_output=True).stdout, np.float32)
    return planes.reshape(4, *SHAPE[:2])[[2, 0, 1]].transpose(1, 2, 0)


def cycles(folder: Path, seed: int) -> tuple[Picture, float]:
    """Keeps a picture that the folder already has, with the time that it took."""
    cost = folder / f"cycles_{seed}.json"
    if not cost.exists():
        script = ROOT.parent / "shared/peers/cycles_pool.py"
        options = ["--spp", "64", "--mnee", "--seed", str(seed), "--out", str(folder)]
        cost.write_text(json.dumps(cost_of(["blender", "-b", "--factory-startup", "-P", str(script), "--", *options])))
    return read_exr(folder / f"pool_mnee_64spp_seed{seed}.exr"), json.loads(cost.read_text())["seconds"]


def meniscus(folder: Path, samples: int) -> tuple[Picture, float]:
    file = folder / f"meniscus_{samples}.f32"
    cost = cost_of([str(ROOT / "build/release/bench/pool_caustics"), str(samples), str(file)])
    return np.fromfile(file, np.float32).reshape(SHAPE), cost["seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the pictures")
    parser.add_argument("--samples", type=int, nargs="+", default=[4, 8, 12, 16])
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)

    (first, first_seconds), (second, second_seconds) = (cycles(arguments.folder, seed) for seed in (0, 1))
    cycles_seconds = min(first_seconds, second_seconds)
    a, b = first.clip(0, 1), second.clip(0, 1)

    def print_row(name: str, picture: Picture, squared_error: float, seconds: float) -> None:
        likeness = np.corrcoef(picture.clip(0, 1).ravel(), a.ravel())[0, 1]
        figures = f"{picture.mean():.4f} | {squared_error**0.5:.4f} | {likeness:.3f}"
        print(f"| {name} | {figures} | {seconds:.1f} | {cycles_seconds / seconds:.1f} |")

    print("| Samples | Mean radiance | RMS error | Correlation | Seconds | Times sooner |\n" + "|---" * 6 + "|")
    print_row("Cycles, 64", second, float(np.mean((a - b) ** 2)) / 2, cycles_seconds)
    for samples in arguments.samples:
        picture, seconds = meniscus(arguments.folder, samples)
        shown = picture.clip(0, 1)
        print_row(f"Meniscus, {samples}", picture, float(np.mean((shown - a) * (shown - b))), seconds)


if __name__ == "__main__":
    main()
