"""The panel in the Physics tab."""

import bpy

from meniscus_bake.bake import Bake, Cancel

SHOWN = {
    "NONE": "",
    "DOMAIN": "resolution preset use_color color open whitewater preroll time_scale seed folder",
    "FILL": "use_color color velocity noise",
    "EMITTER": "use_color color direction speed noise inherit_velocity use_frames start stop",
    "DRAIN": "use_frames start stop",
    "SOLID": "is_free density",
}
SWITCHED_BY = {"color": "use_color", "start": "use_frames", "stop": "use_frames", "density": "is_free"}


class Panel(bpy.types.Panel):  # type: ignore[misc]
    bl_idname = "PHYSICS_PT_meniscus"
    bl_label = "Meniscus"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "physics"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and context.object.type in ("MESH", "CURVE", "FONT", "SURFACE")

    def draw(self, context: bpy.types.Context) -> None:
        role = context.object.meniscus
        self.layout.use_property_split = True
        for name in ("kind", *SHOWN[role.kind].split()):
            if name not in SWITCHED_BY or getattr(role, SWITCHED_BY[name]):
                self.layout.column().prop(role, name)
        if Bake.job is not None:
            self.layout.label(text=Bake.job.progress())
            self.layout.operator(Cancel.bl_idname)
        elif role.kind != "NONE":
            self.layout.operator(Bake.bl_idname)
