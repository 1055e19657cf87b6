#include "io/export/usd_clip.h"

#include <map>

#include "io/export/solid_meshes.h"
#include "io/export/usd_text.h"
#include "view/camera_rig.h"

namespace meniscus {
namespace {

using Vectors = std::vector<std::array<float, 3>>;

class AttributeList {
 public:
  explicit AttributeList(double speed) : speed_(speed) {}

  void add(const std::string& prim, const char* type, const std::string& name, std::string value) {
    list.push_back({prim, type, name, std::move(value), name.starts_with("primvars:") || name == "normals"});
  }

  void addMotion(const std::string& prim, const Vectors& positions, const Vectors& velocities,
                 float margin = 0) {
    Bounds bounds = positions.empty() ? Bounds{} : emptyBounds();
    for (const auto& position : positions)
      bounds = mergeBounds(bounds, growBounds({toVector(position), toVector(position)}, margin));
    add(prim, "float3[]", "extent", fmt::format("[{}, {}]", usdOf(bounds.low), usdOf(bounds.high)));
    add(prim, "point3f[]", "points", usdOf(positions, 8));
    add(prim, "vector3f[]", "velocities", usdOf(velocities, 5, speed_));
  }

  void addMesh(const std::string& prim, const SurfaceMesh& mesh, bool withFaces = true) {
    addMotion(prim, mesh.positions, mesh.velocities);
    add(prim, "normal3f[]", "normals", usdOf(mesh.normals));
    if (!withFaces) return;
    add(prim, "int[]", "faceVertexCounts", usdOf(std::vector(mesh.triangles.size(), 3)));
    add(prim, "int[]", "faceVertexIndices", usdCornersOf(mesh.triangles));
  }

  void addTraits(const std::string& prim, const SurfaceMesh& mesh, bool hasColors) {
    if (hasColors) add(prim, "color3f[]", "primvars:displayColor", usdOf(mesh.colors));
    add(prim, "float3[]", "primvars:vorticity", usdOf(mesh.vorticities));
    add(prim, "float[]", "primvars:age", usdOf(mesh.ages));
    add(prim, "int[]", "primvars:source", usdOf(mesh.sources));
  }

  void addPoints(const std::string& prim, const Points& points, glm::dvec3 zero, float width) {
    Vectors positions;
    for (const auto& [x, y, z] : points.positions.points)
      positions.push_back({float(x - zero.x), float(y - zero.y), float(z - zero.z)});
    addMotion(prim, positions, points.velocities, width / 2);
    add(prim, "float[]", "widths", usdOf(std::vector(positions.size(), width)));
    for (const auto& [name, values] : points.attributes) {
      if (name == "id") add(prim, "int64[]", "ids", usdOf(std::get<std::vector<uint>>(values)));
      if (name == "kind") add(prim, "int[]", "primvars:kind", usdOf(std::get<std::vector<uint>>(values)));
      if (name == "age" || name == "size")
        add(prim, "float[]", "primvars:" + name, usdOf(std::get<std::vector<float>>(values)));
    }
  }

  std::vector<UsdAttribute> list;

 private:
  double speed_;
};

void addCamera(const WorldState& world, AttributeList& attributes) {
  const auto [width, height] = world.compiled.scene().render.size;
  const Lens lens = CameraRig(world.compiled).lensAt(world.simulation.time, 0, {width, height});
  const vec3 right = normalize(lens.right);
  const vec3 up = -normalize(lens.down);
  attributes.add("Camera", "matrix4d", "xformOp:transform",
                 usdOf(mat3(right, up, cross(right, up)), glm::dvec3(lens.position) * world.compiled.cell()));
  attributes.add("Camera", "float", "focalLength",
                 fmt::format("{:.7g}", usdFilmHeight / (length(lens.down) * double(height))));
}

}  // namespace

std::vector<UsdAttribute> usdAttributesOf(const WorldState& world, const UsdFrame& frame) {
  const CompiledScene& compiled = world.compiled;
  const bool hasColors = (world.simulation.solver.particles().sourceStreams().carried & carriesDye) != 0;
  AttributeList attributes(frame.speed);
  attributes.addMesh("Liquid", frame.liquid);
  attributes.addTraits("Liquid", frame.liquid, hasColors);
  if (frame.sea) attributes.addMesh("Sea", *frame.sea);
  if (frame.whitewater)
    attributes.addPoints("Whitewater", *frame.whitewater, compiled.zero(), float(compiled.cell() / 5));
  if (frame.particles) {
    attributes.addPoints("Particles", *frame.particles, compiled.zero(), float(compiled.cell() / 2));
    attributes.addTraits("Particles", frame.particles->traits, hasColors);
  }
  for (uint solid = 0; solid < compiled.scene().solids.size(); ++solid) {
    if (!compiled.bodies().moves(solid)) continue;
    const std::string prim = "Solids/" + primNameOf(compiled.scene(), solid);
    const PlacedShape& placed = compiled.solids().poses()[solid];
    attributes.add(prim, "matrix4d", "xformOp:transform",
                   usdOf(placed.worldFromShape, glm::dvec3(placed.position) * compiled.cell()));
    if (const DeformingMesh* mesh = compiled.solids().deforming(solid))
      attributes.addMesh(prim, solidMeshOf(*mesh, compiled.cell(), world.simulation.time), false);
  }
  addCamera(world, attributes);
  return std::move(attributes.list);
}

std::string usdClipOf(const std::vector<UsdAttribute>& attributes, std::optional<int> frame) {
  std::map<std::string, std::string> bodies;
  for (const auto& [prim, type, name, value, isByVertex] : attributes)
    bodies[prim] += frame ? fmt::format("    {} {}.timeSamples = {{{}: {}}}\n", type, name, *frame, value)
                          : fmt::format("    {} {}\n", type, name);
  std::string text = "#usda 1.0\n\nover \"World\" {\n";
  std::string solids;
  for (const auto& [prim, body] : bodies)
    (prim.starts_with("Solids/") ? solids : text) +=
        fmt::format("  over \"{}\" {{\n{}  }}\n", prim.substr(prim.find('/') + 1), body);
  return text + "  over \"Solids\" {\n" + solids + "  }\n}\n";
}

}  // namespace meniscus
