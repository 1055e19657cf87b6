"""Runs Meniscus beside Blender."""

import signal
import subprocess
import time
from pathlib import Path


class Job:
    """Simulates, and then exports. An earlier result stays until this simulation is complete."""

    def __init__(self, program: str, scene: Path, folder: Path, frames: int) -> None:
        self.folder = folder
        self.frames = frames
        self.began = time.time()
        self.log = scene.with_name("log.txt")
        self.is_cancelled = False
        self.waiting: list[tuple[str, str, list[str | Path]]] = [
            ("Simulating", "**/cache/*.frame", [program, "simulate", scene, "-o", folder, "--cache", "--force"]),
            ("Meshing", "export/*.ply", [program, "export", folder, "--force"]),
        ]
        self.start_next()

    def start_next(self) -> None:
        self.stage, self.results, command = self.waiting.pop(0)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def is_running(self) -> bool:
        if self.process.poll() == 0 and self.waiting and not self.is_cancelled:
            self.start_next()
        return self.process.returncode is None

    def cancel(self) -> None:
        self.is_cancelled = True
        self.process.send_signal(signal.SIGINT)

    def progress(self) -> str:
        try:
            done = sum(file.stat().st_mtime >= self.began for file in self.folder.glob(self.results))
        except FileNotFoundError:  # The finished cache is being moved into place.
            done = self.frames
        return f"{self.stage}: {done} of {self.frames} frames"

    def messages(self, kind: str) -> list[str]:
        lines = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
        return list(dict.fromkeys(line.removeprefix(f"{kind}: ") for line in lines if line.startswith(f"{kind}: ")))
