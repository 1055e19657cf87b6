"""Pictures a scene twice a second:  python3 pictures.py dam FOLDER"""

import sys
from pathlib import Path

import meniscus

scene = meniscus.Scene.load(sys.argv[1]).replace({"time.fps": 2})
folder = Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)

world = meniscus.World(scene)
for frame, time in enumerate(scene.frame_times):
    world.advance_to(time)
    meniscus.write_png(world.render(), folder / f"{frame:04}.png")
