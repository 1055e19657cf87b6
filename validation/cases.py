"""The test suite's scenes with known answers, at full size."""

import json
import os
import re
import subprocess
from pathlib import Path

from validation.figure import Figure

FIGURE_LINE = re.compile(r"^  (.+): (\S+) \((\S+) ± (\S+)\)$", re.MULTILINE)


def run_tests(program: str, tests: str, title: str = "") -> list[Figure]:
    """The title opens the first figure. Raises if a test fails for a reason that no figure shows."""
    command = [f"build/release/tests/{program}_tests", f"--gtest_filter={tests}"]
    result = subprocess.run(command, env={**os.environ, "MENISCUS_FULL_SIZE": "1"}, capture_output=True, text=True)
    print(result.stdout)
    figures = [
        Figure(f"**{title}:** {name}" if title and place == 0 else name, *map(float, numbers))
        for place, (name, *numbers) in enumerate(FIGURE_LINE.findall(result.stdout))
    ]
    if not figures:
        raise ValueError(f"no test of {program} that matches {tests} gives a figure")
    if all(figure.is_within_tolerance() for figure in figures):
        result.check_returncode()
    return figures


def run_cases(tests_by_title: dict[str, str], program: str = "liquid_scenes") -> list[Figure]:
    return [figure for title, tests in tests_by_title.items() for figure in run_tests(program, tests, title)]


def fox_cost() -> list[Figure]:
    folder = Path("out/validation/fox")
    mesh = Path("../shared/data/animated/Fox.glb").absolute()

    def seconds_a_step(*settings: str) -> float:
        options = [
            f"--set={setting}"
            for setting in (f"solid[0].file={mesh}", "time.duration=1.4", "whitewater.enabled=false", *settings)
        ]
        command = ["build/release/meniscus", "simulate", "scenes/shots/fox.toml", "--no-surface", "--force"]
        subprocess.run([*command, "-o", str(folder), *options], check=True)
        report = json.loads((folder / "report.json").read_text())
        return float(report["seconds"]["simulate"] / report["steps"])

    ratio = seconds_a_step() / seconds_a_step("solid[0].animation=false")
    return [Figure("A step with a running fox, over one with a still fox", ratio, 0, 1.5)]
