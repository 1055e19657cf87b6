#!/usr/bin/env python3
"""Checks and measures one simulation on many ranks, under Open MPI on one machine.

Usage: many_ranks.py [scenes|kills|speed|memory|counts|network ...]; all by default.
`network` needs root, for its namespaces. docs/many-machines.md has the results.
"""

import json
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("MENISCUS", str(ROOT / "build/release/meniscus"))
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe"]
Report = dict[str, Any]


def settings(*values: str) -> list[str]:
    return [word for value in values for word in ("--set", value)]


def dam(refinement: int, seconds: float) -> list[str]:
    """The benchmark's, which has 100k particles times the cube of the refinement."""
    sizes = f"domain.cell={0.04 / refinement}", f"time.step={1 / 120 / refinement}"
    return ["dam", "--no-surface", *settings(*sizes, f"time.duration={seconds}")]


def command(scene: Sequence[str], folder: str, threads: int = 1) -> list[str]:
    return [PROGRAM, "simulate", *scene, "--device", "cpu", "--threads", str(threads), "-o", folder]


def launcher(ranks: int) -> list[str]:
    return [*MPIRUN, "-n", str(ranks)] if ranks > 1 else []


def report_in(folder: str) -> Report:
    report: Report = json.loads(Path(folder, "report.json").read_text())
    return report


def simulate(scene: Sequence[str], launch: Sequence[str] = (), threads: int = 1) -> Report:
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([*launch, *command(scene, folder, threads)], capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return report_in(folder)


def is_same(one: Report, other: Report) -> bool:
    return all(one[key] == other[key] for key in ("state_hash", "steps", "frames"))


def scenes() -> bool:
    """Every built-in scene, for some frames: the hash and every measurement."""
    frames = int(os.environ.get("FRAMES", "4"))
    names = os.environ.get("SCENES", "").split() or sorted(file.stem for file in ROOT.glob("scenes/*.toml"))
    agree = True
    for name in names:
        lines = (ROOT / f"scenes/{name}.toml").read_text().splitlines()
        fps = next((float(line.split("=")[1]) for line in lines if line.startswith("fps")), 30.0)
        scene = [name, *settings(f"time.duration={frames / fps}")]
        alone = simulate(scene, threads=2)
        split = {ranks: simulate(scene, launcher(ranks)) for ranks in (2, 3, 8)}
        differ = [ranks for ranks, report in split.items() if not is_same(report, alone)]
        hashes = {alone["state_hash"], *(report["state_hash"] for report in split.values())}
        print(f"{name}: {alone['steps']} steps, {' '.join(hashes)}", f"DIFFERS on {differ}" if differ else "")
        agree = agree and not differ
    return agree


def kills() -> bool:
    """One bake, of which a rank is killed 20 times."""
    scene = ["floaters", *settings("domain.cell=0.04", "time.duration=8", "whitewater.enabled=true")]
    unbroken = simulate(scene, threads=2)
    chance = random.Random(1)
    ranks, slowest, killed = 0, 0.0, 0
    with tempfile.TemporaryDirectory() as folder:
        bake = [*command(scene, folder), "--resume", "--checkpoint-every", "2"]
        for kill in range(20):
            ranks = chance.choice([count for count in (2, 3, 4, 5) if count != ranks])
            job = subprocess.Popen([*launcher(ranks), *bake], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            while job.poll() is None and not Path(folder, f"cache/{10 * kill + 5:04}.frame").exists():
                time.sleep(0.002)
            time.sleep(0.1 * chance.random())
            members = subprocess.check_output(["pgrep", "-P", str(job.pid)]).split()
            os.kill(int(chance.choice(members)), signal.SIGKILL)
            start = time.monotonic()
            said = job.communicate(timeout=60)[0].decode()
            slowest = max(slowest, time.monotonic() - start)
            killed += job.returncode != 0 and "signal 9" in said and "going back" not in said
        subprocess.run(bake, check=True, capture_output=True)
        agree = is_same(report_in(folder), unbroken)
    print(f"{killed} kills, each ending the job within {slowest:.1f} s:", "the same" if agree else "DIFFERS")
    return agree and killed == 20


def speed() -> bool:
    scene = [*dam(2, float(os.environ.get("SECONDS_OF_DAM", "2"))), *settings("liquid.adaptive=false")]
    runs = [(simulate(scene, threads=2), simulate(scene, launcher(2))) for _ in range(3)]
    threads, ranks = (statistics.median(run[side]["seconds"]["simulate"] for run in runs) for side in (0, 1))
    print(f"800k: two threads {threads:.2f} s, two ranks {ranks:.2f} s: {threads / ranks:.0%};", runs[0][1]["split"])
    return all(is_same(*run) for run in runs)


def peak_memory(scene: Sequence[str], ranks: int) -> tuple[Report, float]:
    """The largest resident size of any process, in MiB."""
    with tempfile.TemporaryDirectory() as folder:
        job = subprocess.Popen([*launcher(ranks), *command(scene, folder, 2 if ranks == 1 else 1)])
        usage = os.wait4(job.pid, 0)[2]
        return report_in(folder), usage.ru_maxrss / 1024


def memory() -> bool:
    scene = dam(4, float(os.environ.get("SECONDS_OF_DAM", "2")))
    empty = ["dam", "--no-surface", *settings("domain.cell=0.25", "time.duration=0.05")]
    (alone, whole), (split, largest) = peak_memory(scene, 1), peak_memory(scene, 8)
    whole -= peak_memory(empty, 1)[1]
    largest -= peak_memory(empty, 8)[1]
    print(f"6.4M: {whole:.0f} MiB alone, {largest:.0f} on the largest of 8: {8 * largest / whole:.2f} eighths;")
    print(split["split"])
    return is_same(alone, split)


def counts() -> bool:
    """Of a step at 800k, as the difference between two runs."""
    print("ranks, and a step's messages, KiB, global sums and their KiB")
    for ranks in (2, 4, 8, 16, 32):
        first, second = (
            simulate([*dam(2, seconds), *settings("liquid.adaptive=false", "time.fps=10")], launcher(ranks))
            for seconds in (0.1, 0.2)
        )
        units = {"messages": 1, "bytes": 1024, "global_sums": 1, "global_bytes": 1024}
        steps = second["steps"] - first["steps"]
        print(ranks, *(round((second["split"][k] - first["split"][k]) / steps / u) for k, u in units.items()))
    return True


def network() -> bool:
    from delayed_network import delayed_network

    scene = [*dam(2, 0.25), *settings("liquid.adaptive=false")]
    alone = simulate(scene, threads=2)
    agree = True
    for delay in (0.0, 0.001):
        with delayed_network(delay) as (launch, round_trip):
            split = simulate(scene, launch)
        agree = agree and is_same(split, alone)
        each = (1000 * report["seconds"]["simulate"] / report["steps"] for report in (split, alone))
        print("round trip {:.2f} ms: {:.0f} ms a step, and {:.0f} alone".format(1000 * round_trip, *each))
    return agree


if __name__ == "__main__":
    parts: list[Callable[[], bool]] = [scenes, kills, speed, memory, counts, network]
    chosen = [part for part in parts if part.__name__ in sys.argv[1:] or len(sys.argv) == 1]
    if not chosen:
        sys.exit(__doc__)
    results = [part() for part in chosen]
    sys.exit(0 if all(results) else "the ranks do not give the result of one process")
