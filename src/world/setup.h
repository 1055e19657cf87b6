#pragma once

#include "geometry/shape_set.h"
#include "liquid/nozzle.h"
#include "liquid/seeding.h"
#include "liquid/solver.h"
#include "meniscus/world.h"
#include "rigid/bodies.h"

namespace meniscus {

Scene withPlanesLast(Scene scene);

/// A valid scene on a device, in cell units, before anything of the liquid's size is allocated.
class Setup {
 public:
  /// Throws SceneError for a scene that would not fit in memory.
  Setup(Device& device, const Scene& scene);

  /// The scene with its planes after the other solids, which is the order of `solids()`.
  const Scene& scene() const { return scene_; }
  double cell() const { return scene_.domain.cell; }
  vec3 inCells(const Vec3& metres) const;
  /// Of the places that a solid or an emitter takes. A path never overshoots its keyframes.
  template <class Key>
  Bounds boundsOfPath(Vec3 position, const std::vector<Key>& keyframes) const {
    Bounds path = keyframes.empty() ? Bounds{inCells(position), inCells(position)} : emptyBounds();
    for (const Key& keyframe : keyframes) {
      position = keyframe.position.value_or(position);
      path = mergeBounds(path, {inCells(position), inCells(position)});
    }
    return path;
  }

  const ShapeSet& solids() const { return solids_; }
  Bodies& bodies() { return bodies_; }
  const Bodies& bodies() const { return bodies_; }
  const ShapeSet& fills() const { return fills_; }
  const std::vector<uint>& idleFills() const { return seeding_.idleFills(); }
  const Container& container() const { return container_; }
  const SceneEstimate& estimate() const { return estimate_; }

  SolverSettings solverSettings() const;
  std::vector<Nozzle> nozzles() const;
  void placeParticles(ParticleStore& particles) const;

 private:
  std::uint64_t capacity() const;

  Scene scene_;
  ShapeSet solids_;
  Bodies bodies_;
  ShapeSet fills_;
  Container container_;
  Seeding seeding_;
  bool isOnCpu_;
  SceneEstimate estimate_;
};

template <class Item>
std::vector<Shape> shapesOf(const std::vector<Item>& items) {
  std::vector<Shape> shapes(items.size());
  std::ranges::transform(items, shapes.begin(), &Item::shape);
  return shapes;
}

}  // namespace meniscus
