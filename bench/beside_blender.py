"""Times the dam break in Meniscus and in Blender, in one sitting, and prints the table with Blender's columns.

The two run in turn, and the medians count. Blender's mesher is what a bake with a mesh takes beyond one without.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CELLS = {"100k": 0.04, "800k": 0.02}
FRAMES_A_SECOND = 60
Figures = dict[str, Any]


def output_of(command: list[str]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def meniscus(size: str, seconds: float) -> dict[str, Figures]:
    options = ["--sizes", size, "--frames", "6", "--set", f"time.duration={seconds}", "--set", "render.size=[16,9]"]
    output = output_of([str(ROOT / "build/release/meniscus"), "bench", "--device", "cpu", "--json", *options])
    return {row["name"]: row for row in json.loads(output)["rows"]}


def blender(size: str, seconds: float, *extra: str) -> Figures:
    script = ROOT.parent / "shared/peers/blender_dam.py"
    with tempfile.TemporaryDirectory() as folder:
        options = ["--cell", str(CELLS[size]), "--seconds", str(seconds), "--narrow-band", "--out", folder, *extra]
        output = output_of(["blender", "-b", "--factory-startup", "-P", str(script), "--", *options])
    return dict(json.loads(output.splitlines()[-1]))


def print_row(work: str, ours: list[float], theirs: list[float]) -> None:
    our_median, their_median = statistics.median(ours), statistics.median(theirs)
    print(f"| {work} | {our_median:.3g} | {their_median:.3g} | {their_median / our_median:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=CELLS, default=["100k"])
    parser.add_argument("--seconds", type=float, default=2.0, help="to simulate")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()

    print("| Work | Meniscus | Blender | Times faster |\n" + "|---" * 4 + "|")
    for size in arguments.sizes:
        runs, plain, meshed = [], [], []
        for _ in range(arguments.runs):
            runs.append(meniscus(size, arguments.seconds))
            plain.append(blender(size, arguments.seconds)["seconds_per_simulated_second"])
            meshed.append(blender(size, arguments.seconds, "--mesh")["seconds_per_simulated_second"])
        solver = [run["solver"]["seconds_per_simulated_second"] for run in runs]
        print_row(f"Solver, {size}: s per simulated s", solver, plain)
        surface = [run["surface"]["seconds_per_frame"] for run in runs]
        mesher = [(both - alone) / FRAMES_A_SECOND for both, alone in zip(meshed, plain, strict=True)]
        print_row(f"Surface, {size}: s a frame", surface, mesher)


if __name__ == "__main__":
    main()
