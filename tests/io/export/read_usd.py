"""Run as `-- STAGE RESULT READER`: writes what usd-core or Blender finds in a stage, in metres with Z up."""

import json
import sys
from pathlib import Path

import numpy as np


def describe(time, points, triangles, velocities, colors, crate, whitewater):
    return {
        "time": time,
        "bounds": [points.min(0).tolist(), points.max(0).tolist()],
        "volume": np.linalg.det(points[triangles.reshape(-1, 3)].astype(float)).sum() / 6,
        "speed": float(np.linalg.norm(velocities, axis=1).max()),
        "color": np.mean(colors, 0, float)[:3].tolist(),
        "crate": list(crate),
        "whitewater": whitewater,
    }


def kinds_of(names):
    kinds = ("camera", "crate", "cup", "light", "liquid", "whitewater")
    return [kind for kind in kinds if any(kind in name.lower() for name in names)]


def with_usd_core(file):
    from pxr import Usd, UsdGeom, UsdShade

    stage = Usd.Stage.Open(file)
    assert not stage.GetCompositionErrors()
    assert UsdGeom.GetStageUpAxis(stage) == "Y"
    z_up = np.array([(1, 0, 0), (0, 0, 1), (0, -1, 0)]) * UsdGeom.GetStageMetersPerUnit(stage)
    liquid = UsdGeom.Mesh(stage.GetPrimAtPath("/World/Liquid"))
    assert UsdShade.MaterialBindingAPI(liquid).ComputeBoundMaterial()[0]
    crate = next(prim for prim in stage.GetPrimAtPath("/World/Solids").GetChildren() if "crate" in prim.GetName())
    frames = [
        describe(
            code / stage.GetTimeCodesPerSecond(),
            np.array(liquid.GetPointsAttr().Get(code)) @ z_up,
            np.array(liquid.GetFaceVertexIndicesAttr().Get(code)),
            np.array(liquid.GetVelocitiesAttr().Get(code)),
            np.array(liquid.GetDisplayColorAttr().Get(code)),
            np.array(UsdGeom.Xformable(crate).ComputeLocalToWorldTransform(code).ExtractTranslation()) @ z_up,
            len(UsdGeom.Points(stage.GetPrimAtPath("/World/Whitewater")).GetPointsAttr().Get(code)),
        )
        for code in range(int(stage.GetStartTimeCode()), int(stage.GetEndTimeCode()) + 1)
    ]
    return {"kinds": kinds_of([prim.GetName() for prim in stage.Traverse()]), "frames": frames}


def with_blender(file):
    import bpy

    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.wm.usd_import(filepath=file)
    scene = bpy.context.scene
    frames = []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        graph = bpy.context.evaluated_depsgraph_get()
        liquid = scene.objects["Liquid"].evaluated_get(graph)
        mesh = liquid.data
        frames.append(
            describe(
                frame * scene.render.fps_base / scene.render.fps,
                np.array([liquid.matrix_world @ vertex.co for vertex in mesh.vertices]),
                np.array([loop.vertex_index for loop in mesh.loops]),
                np.array([item.vector for item in mesh.attributes["velocity"].data]),
                np.array([item.color for item in mesh.attributes["displayColor"].data]),
                next(item for item in scene.objects if "crate" in item.name)
                .evaluated_get(graph)
                .matrix_world.translation,
                len(scene.objects["Whitewater"].evaluated_get(graph).data.points),
            )
        )
    return {"kinds": kinds_of([item.name for item in scene.objects]), "frames": frames}


stage_file, result, reader = sys.argv[sys.argv.index("--") + 1 :]
Path(result).write_text(json.dumps((with_blender if reader == "blender" else with_usd_core)(stage_file)))
