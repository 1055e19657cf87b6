"""What an artist sets, on objects and in the preferences."""
# Blender reads its properties from annotations.
# mypy: disable-error-code="valid-type, misc"

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

ROLES = (
    ("NONE", "None", "The liquid does not meet it"),
    ("DOMAIN", "Domain", "Its bounding box is the tank"),
    ("FILL", "Fill", "Liquid on the first frame"),
    ("EMITTER", "Emitter", "Gives liquid: the area of its outline times its speed"),
    ("DRAIN", "Drain", "Removes the liquid that enters it"),
    ("SOLID", "Solid", "An obstacle, which may move and deform"),
)
SIDES = [(side, side, "") for side in ("-X", "+X", "-Y", "+Y", "-Z", "+Z")]
PRESETS = [(name, name.title(), "") for name in ("water", "oil", "honey", "milk", "wine", "chocolate", "seawater")]


def show_role(role: "Role", _context: bpy.types.Context) -> None:
    is_region = role.kind not in ("NONE", "SOLID")
    role.id_data.hide_render = is_region
    role.id_data.display_type = "WIRE" if is_region else "TEXTURED"


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    program: StringProperty(name="Program", subtype="FILE_PATH", default="meniscus")

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "program")


class Role(bpy.types.PropertyGroup):
    kind: EnumProperty(name="Role", items=ROLES, update=show_role, options=set())

    resolution: IntProperty(name="Resolution", description="Cells along the longest side", default=64, min=4)
    preset: EnumProperty(name="Liquid", items=PRESETS)
    open: EnumProperty(name="Open sides", items=SIDES, options={"ENUM_FLAG"})
    whitewater: BoolProperty(name="Whitewater")
    preroll: FloatProperty(name="Pre-roll", description="Seconds simulated before the first frame", min=0)
    time_scale: FloatProperty(name="Time scale", description="Below 1 is slow motion", default=1, min=0.001)
    seed: IntProperty(name="Seed", min=0)
    folder: StringProperty(name="Folder", subtype="DIR_PATH", default="//meniscus")

    use_color: BoolProperty(name="Own colour")
    color: FloatVectorProperty(
        name="Colour", description="Of a layer 5 cm deep", subtype="COLOR", default=(0.3, 0.6, 0.9), min=0, max=1
    )
    velocity: FloatVectorProperty(name="Velocity", subtype="VELOCITY")
    noise: FloatProperty(name="Noise", description="Eddies, as a share of the speed", min=0, max=1)
    direction: FloatVectorProperty(
        name="Direction", description="In the object's own axes", subtype="XYZ", default=(0, 0, -1)
    )
    speed: FloatProperty(name="Speed", description="It may be animated", unit="VELOCITY", default=1, min=0)
    inherit_velocity: FloatProperty(name="Inherit velocity", default=1, min=0, max=1)
    use_frames: BoolProperty(name="Only between frames")
    start: IntProperty(name="Start", default=1)
    stop: IntProperty(name="Stop", default=50)

    is_free: BoolProperty(name="Floats", description="The liquid moves it, and its animation is not used")
    density: FloatProperty(name="Density", description="kg/m³; water has 1,000", default=500, min=0.001)
