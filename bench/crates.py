"""Times a step with 25, 100 and 1,000 floating crates, each with the same share of the pool."""

import json
import math
import subprocess
import tempfile
from pathlib import Path

PITCH = 0.2


def scene_of(columns: int, rows: int) -> str:
    lines = [
        f"domain = {{ size = [{columns * PITCH}, 0.4, {rows * PITCH}], cell = 0.025 }}",
        "time = { duration = 0.3 }",
        'fill = [{ shape = "plane", position = [0, 0.2, 0] }]',
    ]
    for crate in range(columns * rows):
        row, column = divmod(crate, columns)
        position = [(column + 0.5) * PITCH, 0.21, (row + 0.5) * PITCH]
        rotation = [5 * math.sin(crate), 37 * crate % 90, 0]
        lines += ["[[solid]]", "size = [0.1, 0.1, 0.1]", f"{position = }", f"{rotation = }", "density = 600"]
    return "\n".join(lines)


def main() -> None:
    for columns, rows in (5, 5), (10, 10), (40, 25):
        with tempfile.TemporaryDirectory() as folder:
            scene = Path(folder, "crates.toml")
            scene.write_text(scene_of(columns, rows), encoding="utf-8")
            command = ["build/release/meniscus", "simulate", str(scene), "--no-surface", "--device", "cpu"]
            subprocess.run([*command, "-o", folder], check=True, stdout=subprocess.DEVNULL)
            report = json.loads(Path(folder, "report.json").read_text(encoding="utf-8"))
        print(f"{columns * rows} crates: {1000 * report['seconds']['simulate'] / report['steps']:.1f} ms a step")


if __name__ == "__main__":
    main()
