#include "io/export/usd_stage.h"

#include "core/vectors.h"
#include "io/export/solid_meshes.h"
#include "io/export/timeline.h"
#include "io/export/usd_text.h"
#include "render/lights/lights.h"
#include "render/spectrum/measured_optics.h"

namespace meniscus {
namespace {

using glm::dvec3;

constexpr const char* transformOrder = "    uniform token[] xformOpOrder = [\"xformOp:transform\"]\n";

struct Look {
  dvec3 color{1};
  double roughness = 1;
  double opacity = 1;
  double metallic = 0;
  double index = 1.5;
  dvec3 emission{0};
  bool hasVertexColors = false;
};

std::string materialOf(const std::string& name, const Look& look) {
  const std::string path = "/World/Materials/" + name;
  return fmt::format(R"(  def Material "{0}" {{
    token outputs:surface.connect = <{1}/Surface.outputs:surface>
    def Shader "Surface" {{
      uniform token info:id = "UsdPreviewSurface"
      color3f inputs:diffuseColor{2}
      color3f inputs:emissiveColor = {3}
      float inputs:roughness = {4}
      float inputs:opacity = {5}
      float inputs:metallic = {6}
      float inputs:ior = {7}
      token outputs:surface
    }}
{8}  }}
)",
                     name, path,
                     look.hasVertexColors ? fmt::format(".connect = <{}/Colors.outputs:result>", path)
                                          : " = " + usdOf(look.color),
                     usdOf(look.emission), look.roughness, look.opacity, look.metallic, look.index,
                     look.hasVertexColors ? R"(    def Shader "Colors" {
      uniform token info:id = "UsdPrimvarReader_float3"
      string inputs:varname = "displayColor"
      float3 outputs:result
    }
)"
                                          : "");
}

constexpr double leastOpacity = 0.15;  // Or a viewport would not show it.

Look lookOf(const Liquid& liquid, bool hasVertexColors) {
  return {.color = exp(-colorDepth * toVector(absorptionOf(liquid))),
          .roughness = 0,
          .opacity = std::max(1 - std::exp(-colorDepth * liquid.scattering), leastOpacity),
          .index = liquid.index.value_or(1.333),
          .hasVertexColors = hasVertexColors};
}

Look lookOf(const Solid& solid) {
  const bool isMetal = solid.material == Material::metal;
  if (solid.material == Material::glass)
    return {.color = exp(-colorDepth * toVector(solid.glass.absorption)),
            .roughness = 0,
            .opacity = leastOpacity,
            .index = solid.glass.index.value_or(glassIndex(solid.glass.kind, 589))};
  if (solid.material == Material::emissive)
    return {.color = dvec3(0), .emission = solid.intensity * toVector(solid.color)};
  return {.color = toVector(solid.color),
          .roughness = solid.paint.roughness.value_or(isMetal ? 0 : 1),
          .metallic = isMetal ? 1.0 : 0.0};
}

class Prims {
 public:
  Prims(const WorldState& world, const std::vector<UsdAttribute>& attributes)
      : world_(&world), scene_(&world.compiled.scene()), attributes_(&attributes) {}

  std::string text() const {
    const bool hasColors = std::ranges::count(*attributes_, "primvars:displayColor", &UsdAttribute::name) > 0;
    std::string materials = materialOf("Liquid", lookOf(scene_->liquid, hasColors)) +
                            materialOf("Sea", lookOf(scene_->liquid, false)) + materialOf("Whitewater", {});
    std::string solids;
    for (uint solid = 0; solid < scene_->solids.size(); ++solid) {
      materials += materialOf("Of" + primNameOf(*scene_, solid), lookOf(scene_->solids[solid]));
      solids += solidOf(solid);
    }
    std::string liquid;
    for (const auto& [type, name, material] : {std::tuple("Mesh", "Liquid", "Liquid"),
                                               {"Mesh", "Sea", "Sea"},
                                               {"Points", "Whitewater", "Whitewater"},
                                               {"Points", "Particles", "Liquid"}}) {
      if (!declarationsOf(name).empty()) liquid += gprimOf(type, name, material, declarationsOf(name));
    }
    return liquid + "  def Scope \"Solids\" {\n" + solids + "  }\n" + camera() +
           "  def Scope \"Lights\" {\n" + lights() + "  }\n  def Scope \"Materials\" {\n" + materials +
           "  }\n";
  }

 private:
  std::string declarationsOf(const std::string& prim) const {
    std::string text;
    for (const UsdAttribute& attribute : *attributes_) {
      if (attribute.prim == prim)
        text += fmt::format("    {} {}{}\n", attribute.type, attribute.name,
                            attribute.isByVertex ? " (interpolation = \"vertex\")" : "");
    }
    return text;
  }

  static std::string gprimOf(const std::string& type, const std::string& name, const std::string& material,
                             const std::string& body) {
    return fmt::format(
        "  def {} \"{}\" (prepend apiSchemas = [\"MaterialBindingAPI\"]) {{\n    rel material:binding = "
        "</World/Materials/{}>\n{}{}  }}\n",
        type, name, material, type == "Mesh" ? "    uniform token subdivisionScheme = \"none\"\n" : "", body);
  }

  std::string solidOf(uint index) const {
    const CompiledScene& compiled = world_->compiled;
    const Solid& solid = scene_->solids[index];
    const std::string name = primNameOf(*scene_, index);
    const DeformingMesh* deforming = compiled.solids().deforming(index);
    const SurfaceMesh mesh = deforming != nullptr ? solidMeshOf(*deforming, compiled.cell(), 0)
                                                  : solidMeshOf(solid.shape, compiled.cell(),
                                                                length(toVector(scene_->domain.size)));
    std::string body =
        declarationsOf("Solids/" + name) + transformOrder +
        fmt::format("    int[] faceVertexCounts = {}\n    int[] faceVertexIndices = {}\n",
                    usdOf(std::vector(mesh.triangles.size(), 3)), usdCornersOf(mesh.triangles));
    if (deforming == nullptr) {
      Bounds bounds = emptyBounds();
      for (const auto& position : mesh.positions)
        bounds = mergeBounds(bounds, {toVector(position), toVector(position)});
      body += fmt::format(
          "    float3[] extent = [{}, {}]\n    point3f[] points = {}\n    normal3f[] normals = {} "
          "(interpolation = \"vertex\")\n",
          usdOf(bounds.low), usdOf(bounds.high), usdOf(mesh.positions, 8), usdOf(mesh.normals));
    }
    const PlacedShape& placed = compiled.solids().poses()[index];
    if (!isMoving(solid))
      body += fmt::format("    matrix4d xformOp:transform = {}\n",
                          usdOf(placed.worldFromShape, dvec3(placed.position) * compiled.cell()));
    if (!solid.visible) body += "    token visibility = \"invisible\"\n";
    return gprimOf("Mesh", name, "Of" + name, body);
  }

  std::string camera() const {
    const double shutter = scene_->camera.shutter / 2;
    return fmt::format(
        "  def Camera \"Camera\" {{\n{}{}    float horizontalAperture = {}\n    float verticalAperture = {}\n"
        "    float2 clippingRange = ({}, {})\n    double shutter:open = {}\n    double shutter:close = {}\n  "
        "}}\n",
        declarationsOf("Camera"), transformOrder,
        usdFilmHeight * scene_->render.size[0] / scene_->render.size[1], usdFilmHeight, scene_->domain.cell,
        1e5 * scene_->domain.cell, 0 - shutter, shutter);
  }

  static std::string lightOf(const char* type, const std::string& name, dvec3 light,
                             const std::string& body) {
    const double intensity = std::max({light.x, light.y, light.z, 1e-9});
    return fmt::format(
        "  def {} \"{}\"{} {{\n    color3f inputs:color = {}\n    float inputs:intensity = {}\n{}  }}\n",
        type, name,
        body.find("shaping") != std::string::npos ? " (prepend apiSchemas = [\"ShapingAPI\"])" : "",
        usdOf(light / intensity), intensity, body);
  }

  /// A USD light shines along -z. Lasers have no such light.
  std::string lampOf(const Lamp& lamp, const std::string& name) const {
    const double cell = scene_->domain.cell;
    const std::string pose = fmt::format(
        "    matrix4d xformOp:transform = {}\n{}",
        usdOf(mat3(lamp.axes[0], -lamp.axes[1], -lamp.axes[2]), dvec3(lamp.position) * cell), transformOrder);
    const double radius = std::sqrt(areaOf(lamp) / pi);
    if (lamp.kind == sunLamp)
      return lightOf("DistantLight", name, lamp.color,
                     fmt::format("{}    float inputs:angle = {}\n    bool inputs:normalize = 1\n", pose,
                                 glm::degrees(2 * radius)));
    if (lamp.kind == areaLamp)
      return lightOf("RectLight", name, lamp.color,
                     fmt::format("{}    float inputs:width = {}\n    float inputs:height = {}\n", pose,
                                 2 * cell * lamp.halfSize.x, 2 * cell * lamp.halfSize.y));
    if (lamp.kind == laserLamp) return "";
    const std::string cone =
        lamp.cone.x < -1
            ? ""
            : fmt::format(
                  "    float inputs:shaping:cone:angle = {}\n    float inputs:shaping:cone:softness = 0.2\n",
                  glm::degrees(std::acos(lamp.cone.x)));
    return lightOf("SphereLight", name, lamp.color / areaOf(lamp),
                   fmt::format("{}    float inputs:radius = {}\n{}", pose, radius * cell, cone));
  }

  std::string lights() const {
    Device& device = *world_->device;
    const Lights all(device, *scene_, Wavelengths(device, *scene_), world_->compiled.stage());
    dvec3 sky = 0.5f * (all.sky().zenith + all.sky().horizon) + 0.05f * all.sky().clouds;
    const Texels& panorama = all.sky().blurredPanorama;
    for (const vec3 texel : device.download(panorama.colors, panorama.size.x * panorama.size.y))
      sky += texel / float(panorama.size.x * panorama.size.y);
    std::string text = sky == dvec3(0) ? "" : lightOf("DomeLight", "Sky", sky, "");
    for (int number = 0; const LightSource& source : all.sources())
      text += lampOf(source.lamp, fmt::format("Light{}", number++));
    return text;
  }

  const WorldState* world_;
  const Scene* scene_;
  const std::vector<UsdAttribute>* attributes_;
};

}  // namespace

std::string usdStageOf(const WorldState& world, const std::vector<UsdAttribute>& attributes,
                       const std::vector<int>& frames) {
  const Scene& scene = world.compiled.scene();
  std::vector<std::string> active;
  std::vector<std::string> files;
  for (const int frame : frames) {
    active.push_back(fmt::format("({}, {})", frame, files.size()));
    files.push_back(fmt::format("@./{:04}.usda@", frame));
  }
  const int first = frames.empty() ? 0 : frames.front();
  const int last = frames.empty() ? 0 : frames.back();
  return fmt::format(R"(#usda 1.0
(
  defaultPrim = "World"
  metersPerUnit = 1
  upAxis = "Y"
  startTimeCode = {}
  endTimeCode = {}
  timeCodesPerSecond = {:.12g}
  framesPerSecond = {:.12g}
)

def Xform "World" (
  kind = "component"
  clips = {{
    dictionary default = {{
      string primPath = "/World"
      asset manifestAssetPath = @./{}@
      asset[] assetPaths = [{}]
      double2[] active = [{}]
    }}
  }}
) {{
  double3 xformOp:translate = {}
  uniform token[] xformOpOrder = ["xformOp:translate"]
{}}}
)",
                     first, last, exportRate(scene), playbackRate(scene), usdManifestName,
                     fmt::join(files, ", "), fmt::join(active, ", "), usdOf(world.compiled.zero()),
                     Prims(world, attributes).text());
}

}  // namespace meniscus
