"""Run by Blender as `-- PROGRAM FOLDER`: makes a file with an armature, bakes it, and writes what Cycles sees."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np


def box(name, low, high, kind):
    bpy.ops.mesh.primitive_cube_add(size=1, location=np.add(low, high) / 2)
    item = bpy.context.object
    item.name = name
    item.scale = np.subtract(high, low)
    item.meniscus.kind = kind
    return item


def add_piston():
    """A bone pushes the box's far end from x = 2.1 to 2.4, while its near end stays."""
    piston = box('piston "é"', (1.8, -1.1, 0.9), (2.1, -0.6, 1.7), "SOLID")
    bpy.ops.object.armature_add(location=(2, -0.85, 1))
    armature = bpy.context.object
    bone = armature.pose.bones[0]
    pushed = [vertex.index for vertex in piston.data.vertices if vertex.co.x > 0]
    piston.vertex_groups.new(name=bone.name).add(pushed, 1, "REPLACE")
    piston.modifiers.new("Armature", "ARMATURE").object = armature
    for frame, reach in ((11, 0), (35, 0.3)):
        bone.location.x = reach
        bone.keyframe_insert("location", frame=frame)


def make_file(folder):
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 11, 40
    scene.render.fps = 12
    box("Tank", (2, -1, 1), (2.8, -0.7, 1.6), "DOMAIN").meniscus.resolution = 32
    fill = box("Water", (2, -1, 1), (2.8, -0.7, 1.2), "FILL").meniscus
    fill.use_color = True
    fill.color = (0.9, 0.1, 0.1)
    add_piston()
    cork = box("Cork", (2.6, -0.9, 1.19), (2.7, -0.8, 1.24), "SOLID").meniscus
    cork.is_free, cork.density = True, 200
    bpy.ops.object.camera_add(location=(2.4, -3, 1.3), rotation=(np.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "my shot.blend"))


def outline_in_cycles(scene, frame, picture):
    """The left and right ends, bottom and mean top of the liquid, from the side."""
    for item in scene.objects:
        item.hide_render = item.name != "Liquid"
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 1
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = 200, 200
    scene.render.film_transparent = True
    scene.cycles.samples, scene.cycles.use_denoising = 2, False
    scene.frame_set(frame)
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(picture))
    cover = np.array(bpy.data.images.load(str(picture)).pixels).reshape(200, 200, 4)[..., 3] > 0.5
    across, up = np.flatnonzero(cover.sum(0) > 10), np.flatnonzero(cover.any(1))
    bottom = 0.8 + up[0] / 200
    return [1.9 + across[0] / 200, 1.9 + (across[-1] + 1) / 200, bottom, bottom + cover.sum() / len(across) / 200]


def main(program, folder):
    folder = Path(folder)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    sys.path.append(str(Path(__file__).parents[3] / "blender"))
    bpy.ops.preferences.addon_enable(module="meniscus_bake")
    bpy.context.preferences.addons["meniscus_bake"].preferences.program = program
    make_file(folder)
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    scene = bpy.context.scene

    scene.objects["Tank"].meniscus.resolution = 8
    bpy.ops.meniscus.bake()
    scene.objects["Liquid"].active_material.name = "Mine"
    scene.objects["Tank"].meniscus.resolution = 32
    bpy.ops.meniscus.bake()
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)

    scene = bpy.context.scene
    liquid = scene.objects["Liquid"]
    seen = {"outlines": [outline_in_cycles(scene, frame, folder / f"{frame}.png") for frame in (11, 40)]}
    seen["objects"] = sorted(item.name for item in bpy.data.collections["Meniscus"].objects)
    seen["cork"] = scene.objects["Cork afloat"].location.z
    seen["material"] = liquid.active_material.name
    seen["color"] = list(liquid.data.attributes["color"].data[0].color)
    (folder / "seen.json").write_text(json.dumps(seen))


main(*sys.argv[sys.argv.index("--") + 1 :])
