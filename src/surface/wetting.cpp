#include "surface/wetting.h"

#include <fmt/format.h>

#include <utility>

#include "geometry/domain_bounds.h"
#include "grid/tile_kernels.h"
#include "liquid/solver.h"
#include "surface/wetting_kernels.h"

namespace meniscus {
namespace {

/// A fixed solid's is cut off at the domain, and a plane's is a thin slab.
Bounds restBoundsOf(const Solid& solid, const ShapeSet& solids, uint index, const Bounds& domain) {
  if (const DeformingMesh* mesh = solids.deforming(index)) {
    Bounds bounds = emptyBounds();
    for (const vec3 vertex : mesh->verticesAt(0)) bounds = mergeBounds(bounds, {vertex, vertex});
    return bounds;
  }
  const bool isPlane = solid.shape.kind == ShapeKind::plane;
  const Bounds own =
      isPlane ? Bounds{{-farAway, 0, -farAway}, {farAway, 0, farAway}} : solids.localBounds(index);
  if (isMoving(solid) && !isPlane) return own;
  Bounds seen = emptyBounds();
  for (int corner = 0; corner < 8; ++corner) {
    const vec3 point =
        pointInShape(solids.poses()[index], mix(domain.low, domain.high, vec3(cornerOfCube(corner))));
    seen = mergeBounds(seen, {point, point});
  }
  return {clamp(seen.low, own.low, own.high), clamp(seen.high, own.low, own.high)};
}

WetGrid gridOver(const Bounds& bounds, float mostNodes, uint first) {
  for (float spacing = 0.5f;; spacing *= 1.1f) {
    const vec3 nodes = floor((bounds.high - bounds.low) / spacing) + 3.0f;
    if (nodes.x * nodes.y * nodes.z <= mostNodes)
      return {bounds.low - 0.5f * spacing, spacing, ivec3(nodes), first};
  }
}

}  // namespace

Wetting::Wetting(Device& device, const Scene& scene, const ShapeSet& solids, const Bounds& floor)
    : device_(&device), solids_(&solids), start_(-scene.time.preroll), dryingTime_(scene.surface.wetness) {
  assign(scene, floor, {});
}

void Wetting::assign(const Scene& scene, const Bounds& floor, const Origins& origins) {
  if (dryingTime_ == 0) return;
  const std::vector<WetGrid> earlier = std::exchange(grids_, {});
  const Buffer<uint> earlierTicks = std::exchange(ticks_, {});
  std::vector<std::pair<WetGrid, uint>> kept;  // With where its nodes now start.
  names_.clear();
  const auto baked = std::ranges::count(scene.solids, false, &Solid::isAdded);
  const float mostNodes = clamp(4e6f / float(baked + 1), 512.0f, 5e5f);
  uint nodes = 0;
  const auto add = [&](bool getsWet, const Bounds& bounds, const std::string& name,
                       std::optional<uint> origin) {
    WetGrid& grid = grids_.emplace_back(getsWet ? gridOver(bounds, mostNodes, nodes) : WetGrid{});
    if (getsWet && origin && earlier[*origin].nodes.x > 0) {
      // The spacing goes with the number of solids, and the bounds with a fixed solid's place.
      const WetGrid& before = earlier[*origin];
      if (distance(before.origin + 0.5f * before.spacing, bounds.low) < 1e-3f) {
        grid = {before.origin, before.spacing, before.nodes, nodes};
        kept.emplace_back(before, nodes);
      }
    }
    names_.push_back("wet." + name);
    nodes += volumeOf(grids_.back().nodes);
  };
  const Bounds domain = scene.sea && !scene.sea->follow.empty() ? growBounds(floor, 1e3f) : floor;
  for (uint index = 0, number = 0; const Solid& solid : scene.solids) {
    add(solid.material == Material::diffuse && !isProp(solid), restBoundsOf(solid, *solids_, index, domain),
        std::to_string(number), originOf(origins, index));
    ++index;
    number += solid.isAdded ? 0 : 1;
  }
  add((scene.floor.color || scene.floor.paint.texture) && !scene.sea,
      {floor.low, {floor.high.x, floor.low.y, floor.high.z}}, "floor",
      earlier.empty() ? std::nullopt : std::optional<uint>(earlier.size() - 1));
  if (nodes == 0) return;
  storedGrids_ = device_->store(grids_);
  ticks_ = device_->allocate<uint>(nodes);
  for (const auto& [before, first] : kept)
    device_->run(CopyWordsArgs{.source = earlierTicks.from(before.first), .target = ticks_.from(first)},
                 volumeOf(before.nodes));
}

WetMap Wetting::view(double time) const {
  return {storedGrids_, ticks_, float(1 + (time - start_) * wetTicksPerSecond),
          ticks_.size() > 0 ? float(dryingTime_ * wetTicksPerSecond) : 0};
}

void Wetting::mark(const Solver& solver, double time) const {
  if (ticks_.size() == 0) return;
  const Stage stage(*device_, "wetting");
  device_->run(MarkWetArgs{.cut = solver.colliders().cut(),
                           .rows = solver.activeRows().rows(),
                           .bins = solver.particles().bins(),
                           .particles = solver.particles().sorted(),
                           .fraction = solver.fraction(),
                           .map = view(time)},
               solver.activeRows().cellCount());
}

Bounds Wetting::mappedPartOf(uint solid) const {
  if (ticks_.size() == 0 || grids_[solid].nodes.x == 0) return emptyBounds();
  const WetGrid& grid = grids_[solid];
  return {grid.origin, grid.origin + grid.spacing * vec3(grid.nodes - 1)};
}

std::vector<float> Wetting::read(uint solid, const std::vector<vec3>& points, double time) const {
  const Buffer<vec3> stored = device_->store(points);
  const Buffer<float> wetness = device_->allocate<float>(points.size());
  device_->run(
      ReadWetnessArgs{
          .map = view(time), .solids = solids_->view(), .points = stored, .wetness = wetness, .solid = solid},
      points.size());
  return device_->download(wetness);
}

void Wetting::save(Record& record) const {
  if (ticks_.size() == 0) return;
  std::vector<uint> ticks = device_->download(ticks_);
  device_->ranks().max(ticks);
  for (std::size_t index = 0; index < grids_.size(); ++index) {
    const auto first = ticks.begin() + grids_[index].first;
    if (grids_[index].nodes.x > 0)
      record.put(names_[index], std::vector(first, first + volumeOf(grids_[index].nodes)));
  }
}

/// What was baked with other looks, or by an earlier version, may have no grid, and is then dry.
void Wetting::restore(const Record& record) {
  device_->clear(ticks_);
  for (std::size_t index = 0; index < grids_.size(); ++index) {
    if (grids_[index].nodes.x == 0 || !record.has(names_[index])) continue;
    const std::vector<uint>& ticks = record.get<uint>(names_[index]);
    if (ticks.size() == volumeOf(grids_[index].nodes))
      device_->upload(ticks_.from(grids_[index].first), ticks);
  }
}

}  // namespace meniscus
