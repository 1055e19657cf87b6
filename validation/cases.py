"""The test suite's scenes with known answers, at full size."""

import os
import re
import subprocess

from validation.figure import Figure

FIGURE_LINE = re.compile(r"^  (.+): (\S+) \((\S+) ± (\S+)\)$", re.MULTILINE)
TEST_OUTPUT = re.compile(r"^\[ RUN +\] \w+\.(\w+).*?^\[ +(?:OK|FAILED) +\]", re.MULTILINE | re.DOTALL)


def figures_in(output: str, prefix: str = "") -> list[Figure]:
    return [Figure(prefix + name, *map(float, numbers)) for name, *numbers in FIGURE_LINE.findall(output)]


def figures_by_test(output: str) -> list[Figure]:
    """The first figure of each test starts with the test's name, in words."""
    figures: list[Figure] = []
    for test in TEST_OUTPUT.finditer(output):
        title = re.sub("(?<=.)(?=[A-Z])", " ", test[1]).capitalize()
        figures += figures_in(test[0], f"**{title}:** ")[:1] + figures_in(test[0])[1:]
    return figures


def run_cases(program: str, tests: str, *, name_tests: bool = False) -> list[Figure]:
    """Raises if a test fails for a reason that no figure shows."""
    command = [f"build/release/tests/{program}_tests", f"--gtest_filter={tests}"]
    result = subprocess.run(command, env={**os.environ, "MENISCUS_FULL_SIZE": "1"}, capture_output=True, text=True)
    print(result.stdout)
    figures = (figures_by_test if name_tests else figures_in)(result.stdout)
    if all(figure.is_met() for figure in figures):
        result.check_returncode()
    return figures
