"""Runs parts of the validation, and rewrites each part's table in docs/validation.md."""

import argparse
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from validation import experiments, sea
from validation.cases import fox_cost, run_cases, run_tests
from validation.figure import HEADING, Figure

LEAKS = {
    "Still cup": "Leak.AThinStillWall*",
    "Sealed can": "Leak.AShakenCan*",
    "Carried cup": "Leak.ACarriedCup*",
    "Tipped cup": "Leak.ATippedCup*",
}
SOLIDS = {
    "Fixed ball": "Explosion.ABall*",
    "Jet in a trough": "Explosion.AJet*",
    "Floating balls": "Buoyancy.BallsFloat*",
    "Submerged balls": "Buoyancy.ASubmergedBall*",
    "Bowl from a faulty mesh": "MeshIn.*",
    "Plunger": "MovingSolid.APlunger*",
    "Liquid pushed against a thin wall": "MovingSolid.CannotPush*",
    "Solid that slides along liquid": "MovingSolid.Drags*",
}
BODIES = {
    "Box on grid planes": "Box.OnGridPlanes*",
    "Box anywhere": "Box.FeelsArchimedes*",
    "Barge": "Barge.*",
    "Box at two placings": "Box.RollsAndHeaves*",
    "Wood on the floor": "Wood.LiftsOffTheFloor",
    "Plates": "Plates.*",
    "Balloon": "Balloon.*",
    "Steel box": "SteelBox.*",
    "Ballasted barge": "Ballast.*",
    "Moored buoy": "Mooring.Holds*",
}
THIN_WALLS = {
    "Parted tank": "ThinWall.KeepsTwoLevels*",
    "Vessels": "Vessel.HoldsItsTrueVolume",
    "Fish": "Fish.*",
}
FRAME_RATE = {
    "Standing wave": "FrameRate.AStandingWave*",
    "Dam": "FrameRate.TheDam*",
    "Thick block": "FrameRate.ThickLiquid*",
}
AIR = {
    "Diving bell": "TrappedAir.KeepsWaterOut*",
    "Upturned glass": "TrappedAir.WaterHangs*",
    "Deep shaft": "TrappedAir.IsCompressed*",
    "Piston": "SealedRoom.APistonCompresses*",
    "Cushion": "Air.*/cpu",
    "Bubble": "TrappedAir.ABubble*",
    "Siphon": "TrappedAir.ASiphon*",
    "Slab": "Release.ASlab*",
    "Slot": "Release.AJet*",
}
FRICTION = {
    "Channel": "WallLaw.AChannel*",
    "Sledge": "WallLaw.ABody*",
}
VISCOSITY = {
    "Sinking ball": "Stokes.ABallSinks*",
    "Turning ball": "Stokes.ATurning*",
    "Two layers": "Viscosity.IsCarried*",
    "Rotating ball": "Viscosity.LeavesRigid*",
    "Drop on a turntable": "Viscosity.ATurntable*",
    "Hanging threads": "Viscosity.HoldsBack*",
    "Nusselt's film": "Viscosity.AFilm*",
    "At rest in a turned box": "Viscosity.LiquidRestsInATurnedBox",
    "At rest in a bowl": "Viscosity.LiquidRestsInARoundBowl",
    "Fourier mode": "Viscous.AFourierMode*/cpu",
    "Fourier mode, FLIP": "Viscous.PureFlip*/cpu",
}
TENSION = {
    "Rayleigh's drop": "Tension.AStretchedDrop*",
    "Contact angle on a wall": "Tension.ADropOnAWall*",
    "Contact angle on a solid": "Tension.ADropOnASolid*",
    "Sphere": "Taut.*/cpu",
}
SHOTS = {
    "Fox": "Deforming.TheFox*",
    "Morphing sphere": "Deforming.TheLevel*",
    "Swelling box": "Deforming.ASwelling*",
    "Sequence against keyframes": "Deforming.ASequence*",
    "Two colours, stirred": "Colors.Two*",
    "Two layers": "Colors.Layers*",
    "A drop retimed from 30 to 240 frames a second": "Replayed.ADrop*",
    "A dam, likewise": "Replayed.Neither*",
}
PARTS: dict[str, Callable[[], list[Figure]]] = {
    "martin-moyce": experiments.martin_moyce,
    "marin": experiments.marin,
    "kramer": experiments.kramer,
    "sea-regular": sea.regular,
    "sea-level": sea.level,
    "sea-jonswap": sea.jonswap,
    "sea-bar": sea.bar,
    "sea-barge": sea.barge,
    "sea-hull": sea.hull,
    "sea-cost": sea.cost,
    "shaken-tank": sea.shaken_tank,
    "dam-volume": partial(run_tests, "sim", "Volume.TheDam*"),
    "rocking": partial(run_tests, "sim", "Volume.ARocked*"),
    "rest": partial(run_tests, "sim", "Rest.*"),
    "open-sides": partial(run_tests, "sim", "OpenSides.*"),
    "leaks": partial(run_cases, LEAKS),
    "solids": partial(run_cases, SOLIDS),
    "bodies": partial(run_cases, BODIES),
    "thin-walls": partial(run_cases, THIN_WALLS),
    "frame-rate": partial(run_cases, FRAME_RATE),
    "air": partial(run_cases, AIR),
    "friction": partial(run_cases, FRICTION),
    "viscosity": partial(run_cases, VISCOSITY),
    "tension": partial(run_cases, TENSION),
    "shots": partial(run_cases, SHOTS, "shots"),
    "fox-cost": fox_cost,
    "foam": partial(run_cases, {"Dam": "FoamCover.OfADam*", "Jet": "FoamCover.UnderAJet*"}, "view"),
    "devices": partial(run_tests, "sim", "Determinism.*:Devices.*"),
}


ALIASES = {"viscosity-and-tension": ["viscosity", "tension"]}


def write_table(part: str, figures: list[Figure]) -> None:
    manual = Path("docs/validation.md")
    rows = [HEADING, *(figure.row() for figure in figures)]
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

    all_within = True
    for part in parts:
        figures = PARTS[part]()
        write_table(part, figures)
        all_within &= all(figure.is_within_tolerance() for figure in figures)
    return 0 if all_within else 1


raise SystemExit(main())
