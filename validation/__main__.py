"""Runs parts of the validation, and rewrites each part's table in docs/validation.md."""

import argparse
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from validation import experiments
from validation.cases import run_cases
from validation.figure import Figure

PARTS: dict[str, Callable[[], list[Figure]]] = {
    "martin-moyce": experiments.martin_moyce,
    "marin": experiments.marin,
    "kramer": experiments.kramer,
    "dam-volume": partial(run_cases, "sim", "Volume.TheDam*"),
    "rocking": partial(run_cases, "sim", "Volume.ARocked*"),
    "rest": partial(run_cases, "sim", "Rest.*"),
    "open-sides": partial(run_cases, "sim", "OpenSides.*"),
    "leaks": partial(run_cases, "liquid_scenes", "Leak.*", name_tests=True),
    "solids": partial(
        run_cases, "liquid_scenes", "Explosion.*:MeshIn.*:Buoyancy.*:MovingSolid.*", name_tests=True
    ),
    "viscosity": partial(run_cases, "liquid_scenes", "Viscosity.*:Viscous.*/cpu", name_tests=True),
    "tension": partial(run_cases, "liquid_scenes", "Tension.*:Taut.*/cpu", name_tests=True),
    "devices": partial(run_cases, "sim", "Determinism.*:Devices.*"),
}


ALIASES = {"viscosity-and-tension": ["viscosity", "tension"]}


def write_table(part: str, figures: list[Figure]) -> None:
    manual = Path("docs/validation.md")
    rows = ["| Figure | Measured | Target | |", "|---|---|---|---|", *(figure.row() for figure in figures)]
    table = f"<!-- {part} -->\n" + "\n".join(rows) + "\n<!-- end -->"
    print(table)
    text = manual.read_text(encoding="utf-8")
    manual.write_text(
        re.sub(f"<!-- {part} -->.*?<!-- end -->", lambda _: table, text, flags=re.DOTALL), encoding="utf-8"
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/validate", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parts = [part for name in parser.parse_args().parts or PARTS for part in ALIASES.get(name, [name])]
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part named {min(unknown)}")

    all_met = True
    for part in parts:
        figures = PARTS[part]()
        write_table(part, figures)
        all_met &= all(figure.is_met() for figure in figures)
    return 0 if all_met else 1


raise SystemExit(main())
