"""The command `meniscus` that pip installs: it hands over to the program in the package's folder."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).parent / "bin" / "meniscus", sys.argv)
