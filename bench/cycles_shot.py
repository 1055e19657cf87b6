"""Run by Blender: renders a scene, as shots_beside_cycles.py describes it in JSON, with Cycles.

blender -b --factory-startup -P cycles_shot.py -- SHOT.json SAMPLES SEED OUT.exr
"""

import json
import math
import sys
import time
from typing import Any

import bpy
from mathutils import Vector

Table = dict[str, Any]


def z_up(point: list[float]) -> Vector:
    return Vector((point[0], -point[2], point[1]))


def paint(kind: str, inputs: Table) -> bpy.types.NodeTree:
    material = bpy.data.materials.new(kind)
    material.use_nodes = True
    add_node(material.node_tree, kind, inputs, "Surface")
    bpy.context.object.data.materials.append(material)
    return material.node_tree


def add_node(tree: bpy.types.NodeTree, kind: str, inputs: Table, socket: str) -> None:
    node = tree.nodes.new(kind)
    for name, value in inputs.items():
        node.inputs[name].default_value = value
    tree.links.new(node.outputs[0], tree.nodes["Material Output"].inputs[socket])


def add_glaze(tree: bpy.types.NodeTree, roughness: float) -> None:
    """As Meniscus has it. The Principled BSDF of Blender 3 would return more light than it gets."""
    kinds = ("BsdfGlossy", "Fresnel", "Math", "MixShader")
    gloss, fresnel, share, mix = (tree.nodes.new("ShaderNode" + kind) for kind in kinds)
    gloss.inputs["Color"].default_value, gloss.inputs["Roughness"].default_value = (1, 1, 1, 1), roughness
    fresnel.inputs["IOR"].default_value = 1.5
    share.operation, share.inputs[1].default_value = "MULTIPLY", 1 - roughness
    tree.links.new(fresnel.outputs[0], share.inputs[0])
    for socket, node in zip(mix.inputs, (share, tree.nodes["Diffuse BSDF"], gloss), strict=True):
        tree.links.new(node.outputs[0], socket)
    tree.links.new(mix.outputs[0], tree.nodes["Material Output"].inputs["Surface"])


def paint_solid(solid: Table) -> None:
    if solid.get("material") == "glass":
        paint("ShaderNodeBsdfGlass", {"Color": (1, 1, 1, 1), "Roughness": 0, "IOR": 1.5168})
    else:
        tree = paint("ShaderNodeBsdfDiffuse", {"Color": (*solid["color"], 1)})
        if "roughness" in solid:
            add_glaze(tree, solid["roughness"])


def add_mesh(file: str) -> None:
    bpy.ops.wm.obj_import(filepath=file)
    bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
    bpy.context.object.data.materials.clear()


def add_solid(solid: Table) -> None:
    if solid["shape"] == "mesh":
        add_mesh(solid["file"])
    elif solid["shape"] == "sphere":
        bpy.ops.mesh.primitive_uv_sphere_add(segments=128, ring_count=64, radius=solid["radius"])
    else:
        bpy.ops.mesh.primitive_cylinder_add(vertices=256, radius=solid["radius"], depth=solid["height"])
    bpy.context.object.location = z_up(solid["position"])
    bpy.ops.object.shade_smooth(use_auto_smooth=True)
    paint_solid(solid)


def add_liquid(liquid: Table) -> None:
    add_mesh(liquid["file"])
    inputs = {"Color": (1, 1, 1, 1), "Roughness": liquid["roughness"], "IOR": liquid["index"]}
    tree = paint("ShaderNodeBsdfGlass", inputs)
    # Cycles scatters by density × colour, and absorbs by density × (1 - colour) × (1 - absorption colour).
    scattering = liquid["scattering"]
    density = scattering + max(liquid["absorption"])
    passed = [(1 - part / (density - scattering)) ** 2 for part in liquid["absorption"]]
    volume = {"Color": (*[scattering / density] * 3, 1), "Density": density, "Absorption Color": (*passed, 1)}
    add_node(tree, "ShaderNodeVolumePrincipled", volume, "Volume")


def add_light(light: Table) -> None:
    if light["kind"] == "environment":
        world = bpy.context.scene.world = bpy.data.worlds.new("even")
        world.use_nodes = True
        world.node_tree.nodes["Background"].inputs["Color"].default_value = (*[light["intensity"]] * 3, 1)
        return
    bpy.ops.object.light_add(type="AREA", location=z_up(light["position"]))
    bpy.context.object.rotation_euler = z_up(light["direction"]).to_track_quat("-Z", "Y").to_euler()
    lamp = bpy.context.object.data
    lamp.shape, lamp.size, lamp.size_y = "RECTANGLE", light["width"], light.get("length", light["width"])
    lamp.energy = light["intensity"] * lamp.size * lamp.size_y * (4 if bpy.app.version < (4,) else math.pi)


def main() -> None:
    description, samples, seed, picture = sys.argv[sys.argv.index("--") + 1 :]
    with open(description, encoding="utf-8") as file:
        shot = json.load(file)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.mesh.primitive_plane_add(size=200)
    paint_solid(shot["floor"])
    for solid in shot["solid"]:
        add_solid(solid)
    add_liquid(shot["liquid"])
    for light in shot["light"]:
        add_light(light)

    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=z_up(shot["camera"]["position"]))
    camera = scene.camera = bpy.context.object
    camera.rotation_euler = (z_up(shot["camera"]["target"]) - camera.location).to_track_quat("-Z", "Y").to_euler()
    camera.data.sensor_fit, camera.data.clip_start = "VERTICAL", 0.001
    camera.data.angle_y = math.radians(shot["camera"]["fov"])

    render, cycles = scene.render, scene.cycles
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", 640, 360
    render.filepath, render.image_settings.file_format = picture, "OPEN_EXR"
    cycles.samples, cycles.seed, cycles.pixel_filter_type, cycles.filter_width = int(samples), int(seed), "BOX", 1
    cycles.max_bounces = cycles.volume_bounces = 128
    cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = 32
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    started = time.perf_counter()
    bpy.ops.render.render(write_still=True)
    print(json.dumps({"seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
