"""The test suite's scenes with known answers, at full size."""

import os
import re
import subprocess

from validation.figure import Figure

FIGURE_LINE = re.compile(r"^  (.+): (\S+) \((\S+) ± (\S+)\)$", re.MULTILINE)


def run_cases(program: str, tests: str) -> list[Figure]:
    """Raises if a test fails for a reason that no figure shows."""
    command = [f"build/release/tests/{program}/{program}_tests", f"--gtest_filter={tests}"]
    result = subprocess.run(command, env={**os.environ, "MENISCUS_FULL_SIZE": "1"}, capture_output=True, text=True)
    print(result.stdout)
    figures = [Figure(name, *map(float, numbers)) for name, *numbers in FIGURE_LINE.findall(result.stdout)]
    if all(figure.is_met() for figure in figures):
        result.check_returncode()
    return figures
