"""Renders the wine glass and the chocolate with Meniscus, and their exported meshes with Cycles.

The error is that of beside_cycles.py, from the picture that Cycles converges to. So it counts each difference between
the two renderers' materials against Meniscus. Cycles' own error falls as the root of its time, which gives the time
that it needs to be as good.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import tomllib
from beside_cycles import ROOT, SHAPE, Picture, read_exr

sys.path.append(str(ROOT / "build/release/python"))
import meniscus

# The time of the picture, and the optics of the preset.
SHOTS = {
    "wine": (0.3, {"absorption": [38, 300, 210], "scattering": 0, "index": 1.333, "roughness": 0}),
    "chocolate": (1.1, {"absorption": [9000, 30000, 60000], "scattering": 20000, "index": 1.47, "roughness": 0.2}),
}


def cycles(shot: Path, seed: int) -> tuple[Picture, float]:
    """Keeps a picture that the folder already has, with the time that it took."""
    picture, cost = shot.with_suffix(f".{seed}.exr"), shot.with_suffix(f".{seed}.json")
    if not cost.exists():
        command = ["blender", "-b", "--factory-startup", "-P", str(ROOT / "bench/cycles_shot.py"), "--"]
        output = subprocess.check_output([*command, str(shot), "128", str(seed), str(picture)], text=True)
        cost.write_text(next(line for line in output.splitlines() if line.startswith('{"seconds"')))
    return read_exr(picture), json.loads(cost.read_text())["seconds"]


def compare(name: str, folder: Path) -> None:
    moment, optics = SHOTS[name]
    baked = {"camera.aperture": 0, "surface.wetness": 0, "time.fps": 1 / moment, "time.duration": 1.001 * moment}
    program = str(ROOT / "build/release/meniscus")
    bake = str(folder / name)
    shutil.rmtree(bake, ignore_errors=True)
    changes = [f"--set={key}={value}" for key, value in baked.items()]
    subprocess.run([program, "simulate", name, "--cache", "-o", bake, *changes], check=True, capture_output=True)
    subprocess.run([program, "export", bake, "--format=obj", "--frames=1"], check=True, capture_output=True)

    shot = tomllib.loads((ROOT / f"scenes/{name}.toml").read_text())
    shot["liquid"] = {"file": f"{bake}/export/0001.obj", **optics}
    for solid in shot["solid"]:
        solid["file"] = str(ROOT / "scenes" / solid.get("file", ""))
    description = folder / f"{name}.json"
    description.write_text(json.dumps(shot))
    (first, first_seconds), (second, second_seconds) = (cycles(description, seed) for seed in (0, 1))
    a, b = first.clip(0, 1), second.clip(0, 1)

    cache = meniscus.Cache(bake)
    world = meniscus.World(cache.scene, device="cpu")
    cache.load(1, world)
    started = time.perf_counter()
    layers = meniscus.View(world).render_layers()
    seconds = time.perf_counter() - started
    assert layers.radiance.shape == SHAPE and layers.mattes is not None
    layers.radiance.tofile(folder / f"{name}.f32")

    shown = layers.radiance.clip(0, 1)
    squared_error = float(np.mean((shown - a) * (shown - b)))
    equal_seconds = min(first_seconds, second_seconds) * float(np.mean((a - b) ** 2)) / 2 / squared_error
    ratios = [
        2 * layers.radiance[part].mean() / (first[part] + second[part]).mean() - 1
        for part in (layers.depth > 0, layers.mattes[..., 0] > 0.99)
    ]
    print(
        f"| {name} | {ratios[0]:+.1%} | {ratios[1]:+.1%} | {squared_error**0.5:.4f} | {seconds:.1f} "
        f"| {equal_seconds:.1f} | {equal_seconds / seconds:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the bakes and pictures")
    folder = parser.parse_args().folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    print("| Scene | Mean radiance | On the liquid | Error | Seconds | Cycles' | Times sooner |\n" + "|---" * 7 + "|")
    for name in SHOTS:
        compare(name, folder)


if __name__ == "__main__":
    main()
