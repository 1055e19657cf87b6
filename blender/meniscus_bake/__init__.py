"""Simulates a Blender scene's liquid with Meniscus. docs/blender.md says how to install and use it."""

import addon_utils
import bpy

from meniscus_bake import bake, panel, settings

bl_info = {
    "name": "Meniscus",
    "description": "Mark objects as domain, fill, emitter, drain or solid, and bake their liquid",
    "blender": (3, 4, 0),
    "location": "Properties > Physics > Meniscus",
    "category": "Physics",
}

CLASSES = (settings.Preferences, settings.Role, bake.Bake, bake.Cancel, panel.Panel)


def register() -> None:
    # It plays what is baked.
    if "meniscus_import" not in bpy.context.preferences.addons:
        addon_utils.enable("meniscus_import", default_set=True)
    for kind in CLASSES:
        bpy.utils.register_class(kind)
    bpy.types.Object.meniscus = bpy.props.PointerProperty(type=settings.Role)


def unregister() -> None:
    del bpy.types.Object.meniscus
    for kind in reversed(CLASSES):
        bpy.utils.unregister_class(kind)
