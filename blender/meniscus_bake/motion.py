"""An object's shape and pose on each frame, in Meniscus' axes and in metres."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix
from numpy.typing import ArrayLike, NDArray

Y_UP_FROM_Z_UP = np.array([(1, 0, 0), (0, 0, 1), (0, -1, 0)], float)


def y_up(vector: ArrayLike, unit: float = 1) -> list[float]:
    return list((Y_UP_FROM_Z_UP @ np.array(vector) * unit).tolist())


class Motion:
    """Rigid, with a pose for each frame, until a frame shows that it deforms."""

    def __init__(self, item: bpy.types.Object, unit: float) -> None:
        self.item = item
        self.unit = unit
        self.triangles: NDArray[np.int32] = np.empty((0, 3), np.int32)
        self.shapes: list[NDArray[np.float32]] = []  # In its own frame, with its scale.
        self.poses: list[dict[str, list[float]]] = []
        self.jets: list[dict[str, Any]] = []
        self.euler = Euler()

    def add_frame(self, graph: bpy.types.Depsgraph) -> None:
        evaluated = self.item.evaluated_get(graph)
        matrix = np.array(evaluated.matrix_world)
        turn = np.array(evaluated.matrix_world.decompose()[1].to_matrix())
        self.euler = Matrix((Y_UP_FROM_Z_UP @ turn @ Y_UP_FROM_Z_UP.T).tolist()).to_euler("XYZ", self.euler)
        self.poses.append({"position": y_up(matrix[:3, 3], self.unit), "rotation": np.degrees(self.euler).tolist()})
        role = evaluated.meniscus
        self.jets.append({"direction": y_up(matrix[:3, :3] @ role.direction), "speed": role.speed * self.unit})

        shape = (self.read_mesh(evaluated) @ (self.unit * Y_UP_FROM_Z_UP @ turn.T @ matrix[:3, :3]).T).astype("f4")
        is_same = self.shapes and np.allclose(shape, self.shapes[0], rtol=0, atol=1e-5 * np.abs(shape).max())
        self.shapes.append(self.shapes[0] if is_same else shape)

    def read_mesh(self, evaluated: bpy.types.Object) -> NDArray[np.float32]:
        mesh = evaluated.to_mesh()
        if mesh is None or len(mesh.polygons) == 0:
            raise ValueError(f'"{self.item.name}" has no faces on frame {bpy.context.scene.frame_current}')
        vertices = np.empty((len(mesh.vertices), 3), np.float32)
        mesh.vertices.foreach_get("co", vertices.ravel())
        if not self.shapes:
            mesh.calc_loop_triangles()
            self.triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
            mesh.loop_triangles.foreach_get("vertices", self.triangles.ravel())
        elif len(vertices) != len(self.shapes[0]):
            raise ValueError(f'"{self.item.name}" gains or loses vertices on frame {bpy.context.scene.frame_current}')
        evaluated.to_mesh_clear()
        return vertices

    def write_shape(self, folder: Path, name: str) -> dict[str, Any]:
        """Returns the keys of a shape."""
        if all(shape is self.shapes[0] for shape in self.shapes):
            self.write_ply(folder / f"{name}.ply", self.shapes[0])
            return {"shape": "mesh", "file": f"{name}.ply", **self.poses[0]}
        (folder / name).mkdir()
        for frame, shape in enumerate(self.shapes):
            self.write_ply(folder / name / f"{frame:05}.ply", shape)
        return {"shape": "mesh", "file": f"{name}/#####.ply", "animation_loop": False, **self.poses[0]}

    def write_ply(self, file: Path, vertices: NDArray[np.float32]) -> None:
        header = (
            f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
            "property float x\nproperty float y\nproperty float z\n"
            f"element face {len(self.triangles)}\nproperty list int int vertex_indices\nend_header\n"
        )
        faces = np.insert(self.triangles, 0, 3, axis=1)
        file.write_bytes(header.encode() + vertices.astype("<f4").tobytes() + faces.astype("<i4").tobytes())
