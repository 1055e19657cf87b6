"""Plays a Meniscus export in Blender. docs/export.md says how to install and use it."""

import json
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy_extras.io_utils import ImportHelper
from mathutils import Matrix, Quaternion, Vector
from numpy.typing import NDArray

bl_info = {
    "name": "Meniscus export",
    "description": "Plays the liquid, whitewater and solids of `meniscus export --format ply`",
    "blender": (3, 4, 0),
    "location": "File > Import > Meniscus",
    "category": "Import-Export",
}

MANIFEST = "export.ply.json"
Z_UP_FROM_Y_UP = Matrix(((1, 0, 0), (0, 0, -1), (0, 1, 0)))
PLY_TYPES = {"double": "<f8", "float": "<f4", "uint": "<u4"}
PLY_TRIANGLE = np.dtype([("count", "u1"), ("corners", "<i4", 3)])
COLOR_DEPTH = 0.05  # m. A colour is that of a layer this deep.
FIRST_FRAME = 1  # Blender's, for time 0.


def read_ply(file: Path) -> tuple[NDArray[Any], NDArray[Any]]:
    """The vertices, with a field for each property, and the triangles. Only for the files that Meniscus writes."""
    header, _, body = file.read_bytes().partition(b"end_header\n")
    lines = [line.split() for line in header.decode().splitlines()]
    counts = {words[1]: int(words[2]) for words in lines if words[0] == "element"}
    vertex = np.dtype(
        [(words[2], PLY_TYPES[words[1]]) for words in lines if words[0] == "property" and len(words) == 3]
    )
    vertices = np.frombuffer(body, vertex, counts["vertex"])
    return vertices, np.frombuffer(body, PLY_TRIANGLE, counts.get("face", 0), vertices.nbytes)["corners"]


def z_up(vertices: NDArray[Any], letter: str) -> NDArray[Any]:
    return np.column_stack((vertices[letter + "x"], -vertices[letter + "z"], vertices[letter + "y"]))


def set_attribute(mesh: bpy.types.Mesh, name: str, kind: str, values: NDArray[Any]) -> None:
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
    attribute.data.foreach_set({"FLOAT_VECTOR": "vector", "FLOAT_COLOR": "color"}.get(kind, "value"), values.ravel())


def fill_mesh(mesh: bpy.types.Mesh, file: Path, speed: float = 1) -> None:
    """`speed` is the simulated seconds to one of Blender's."""
    vertices, triangles = read_ply(file)
    fields = vertices.dtype.names or ()
    mesh.vertices.add(len(vertices))
    mesh.vertices.foreach_set("co", z_up(vertices, "").ravel())
    mesh.loops.add(triangles.size)
    mesh.loops.foreach_set("vertex_index", triangles.ravel())
    mesh.polygons.add(len(triangles))
    mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.int32))
    if bpy.app.version < (3, 6):
        mesh.polygons.foreach_set("loop_total", np.full(len(triangles), 3, np.int32))
    mesh.polygons.foreach_set("use_smooth", np.full(len(triangles), "nx" in fields))
    mesh.update(calc_edges=True)
    if len(vertices) == 0:
        return

    # Cycles blurs by an attribute of this name, in units a second, however the faces change between frames.
    if "vx" in fields:
        set_attribute(mesh, "velocity", "FLOAT_VECTOR", speed * z_up(vertices, "v"))
    if "vorticity_x" in fields:
        set_attribute(mesh, "vorticity", "FLOAT_VECTOR", z_up(vertices, "vorticity_"))
    if "red" in fields:
        parts = [vertices["red"], vertices["green"], vertices["blue"], np.ones(len(vertices), np.float32)]
        set_attribute(mesh, "color", "FLOAT_COLOR", np.column_stack(parts))
    if "age" in fields:
        set_attribute(mesh, "age", "FLOAT", vertices["age"])
    for name in {"kind", "source"}.intersection(fields):
        set_attribute(mesh, name, "INT", vertices[name].astype(np.int32))
    if "nx" in fields:
        if bpy.app.version < (4, 1):
            mesh.use_auto_smooth = True
        mesh.normals_split_custom_set_from_vertices(z_up(vertices, "n"))


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def show_frame(scene: bpy.types.Scene, _graph: object = None) -> None:
    """Motion blur visits the moments around a frame, and each must find that frame's mesh."""
    for item in scene.objects:
        if "meniscus_files" not in item:
            continue
        frame = round(scene.frame_current + scene.frame_subframe) - item["meniscus_start"]
        file = Path(bpy.path.abspath(item["meniscus_folder"])) / item["meniscus_files"] / f"{frame:04}.ply"
        shown = f"{file} {file.stat().st_mtime_ns}" if file.is_file() else ""
        if item.data.get("meniscus_shown") == shown:
            continue
        item.data["meniscus_shown"] = shown
        item.data.clear_geometry()
        if shown:
            fill_mesh(item.data, file, item.get("meniscus_speed", 1))


def material(name: str, **inputs: float) -> bpy.types.Material:
    made = bpy.data.materials.new(name)
    if bpy.app.version < (5, 0):
        made.use_nodes = True
    shader = next(node for node in made.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = (1, 1, 1, 1)
    for key, value in inputs.items():
        (shader.inputs.get(key) or shader.inputs[f"{key} Weight"]).default_value = value
    return made


def liquid_material(color: list[float], is_dyed: bool, unit: float) -> bpy.types.Material:
    made = material("Water", Transmission=1, Roughness=0, IOR=1.333)
    nodes, links = made.node_tree.nodes, made.node_tree.links
    if is_dyed:
        # A volume cannot read a mesh's attributes, so the surface tints what passes it.
        tint = nodes.new("ShaderNodeAttribute")
        tint.attribute_name = "color"
        tint.location = (-300, 300)
        links.new(tint.outputs["Color"], next(node for node in nodes if node.type == "BSDF_PRINCIPLED").inputs[0])
        return made
    absorption = -np.log(np.maximum(color, 1e-9)) * unit / COLOR_DEPTH
    volume = nodes.new("ShaderNodeVolumeAbsorption")
    volume.location = (0, 500)
    volume.inputs["Density"].default_value = density = max(absorption.max(), 1e-9)
    volume.inputs["Color"].default_value = (*(1 - absorption / density), 1)
    links.new(volume.outputs[0], next(node for node in nodes if node.type == "OUTPUT_MATERIAL").inputs["Volume"])
    return made


def draw_as_points(item: bpy.types.Object, radius: float) -> None:
    """Bare vertices do not render."""
    tree = bpy.data.node_groups.new(item.name, "GeometryNodeTree")
    if bpy.app.version < (4, 0):
        tree.inputs.new("NodeSocketGeometry", "Geometry")
        tree.outputs.new("NodeSocketGeometry", "Geometry")
    else:
        for side in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeMeshToPoints", "GeometryNodeSetMaterial", "NodeGroupOutput")
    nodes = [tree.nodes.new(kind) for kind in kinds]
    nodes[1].inputs["Radius"].default_value = radius
    nodes[2].inputs["Material"].default_value = material(item.name, Roughness=1)
    for place, node in enumerate(nodes[1:], start=1):
        node.location.x = 200 * place
        tree.links.new(nodes[place - 1].outputs[0], node.inputs[0])
    item.modifiers.new("Points", "NODES").node_group = tree


def fill_primitive(mesh: bpy.types.Mesh, solid: dict[str, Any], reach: float) -> None:
    shape = bmesh.new()
    if solid["shape"] == "box":
        x, y, z = solid["size"]
        bmesh.ops.create_cube(shape, size=1, matrix=Matrix.Diagonal((x, z, y, 1)))
    elif solid["shape"] == "plane":
        bmesh.ops.create_grid(shape, x_segments=1, y_segments=1, size=reach)
    elif solid["shape"] == "cylinder":
        radius = solid["radius"]
        bmesh.ops.create_cone(shape, cap_ends=True, segments=64, radius1=radius, radius2=radius, depth=solid["height"])
    else:
        # With an odd number of rings no vertex is on the equator, so the halves part into a capsule.
        bmesh.ops.create_uvsphere(shape, u_segments=64, v_segments=33, radius=solid["radius"])
        for vertex in shape.verts:
            vertex.co.z += np.sign(vertex.co.z) * solid["height"] / 2
    shape.to_mesh(mesh)
    shape.free()


def animate(item: bpy.types.Object, poses: dict[int, dict[str, Any]], unit: float = 1) -> None:
    item.rotation_mode = "QUATERNION"
    moves = any(pose != poses[min(poses)] for pose in poses.values())
    for frame, pose in poses.items():
        x, y, z, w = pose["rotation"]
        turn = Quaternion((w, x, -z, y))
        item.rotation_quaternion = turn if turn.dot(item.rotation_quaternion) >= 0 else -turn
        item.location = Z_UP_FROM_Y_UP @ Vector(pose["position"]) / unit
        if moves:
            item.keyframe_insert("location", frame=frame)
            item.keyframe_insert("rotation_quaternion", frame=frame)


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    if manifest["format"] > 1:
        raise ValueError("it is from a newer Meniscus; install that version's add-on")
    return {"playback": manifest["fps"], "color": [1, 1, 1], **manifest}


def add_object(collection: bpy.types.Collection, name: str) -> bpy.types.Object:
    item = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    collection.objects.link(item)
    return item


def play(item: bpy.types.Object, folder: Path, file: str, manifest: dict[str, Any], start: int) -> None:
    item["meniscus_folder"] = str(folder)
    item["meniscus_files"] = str(Path(file).parent)
    item["meniscus_start"] = start
    item["meniscus_speed"] = manifest["playback"] / manifest["fps"]


def add_liquid(collection: bpy.types.Collection, folder: Path, start: int = FIRST_FRAME, unit: float = 1) -> None:
    """With its whitewater. `start` is Blender's frame for time 0, and `unit` the metres in one of its lengths."""
    manifest = read_manifest(folder)
    first = manifest["frames"][0]
    for part, name in (("surface", "Liquid"), ("whitewater", "Whitewater")):
        if part not in first:
            continue
        item = add_object(collection, name)
        item.scale = [1 / unit] * 3
        play(item, folder, first[part], manifest, start)
        if part == "surface":
            is_dyed = "red" in (read_ply(folder / first[part])[0].dtype.names or ())
            item.data.materials.append(liquid_material(manifest["color"], is_dyed, unit))
        else:
            draw_as_points(item, manifest["cell"] / 10)


def import_export(scene: bpy.types.Scene, folder: Path) -> None:
    manifest = read_manifest(folder)
    frames = manifest["frames"]
    collection = bpy.data.collections.new("Meniscus")
    scene.collection.children.link(collection)
    add_liquid(collection, folder)

    for index, solid in enumerate(manifest["solids"]):
        item = add_object(collection, solid["name"])
        item.hide_render = not solid.get("visible", True)
        if "file" in frames[0]["solids"][index]:
            play(item, folder, frames[0]["solids"][index]["file"], manifest, FIRST_FRAME)
        elif solid["shape"] == "mesh":
            fill_mesh(item.data, folder / solid["file"])
        else:
            fill_primitive(item.data, solid, 2 * max(manifest["size"]))
        animate(item, {FIRST_FRAME + frame["frame"]: frame["solids"][index] for frame in frames})

    scene.render.fps = max(round(manifest["playback"]), 1)
    scene.render.fps_base = scene.render.fps / manifest["playback"]
    scene.render.use_motion_blur = True
    scene.render.use_lock_interface = True  # The viewport must not read a mesh while a render replaces it.
    scene.frame_start = FIRST_FRAME + frames[0]["frame"]
    scene.frame_end = FIRST_FRAME + frames[-1]["frame"]
    scene.frame_set(scene.frame_start)


class ImportMeniscus(bpy.types.Operator, ImportHelper):  # type: ignore[misc]
    """Play a Meniscus export"""

    bl_idname = "import_scene.meniscus"
    bl_label = "Meniscus (.ply.json)"
    bl_options = {"UNDO"}
    filter_glob: bpy.props.StringProperty(default="*.ply.json", options={"HIDDEN"})  # type: ignore[valid-type]

    def execute(self, context: bpy.types.Context) -> set[str]:
        chosen = Path(self.filepath).absolute()
        folder = chosen if chosen.is_dir() else chosen.parent
        try:
            import_export(context.scene, folder)
        except (OSError, ValueError) as error:
            self.report({"ERROR"}, f"Cannot play {folder}, which must be from `meniscus export --format ply`: {error}")
            return {"CANCELLED"}
        return {"FINISHED"}


def add_to_menu(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(ImportMeniscus.bl_idname)


def register() -> None:
    bpy.utils.register_class(ImportMeniscus)
    bpy.types.TOPBAR_MT_file_import.append(add_to_menu)
    bpy.app.handlers.frame_change_pre.append(show_frame)


def unregister() -> None:
    bpy.app.handlers.frame_change_pre.remove(show_frame)
    bpy.types.TOPBAR_MT_file_import.remove(add_to_menu)
    bpy.utils.unregister_class(ImportMeniscus)
