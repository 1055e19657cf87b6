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
    "dam-volume": partial(run_cases, "world", "Volume.TheDam*"),
    "rocking": partial(run_cases, "world", "Volume.ARocked*"),
    "rest": partial(run_cases, "world", "Rest.*"),
    "open-sides": partial(run_cases, "world", "OpenSides.*"),
    "solids": partial(run_cases, "solids", "Leak.*:Explosion.*:MeshIn.*:Buoyancy.*:MovingSolid.*"),
    "viscosity-and-tension": partial(run_cases, "thick", "Viscosity.*:Tension.*:*/cpu"),
    "devices": partial(run_cases, "world", "Determinism.*:Devices.*"),
}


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
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part named {min(unknown)}")

    all_met = True
    for part in parts:
        figures = PARTS[part]()
        write_table(part, figures)
        all_met &= all(figure.is_met() for figure in figures)
    return 0 if all_met else 1


raise SystemExit(main())
