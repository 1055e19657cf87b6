"""Writes the marked objects as a Meniscus scene."""

import json
import math
import shutil
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from meniscus_bake.motion import Motion, y_up

Table = dict[str, Any]
SIDES = {"-X": "-x", "+X": "+x", "-Y": "+z", "+Y": "-z", "-Z": "-y", "+Z": "+y"}
FIRST_LINE = "# Written by the Blender add-on, which replaces this folder at each bake.\n"


def toml_of(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml_of(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + "".join(f"  {toml_of(item)},\n" for item in value) + "]"
    return json.dumps(value, ensure_ascii=False)


def document_of(tables: dict[str, Table | list[Table]]) -> str:
    text = FIRST_LINE
    for name, value in tables.items():
        for table in value if isinstance(value, list) else [value]:
            text += f"\n[[{name}]]\n" if isinstance(value, list) else f"\n[{name}]\n"
            text += "".join(f"{key} = {toml_of(item)}\n" for key, item in table.items())
    return text


def domain_of(scene: bpy.types.Scene) -> bpy.types.Object:
    domains = [item for item in scene.objects if item.meniscus.kind == "DOMAIN"]
    if len(domains) != 1:
        raise ValueError(f"one object must be the domain, and {len(domains)} are")
    return domains[0]


def unit_of(scene: bpy.types.Scene) -> float:
    return float(scene.unit_settings.scale_length if scene.unit_settings.system != "NONE" else 1)


def color_keys(role: bpy.types.PropertyGroup) -> Table:
    return {"color": list(role.color)} if role.use_color else {}


def keyframe_keys(frames: list[Table], fps: float) -> Table:
    if all(frame == frames[0] for frame in frames):
        return {}
    return {"keyframes": [{"time": number / fps, **frame} for number, frame in enumerate(frames)]}


def domain_table(scene: bpy.types.Scene, domain: bpy.types.Object) -> Table:
    corners = np.array([y_up(domain.matrix_world @ Vector(corner), unit_of(scene)) for corner in domain.bound_box])
    size = np.ptp(corners, axis=0)
    return {
        "origin": corners.min(0).tolist(),
        "size": size.tolist(),
        "cell": float(size.max()) / domain.meniscus.resolution,
        "gravity": y_up(scene.gravity, unit_of(scene) * scene.use_gravity),
        "open": sorted(SIDES[side] for side in domain.meniscus.open),
    }


def camera_frame(scene: bpy.types.Scene) -> Table:
    matrix = scene.camera.matrix_world
    corner = scene.camera.data.view_frame(scene=scene)[0]
    ahead = (matrix.to_3x3() @ Vector((0, 0, -1))).normalized()
    return {
        "position": y_up(matrix.translation, unit_of(scene)),
        "target": y_up(
            matrix.translation + ahead * (domain_of(scene).location - matrix.translation).length, unit_of(scene)
        ),
        "fov": 2 * math.degrees(math.atan(abs(corner.y / corner.z))),
    }


def role_keys(motion: Motion, fps: float, first_frame: int) -> Table:
    role = motion.item.meniscus
    if role.kind == "FILL":
        return {"velocity": y_up(role.velocity, motion.unit), "noise": role.noise, **color_keys(role)}
    if role.kind == "SOLID":
        keys = {"density": role.density} if role.is_free else keyframe_keys(motion.poses, fps)
        return {"name": motion.item.name, **keys}
    window = {"start": max(role.start - first_frame, 0) / fps, "stop": max(role.stop - first_frame, 0) / fps}
    keys = window if role.use_frames else {}
    if role.kind == "DRAIN":
        return keys | keyframe_keys(motion.poses, fps)
    keys |= {"noise": role.noise, "inherit_velocity": role.inherit_velocity, **motion.jets[0], **color_keys(role)}
    return keys | keyframe_keys([pose | jet for pose, jet in zip(motion.poses, motion.jets, strict=True)], fps)


def follow(scene: bpy.types.Scene, motions: list[Motion]) -> tuple[Table, list[Table]]:
    """Plays the scene to fill the motions. Returns the domain, and the camera's frames."""
    shown = scene.frame_current
    cameras = []
    try:
        scene.frame_set(scene.frame_start)
        domain = domain_table(scene, domain_of(scene))
        for frame in range(scene.frame_start, scene.frame_end + 1):
            scene.frame_set(frame)
            graph = bpy.context.evaluated_depsgraph_get()
            for motion in motions:
                role = motion.item.meniscus
                if frame == scene.frame_start or not (role.kind == "FILL" or (role.kind == "SOLID" and role.is_free)):
                    motion.add_frame(graph)
            if scene.camera is not None and scene.camera.type == "CAMERA" and scene.camera.data.type == "PERSP":
                cameras.append(camera_frame(scene))
    finally:
        scene.frame_set(shown)
    return domain, cameras


def write_scene(scene: bpy.types.Scene, folder: Path) -> Path:
    """Into a folder of its own. Raises ValueError for a scene that cannot be baked."""
    role = domain_of(scene).meniscus
    motions = [Motion(item, unit_of(scene)) for item in scene.objects if item.meniscus.kind not in ("NONE", "DOMAIN")]
    domain, cameras = follow(scene, motions)

    file = folder / "scene.toml"
    if file.exists() and file.read_text(encoding="utf-8").startswith(FIRST_LINE):
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    file.write_text(FIRST_LINE, encoding="utf-8")

    playback = scene.render.fps / scene.render.fps_base
    fps = playback / role.time_scale
    # A little over, so that rounding does not drop the last frame.
    duration = (scene.frame_end - scene.frame_start + 0.01) / fps
    size = [scene.render.resolution_x, scene.render.resolution_y]
    tables: dict[str, Any] = {
        "domain": domain,
        "time": {"duration": duration, "fps": fps, "preroll": role.preroll, "seed": role.seed},
        "liquid": {"preset": role.preset, **color_keys(role)},
        "whitewater": {"enabled": role.whitewater},
        "render": {
            "playback": playback,
            "size": [max(side * scene.render.resolution_percentage // 100, 1) for side in size],
        },
    }
    if cameras:
        tables["camera"] = cameras[0] | keyframe_keys(cameras, fps)
    for number, motion in enumerate(motions):
        keys = motion.write_shape(folder, f"object{number}") | role_keys(motion, fps, scene.frame_start)
        tables.setdefault(motion.item.meniscus.kind.lower(), []).append(keys)
    file.write_text(document_of(tables), encoding="utf-8")
    return file
