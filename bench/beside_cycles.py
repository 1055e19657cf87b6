"""Renders the pool caustics with Cycles and with Meniscus, and compares their error and time.

The reference is the picture that Cycles' shadow caustics converge to. It need not be rendered: with two
independent Cycles pictures A and B, the mean of (X - A)(X - B) estimates X's squared error from it, and half the
mean of (A - B)² Cycles' own. The metric is that RMS error in linear radiance, clipped to white as a display does.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
SHAPE = (360, 640, 3)
Picture = NDArray[np.float32]


def last_line_of(command: list[str]) -> Any:
    return json.loads(subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[-1])


def cycles(folder: Path, seed: int) -> tuple[Picture, float]:
    """Keeps a picture that the folder already has, with the time that it took."""
    cost = folder / f"cycles_{seed}.json"
    if not cost.exists():
        script = ROOT.parent / "shared/peers/cycles_pool.py"
        options = ["--spp", "64", "--mnee", "--seed", str(seed), "--out", str(folder)]
        cost.write_text(json.dumps(last_line_of(["blender", "-b", "--factory-startup", "-P", str(script), "--", *options])))
    exr = folder / f"pool_mnee_64spp_seed{seed}.exr"
    decode = ["ffmpeg", "-v", "error", "-i", str(exr), "-f", "rawvideo", "-pix_fmt", "gbrapf32le", "-"]
    planes = np.frombuffer(subprocess.run(decode, check=True, capture_output=True).stdout, np.float32)
    return planes.reshape(4, *SHAPE[:2])[[2, 0, 1]].transpose(1, 2, 0), json.loads(cost.read_text())["seconds"]


def meniscus(folder: Path, samples: int) -> tuple[Picture, float]:
    file = folder / f"meniscus_{samples}.f32"
    cost = last_line_of([str(ROOT / "build/release/bench/pool_caustics"), str(samples), str(file)])
    return np.fromfile(file, np.float32).reshape(SHAPE), cost["seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the pictures")
    parser.add_argument("--samples", type=int, nargs="+", default=[1, 2, 4, 8, 16])
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)

    (first, first_seconds), (second, second_seconds) = (cycles(arguments.folder, seed) for seed in (0, 1))
    seconds = min(first_seconds, second_seconds)
    a, b = first.clip(0, 1), second.clip(0, 1)
    print("| | Mean radiance | RMS error | Correlation | Seconds | Sooner |\n|---|---|---|---|---|---|")
    error = np.sqrt(np.mean((a - b) ** 2) / 2)
    likeness = np.corrcoef(a.ravel(), b.ravel())[0, 1]
    print(f"| Cycles, 64 samples | {(first.mean() + second.mean()) / 2:.4f} | {error:.4f} | {likeness:.3f} | {seconds:.1f} | |")
    for samples in arguments.samples:
        picture, taken = meniscus(arguments.folder, samples)
        shown = picture.clip(0, 1)
        error = np.sqrt(np.mean((shown - a) * (shown - b)))
        likeness = np.corrcoef(shown.ravel(), a.ravel())[0, 1]
        print(f"| Meniscus, {samples} | {picture.mean():.4f} | {error:.4f} | {likeness:.3f} | {taken:.2f} | {seconds / taken:.0f}x |")


if __name__ == "__main__":
    main()
