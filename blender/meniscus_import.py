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


def fill_mesh(mesh: bpy.types.Mesh, file: Path) -> None:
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
        velocity = mesh.attributes.get("velocity") or mesh.attributes.new("velocity", "FLOAT_VECTOR", "POINT")
        velocity.data.foreach_set("vector", z_up(vertices, "v").ravel())
    if "kind" in fields:
        kind = mesh.attributes.get("kind") or mesh.attributes.new("kind", "INT", "POINT")
        kind.data.foreach_set("value", vertices["kind"].astype(np.int32))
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
            fill_mesh(item.data, file)


def material(name: str, **inputs: float) -> bpy.types.Material:
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    shader = next(node for node in made.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = (1, 1, 1, 1)
    for key, value in inputs.items():
        (shader.inputs.get(key) or shader.inputs[f"{key} Weight"]).default_value = value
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


def animate(item: bpy.types.Object, poses: dict[int, dict[str, list[float]]]) -> None:
    item.rotation_mode = "QUATERNION"
    moves = any(pose != poses[min(poses)] for pose in poses.values())
    for frame, pose in poses.items():
        x, y, z, w = pose["rotation"]
        turn = Quaternion((w, x, -z, y))
        item.rotation_quaternion = turn if turn.dot(item.rotation_quaternion) >= 0 else -turn
        item.location = Z_UP_FROM_Y_UP @ Vector(pose["position"])
        if moves:
            item.keyframe_insert("location", frame=frame)
            item.keyframe_insert("rotation_quaternion", frame=frame)


def import_export(scene: bpy.types.Scene, folder: Path) -> None:
    manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    if manifest["format"] > 1:
        raise ValueError("it is from a newer Meniscus; install that version's add-on")
    frames = manifest["frames"]
    collection = bpy.data.collections.new("Meniscus")
    scene.collection.children.link(collection)

    def add(name: str) -> bpy.types.Object:
        item = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        collection.objects.link(item)
        return item

    for part in ("surface", "whitewater"):
        if part not in frames[0]:
            continue
        item = add("Liquid" if part == "surface" else "Whitewater")
        item["meniscus_folder"] = str(folder)
        item["meniscus_files"] = str(Path(frames[0][part]).parent)
        item["meniscus_start"] = FIRST_FRAME
        if part == "surface":
            item.data.materials.append(material("Water", Transmission=1, Roughness=0, IOR=1.333))
        else:
            draw_as_points(item, manifest["cell"] / 10)

    for index, solid in enumerate(manifest["solids"]):
        item = add(solid["name"])
        if solid["shape"] == "mesh":
            fill_mesh(item.data, folder / solid["file"])
        else:
            fill_primitive(item.data, solid, 2 * max(manifest["size"]))
        animate(item, {FIRST_FRAME + frame["frame"]: frame["solids"][index] for frame in frames})

    scene.render.fps = max(round(manifest["fps"]), 1)
    scene.render.fps_base = scene.render.fps / manifest["fps"]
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
