#include "sim/scene_warnings.h"

#include <fmt/core.h>

#include <optional>

#include "core/vectors.h"
#include "sim/reach_kernels.h"

namespace meniscus {
namespace {

using glm::dvec3;
using Remark = std::optional<std::string>;

double largestOf(dvec3 sides) { return max(sides.x, max(sides.y, sides.z)); }

bool missesDomain(const Bounds& bounds, const Bounds& domain) {
  return any(greaterThanEqual(bounds.low, domain.high)) || any(greaterThanEqual(domain.low, bounds.high));
}

/// 1 for each shape that reaches into the domain, or comes within about a cell of it.
std::vector<uint> whichReachDomain(Device& device, const ShapeSet& shapes, const Bounds& domain) {
  constexpr int mostBlocks = 48;
  const Buffer<uint> isFound = device.allocate<uint>(shapes.view().count);
  for (uint shape = 0; shape < shapes.view().count; ++shape) {
    const Bounds bounds = shapes.bounds(shape);
    if (missesDomain(bounds, domain)) continue;
    const Bounds region{max(bounds.low, domain.low), min(bounds.high, domain.high)};
    const ivec3 blocks = clamp(ivec3(region.high - region.low), 1, mostBlocks);
    device.run(
        FindShapeArgs{
            .shapes = shapes.view(), .isFound = isFound, .shape = shape, .region = region, .blocks = blocks},
        volumeOf(blocks));
  }
  return device.download(isFound);
}

/// In the file's units.
double lengthOf(const Mesh& mesh) {
  dvec3 low(farAway);
  dvec3 high(-farAway);
  for (const auto& [x, y, z] : mesh.vertices) {
    low = min(low, dvec3(x, y, z));
    high = max(high, dvec3(x, y, z));
  }
  return largestOf(high - low);
}

Remark remarkOnScale(const Shape& shape, const Domain& domain) {
  if (shape.kind != ShapeKind::mesh) return {};
  const double units = lengthOf(*shape.mesh);
  const double room = largestOf(toVector(domain.size));
  const double metres = units * shape.scale;
  if (metres >= domain.cell && metres <= 5 * room) return {};

  const std::string fault =
      fmt::format("is {:.3g} m long, {}", metres,
                  metres > room ? fmt::format("and the domain only {:.3g} m", room) : "less than a cell");
  for (const auto& [unit, scale] :
       {std::pair("metres", 1.0), {"millimetres", 0.001}, {"centimetres", 0.01}, {"inches", 0.0254}}) {
    if (units * scale >= 2 * domain.cell && units * scale <= room)
      return fmt::format("{}; if its file is in {}, set scale = {}", fault, unit, scale);
  }
  return fmt::format("{}; scale = {:.2g} would make it half as long as the domain", fault, room / 2 / units);
}

/// Whether there is no room for liquid just in front of the emitter, at time 0.
bool isBuried(Device& device, const Emitter& emitter, const CompiledScene& compiled) {
  const dvec3 direction = normalize(toVector(emitter.direction));
  const Shape mouth{.kind = ShapeKind::cylinder,
                    .position = emitter.position,
                    .rotation = {glm::degrees(std::acos(direction.y)),
                                 glm::degrees(std::atan2(direction.x, direction.z)), 0},
                    .radius = std::max(emitter.radius, compiled.cell() / 2),
                    .height = compiled.cell()};
  return Seeding(device, compiled.container(), ShapeSet(device, {&mouth, 1}, compiled.cell())).count() == 0;
}

Remark remarkOnEmitter(Device& device, std::size_t index, const CompiledScene& compiled) {
  const Scene& scene = compiled.scene();
  const Emitter& emitter = scene.emitters[index];
  const CompiledEmitter& flow = compiled.emitters()[index];
  if (emitter.start >= scene.time.duration)
    return fmt::format("starts at {} s, and the scene ends at {} s", emitter.start, scene.time.duration);
  // The count is 1 and what flows, and the first particle needs half of one.
  if (flow.mostParticlesBetween(-scene.time.preroll, scene.time.duration) < 1.5)
    return "gives less than one particle; raise its radius or speed, or let it flow for longer";

  if (!emitter.parent.empty()) return {};
  if (emitter.shape && emitter.keyframes.empty() &&
      missesDomain(flow.boundsAt(0), compiled.container().domain))
    return "is outside the domain, so it adds no liquid";
  if (emitter.shape) return remarkOnScale(*emitter.shape, scene.domain);
  const auto radius = float(flow.radius());
  const bool moves = !emitter.keyframes.empty();
  const Bounds reach =
      moves ? growBounds(compiled.boundsOfPath(emitter.position, emitter.keyframes), radius)
            : boundsOf(Inlet{compiled.inCells(emitter.position), toVector(emitter.direction), radius});
  if (missesDomain(growBounds(reach, 1e-3f), compiled.container().domain))
    return "is outside the domain, so it adds no liquid";
  if (!moves && isBuried(device, emitter, compiled)) return "starts inside a solid, where it adds no liquid";
  return {};
}

/// All that a solid may sweep. `place` is its place in the compiled scene.
Bounds reachOf(const Solid& solid, uint place, const CompiledScene& compiled) {
  const PlacedShape& start = compiled.solids().poses()[place];
  if (solid.shape.kind == ShapeKind::plane || isDeforming(solid.shape) || !solid.parent.empty() ||
      toVector(solid.thrust) != dvec3(0))
    return {vec3(-farAway), vec3(farAway)};
  if (!isFree(solid)) {
    const float radius = length(max(start.bounds.high - start.position, start.position - start.bounds.low));
    return growBounds(compiled.boundsOfPath(place), radius);
  }
  const vec3 gravity = toVector(compiled.scene().domain.gravity);
  const vec3 velocity = toVector(solid.velocity);
  return {start.bounds.low + farAway * sign(min(min(gravity, velocity), 0.0f)),
          start.bounds.high + farAway * sign(max(max(gravity, velocity), 0.0f))};
}

bool isBeyondAWall(const Bounds& bounds, const CompiledScene& compiled) {
  const auto isWall = [&](int side) {
    return std::ranges::count(compiled.scene().domain.open, Side(side)) == 0;
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.high[axis] <= compiled.container().domain.low[axis] && isWall(2 * axis)) return true;
    if (bounds.low[axis] >= compiled.container().domain.high[axis] && isWall(2 * axis + 1)) return true;
  }
  return false;
}

Remark remarkOnSolidOutside(const Solid& solid, uint place, const CompiledScene& compiled) {
  const std::string name = solid.name.empty() ? "" : fmt::format("(\"{}\") ", solid.name);
  if (isFree(solid) && isBeyondAWall(compiled.solids().bounds(place), compiled))
    return name + "starts beyond a wall of the domain, which pushes it in; move it, or open that side";
  if (compiled.bodies().moves(place) &&
      !missesDomain(reachOf(solid, place, compiled), compiled.container().domain))
    return {};
  return name + "is outside the domain, so the liquid cannot touch it; if that is meant, set decor = true";
}

class Inspection {
 public:
  Inspection(Device& device, const Scene& scene, const CompiledScene& compiled)
      : device_(&device), scene_(&scene), compiled_(&compiled) {}

  std::vector<std::string> warnings() && {
    inspectFills();
    inspectSolids();
    for (std::size_t index = 0; index < scene_->emitters.size(); ++index)
      note("emitter", index, remarkOnEmitter(*device_, index, *compiled_));
    for (std::size_t index = 0; const Solid& solid : scene_->solids) {
      for (const MeshMaterial& material : solid.paint.fromMesh&& solid.shape.mesh
                                              ? solid.shape.mesh->materials
                                              : std::vector<MeshMaterial>()) {
        if (!material.trouble.empty())
          note("solid", index, "is drawn without one of its textures: " + material.trouble);
      }
      ++index;
    }
    inspectRegions("drain", scene_->drains);
    inspectRegions("force", scene_->forces);
    return std::move(warnings_);
  }

 private:
  void note(const char* table, std::size_t index, const Remark& remark) {
    if (remark) warnings_.push_back(fmt::format("{}[{}] {}", table, index, *remark));
  }

  void inspectFills() {
    for (std::size_t fill = 0; fill < scene_->fills.size(); ++fill)
      note("fill", fill, remarkOnScale(scene_->fills[fill].shape, scene_->domain));
    for (const uint fill : compiled_->idleFills()) {
      note("fill", fill,
           "adds no liquid: it is outside the domain, inside a solid or a later fill, or far thinner than a "
           "cell");
    }
  }

  void inspectSolids() {
    const std::vector<uint> reaches =
        whichReachDomain(*device_, compiled_->solids(), compiled_->container().domain);
    const auto isPlane = [](const Solid& solid) { return solid.shape.kind == ShapeKind::plane; };
    uint nextOther = 0;  // The compiled scene has the planes last.
    uint nextPlane = scene_->solids.size() - std::ranges::count_if(scene_->solids, isPlane);
    for (std::size_t index = 0; index < scene_->solids.size(); ++index) {
      const Solid& solid = scene_->solids[index];
      const uint place = isPlane(solid) ? nextPlane++ : nextOther++;
      if (solid.decor) continue;
      note("solid", index, remarkOnScale(solid.shape, scene_->domain));
      if (reaches[place] == 0) note("solid", index, remarkOnSolidOutside(solid, place, *compiled_));
    }
  }

  template <class Item>
  void inspectRegions(const char* table, const std::vector<Item>& items) {
    const std::vector<Shape> shapes = shapesOf(items);
    if (shapes.empty()) return;
    const std::vector<uint> reaches = whichReachDomain(
        *device_, ShapeSet(*device_, shapes, compiled_->cell()), compiled_->container().domain);
    for (std::size_t index = 0; index < shapes.size(); ++index) {
      note(table, index, remarkOnScale(shapes[index], scene_->domain));
      if (reaches[index] == 0 && items[index].keyframes.empty() && !isDeforming(shapes[index]))
        note(table, index, "is outside the domain, so it does nothing");
    }
  }

  Device* device_;
  const Scene* scene_;
  const CompiledScene* compiled_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> warningsAbout(Device& device, const Scene& scene, const CompiledScene& compiled) {
  return Inspection(device, scene, compiled).warnings();
}

}  // namespace meniscus
