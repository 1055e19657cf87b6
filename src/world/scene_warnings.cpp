#include "world/scene_warnings.h"

#include <fmt/core.h>

#include <optional>

#include "base/vectors.h"

namespace meniscus {
namespace {

using glm::dvec3;
using Remark = std::optional<std::string>;

double largestOf(dvec3 sides) { return max(sides.x, max(sides.y, sides.z)); }

bool missesDomain(const Bounds& bounds, vec3 extent) {
  return any(greaterThanEqual(bounds.low, extent)) || any(greaterThanEqual(vec3(0), bounds.high));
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
bool isBuried(Device& device, const Emitter& emitter, const Setup& setup) {
  const dvec3 direction = normalize(toVector(emitter.direction));
  const Shape mouth{.kind = ShapeKind::cylinder,
                    .position = emitter.position,
                    .rotation = {glm::degrees(std::acos(direction.y)),
                                 glm::degrees(std::atan2(direction.x, direction.z)), 0},
                    .radius = std::max(emitter.radius, setup.cell() / 2),
                    .height = setup.cell()};
  return Seeding(device, setup.container(), ShapeSet(device, {&mouth, 1}, setup.cell())).count() == 0;
}

Remark remarkOnEmitter(Device& device, const Emitter& emitter, const Setup& setup) {
  const Scene& scene = setup.scene();
  if (emitter.start >= scene.time.duration)
    return fmt::format("starts at {} s, and the scene ends at {} s", emitter.start, scene.time.duration);
  // The count is 1 and what flows, and the first particle needs half of one.
  if (Nozzle(emitter, setup.cell()).mostParticlesUntil(scene.time.duration) < 1.5)
    return "gives less than one particle; raise its radius or speed, or let it flow for longer";
  if (!emitter.keyframes.empty()) return {};

  const vec3 direction = normalize(toVector(emitter.direction));
  const vec3 reach = float(emitter.radius / setup.cell()) * sqrt(max(1.0f - direction * direction, 0.0f));
  const vec3 centre = setup.inCells(emitter.position);
  if (missesDomain(growBounds({centre - reach, centre + reach}, 1e-3f), setup.container().extent))
    return "is outside the domain, so it adds no liquid";
  if (isBuried(device, emitter, setup)) return "starts inside a solid, where it adds no liquid";
  return {};
}

}  // namespace

std::vector<std::string> warningsAbout(Device& device, const Scene& scene, const Setup& setup) {
  std::vector<std::string> warnings;
  const auto note = [&](const char* table, std::size_t index, const Remark& remark) {
    if (remark) warnings.push_back(fmt::format("{}[{}] {}", table, index, *remark));
  };

  for (std::size_t fill = 0; fill < scene.fills.size(); ++fill)
    note("fill", fill, remarkOnScale(scene.fills[fill].shape, scene.domain));
  for (const uint fill : setup.idleFills()) {
    note("fill", fill,
         "adds no liquid: it is outside the domain, inside a solid or a later fill, or far thinner than a "
         "cell");
  }

  uint placed = 0;  // The set-up has the planes last.
  for (std::size_t index = 0; index < scene.solids.size(); ++index) {
    const Solid& solid = scene.solids[index];
    if (solid.shape.kind == ShapeKind::plane) continue;
    const uint place = placed++;
    if (solid.decor) continue;
    note("solid", index, remarkOnScale(solid.shape, scene.domain));
    if (setup.bodies().moves(place) || !missesDomain(setup.solids().bounds(place), setup.container().extent))
      continue;
    const std::string name = solid.name.empty() ? "" : fmt::format("(\"{}\") ", solid.name);
    note("solid", index,
         name + "is outside the domain, so the liquid cannot touch it; if that is meant, set decor = true");
  }

  for (std::size_t emitter = 0; emitter < scene.emitters.size(); ++emitter)
    note("emitter", emitter, remarkOnEmitter(device, scene.emitters[emitter], setup));
  return warnings;
}

}  // namespace meniscus
