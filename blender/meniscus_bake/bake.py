"""The Bake and Cancel buttons, and what a finished bake adds to the scene."""

import time
from pathlib import Path
from typing import cast

import bpy
import meniscus_import

from meniscus_bake.job import Job
from meniscus_bake.scene_file import domain_of, unit_of, write_scene

MARK = "meniscus_baked"


def add_free_bodies(scene: bpy.types.Scene, collection: bpy.types.Collection, folder: Path) -> None:
    """Copies, so that each original stays where the next bake starts it."""
    manifest = meniscus_import.read_manifest(folder)
    for index, solid in enumerate(manifest["solids"]):
        original = scene.objects.get(solid["name"])
        if original is None or not original.meniscus.is_free:
            continue
        copy = original.copy()
        copy.name = f"{original.name} afloat"
        copy.meniscus.kind = "NONE"
        copy.animation_data_clear()
        copy.parent = None
        copy.scale = original.matrix_world.decompose()[2]
        collection.objects.link(copy)
        poses = {scene.frame_start + frame["frame"]: frame["solids"][index] for frame in manifest["frames"]}
        meniscus_import.animate(copy, poses, unit_of(scene))
        original.hide_render = True


def show_result(scene: bpy.types.Scene, folder: Path) -> None:
    """In place of the last bake's objects. The liquid keeps its material unless a colour has changed."""
    collection = scene.get(MARK)
    if collection is None:
        collection = scene[MARK] = bpy.data.collections.new("Meniscus")
    if collection.name not in scene.collection.children:
        scene.collection.children.link(collection)
    before = [item for item in collection.objects if MARK in item]
    looks = {item[MARK]: item.active_material for item in before}
    for item in before:
        bpy.data.objects.remove(item)

    others = set(collection.objects)
    meniscus_import.add_liquid(collection, folder, scene.frame_start, unit_of(scene))
    colors = str(
        [
            meniscus_import.read_manifest(folder)["color"],
            sorted(item.name for item in scene.objects if item.meniscus.kind != "NONE" and item.meniscus.use_color),
        ]
    )
    for item in set(collection.objects) - others:
        item[MARK] = item["meniscus_files"]
        item["meniscus_folder"] = bpy.path.relpath(str(folder)) if bpy.data.filepath else str(folder)
        if item.active_material is not None:
            item.active_material[MARK] = colors
            if (kept := looks.get(item[MARK])) is not None and kept.get(MARK, colors) == colors:
                item.active_material = kept
    add_free_bodies(scene, collection, folder)
    for item in set(collection.objects) - others:
        item[MARK] = item.get(MARK, item.name)
    scene.render.use_lock_interface = True
    scene.frame_set(scene.frame_current)


def start_job(context: bpy.types.Context) -> Job:
    scene = context.scene
    chosen = domain_of(scene).meniscus.folder
    if chosen.startswith("//") and not bpy.data.filepath:
        raise ValueError("save the file first, or give the domain a folder that is not relative to it")
    folder = Path(bpy.path.abspath(chosen)).absolute()
    program = bpy.path.abspath(context.preferences.addons[__package__].preferences.program)
    file = write_scene(scene, folder / "from_blender")
    try:
        return Job(program, file, folder, scene.frame_end - scene.frame_start + 1)
    except OSError as error:
        raise ValueError(f"{error}. Choose the program in the add-on's preferences") from error


class Bake(bpy.types.Operator):  # type: ignore[misc]
    """Simulate the marked objects over the scene's frames, and show the liquid"""

    bl_idname = "meniscus.bake"
    bl_label = "Bake"
    bl_options = {"UNDO"}
    job = cast("Job | None", None)  # An annotation would be taken for a property.

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return Bake.job is None

    def start(self, context: bpy.types.Context) -> "Job | None":
        try:
            Bake.job = start_job(context)
        except (OSError, ValueError) as error:
            self.report({"ERROR"}, f"Cannot bake: {error}")
        return Bake.job

    def finish(self, scene: bpy.types.Scene, job: Job) -> set[str]:
        Bake.job = None
        for warning in job.messages("warning"):
            self.report({"WARNING"}, warning)
        if job.is_cancelled:
            return {"CANCELLED"}
        if job.process.returncode != 0:
            self.report({"ERROR"}, "\n".join(job.messages("error")) or f"Meniscus stopped; see {job.log}")
            return {"CANCELLED"}
        show_result(scene, job.folder / "export")
        return {"FINISHED"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        """A script's call waits for the end."""
        if (job := self.start(context)) is None:
            return {"CANCELLED"}
        while job.is_running():
            time.sleep(0.1)
        return self.finish(context.scene, job)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if self.start(context) is None:
            return {"CANCELLED"}
        self.scene_name = context.scene.name
        self.timer = context.window_manager.event_timer_add(0.5, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        job = Bake.job
        assert job is not None
        if event.type == "ESC":
            job.cancel()
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        for area in context.screen.areas:
            area.tag_redraw()
        if job.is_running():
            context.workspace.status_text_set(f"{job.progress()}. Esc cancels")
            return {"PASS_THROUGH"}
        context.workspace.status_text_set(None)
        context.window_manager.event_timer_remove(self.timer)
        return self.finish(bpy.data.scenes.get(self.scene_name, context.scene), job)

    def cancel(self, _context: bpy.types.Context) -> None:
        """Blender closes, or opens another file."""
        if Bake.job is not None:
            Bake.job.cancel()
        Bake.job = None


class Cancel(bpy.types.Operator):  # type: ignore[misc]
    """Stop the bake. The last result stays"""

    bl_idname = "meniscus.cancel"
    bl_label = "Cancel"

    def execute(self, _context: bpy.types.Context) -> set[str]:
        if Bake.job is not None:
            Bake.job.cancel()
        return {"FINISHED"}
