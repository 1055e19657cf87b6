"""Run by Blender as `-- EXPORT RESULT TASK`: plays an export with the add-on, and writes what Blender sees."""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np

# isort: split
import bmesh  # As a module of Python, Blender has it only after bpy.


def describe(scene: bpy.types.Scene, frame: int) -> dict[str, Any]:
    scene.frame_set(frame)
    graph = bpy.context.evaluated_depsgraph_get()
    shape = bmesh.new()
    shape.from_object(scene.objects["Liquid"], graph)
    points = {item.name: [list(item.matrix_world @ v.co) for v in item.data.vertices] for item in scene.objects}
    return {
        "time": (frame - scene.frame_start) * scene.render.fps_base / scene.render.fps,
        "volume": shape.calc_volume(signed=True),
        "is_closed": all(edge.is_contiguous for edge in shape.edges),
        "counts": {name: len(each) for name, each in points.items()},
        "bounds": {name: [np.min(each, 0).tolist(), np.max(each, 0).tolist()] for name, each in points.items() if each},
    }


def streak(scene: bpy.types.Scene, frame: int, shutter: float, picture: Path) -> list[float]:
    """The mean and variance, along x, of what Cycles shows of the drop."""
    scene.render.use_motion_blur = shutter > 0
    scene.render.motion_blur_shutter = shutter
    scene.frame_set(frame)
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(picture))
    image = bpy.data.images.load(str(picture))
    cover = np.array(image.pixels).reshape(image.size[1], image.size[0], 4)[..., 3].sum(0)
    x = (np.arange(len(cover)) + 0.5) * scene.camera.data.ortho_scale / len(cover)
    mean = np.average(x, weights=cover)
    return [mean, np.average((x - mean) ** 2, weights=cover)]


def aim_at_drop(scene: bpy.types.Scene) -> None:
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = 0.2
    scene.camera.location = (0.1, -1, 0.07)
    scene.camera.rotation_euler = (np.pi / 2, 0, 0)
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = 200, 14
    scene.render.film_transparent = True
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.color_mode = "RGBA"
    scene.cycles.samples = 32
    scene.cycles.max_bounces = 0
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False


def main(export: str, result: str, task: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    sys.path.append(str(Path(__file__).parents[3] / "blender"))
    bpy.ops.preferences.addon_enable(module="meniscus_import")
    bpy.ops.import_scene.meniscus(filepath=export)

    # What an artist saved must still play.
    saved = str(Path(result).with_suffix(".blend"))
    bpy.ops.wm.save_mainfile(filepath=saved)
    bpy.ops.wm.open_mainfile(filepath=saved)
    scene = bpy.context.scene
    frames = range(scene.frame_start, scene.frame_end + 1)
    seen: list[Any]
    if task == "describe":
        seen = [describe(scene, frame) for frame in frames]
    else:
        aim_at_drop(scene)
        picture = Path(result).with_suffix(".exr")
        seen = [[streak(scene, frame, shutter, picture) for shutter in (0, 1)] for frame in frames[1:-1]]
    Path(result).write_text(json.dumps(seen))


main(*sys.argv[sys.argv.index("--") + 1 :])
