#pragma once

#include "geometry/shape_set.h"
#include "liquid/solver.h"
#include "liquid/sources/compiled_emitter.h"
#include "liquid/sources/regions.h"
#include "liquid/sources/seeding.h"
#include "liquid/volume_ledger.h"
#include "meniscus/world.h"
#include "rigid/bodies.h"
#include "sea/seam.h"
#include "sim/compiled_sea.h"
#include "sim/scene_edit.h"

namespace meniscus {

struct SceneSize;

Scene withPlanesLast(Scene scene);

/// A valid scene on a device, in cell units, before anything of the liquid's size is allocated.
///
/// Solids, lights and rays use floats, so the scene is moved to where those are precise. The domain's corner
/// goes to zero; or, along an axis on which the first source is far from that, a whole number of tiles below
/// it.
class CompiledScene {
 public:
  /// Throws SceneError for a scene that would not fit in memory.
  CompiledScene(Device& device, const Scene& scene);

  /// Returns the origins of the solids that keep their shapes. If it throws InputError, nothing has changed.
  Origins edit(const SceneEdit& edit, double time);
  const LiquidHistory& history() const { return history_; }
  /// For a fill that is added to a solver's liquid. Throws SceneError if it would not fit in memory.
  std::vector<Birth> birthsOf(Device& device, const Fill& fill, const Solver& solver) const;

  /// The scene with its planes after the other solids, which is the order of `solids()`.
  const Scene& givenScene() const { return given_; }
  /// The same, moved. All else here is about this one.
  const Scene& scene() const { return scene_; }
  /// Where its zero lies in the given scene, in metres.
  glm::dvec3 zero() const { return zero_; }
  /// Whether the given scene reaches beyond where floats in metres are precise.
  bool isFarOut() const;
  double cell() const { return scene_.domain.cell; }
  vec3 inCells(const Vec3& metres) const;
  /// Of the ledger's units.
  double cubicMetresOf(std::uint64_t units) const {
    return VolumeLedger::inParticles(units) * (cell() * cell() * cell() / particlesPerCell);
  }
  /// Of the places that a solid's `PlacedShape::position` takes, were it never turned from its first pose.
  Bounds boundsOfPath(uint solid) const;
  /// For either, one that has a parent gives the parent's.
  Bounds pathOfEmitter(std::size_t index) const;
  /// Of the places that a point takes, which is `shift` metres from a path. A path never overshoots its
  /// keyframes.
  template <class Key>
  Bounds boundsOfPath(Vec3 position, const std::vector<Key>& keyframes, Vec3 shift = {}) const {
    const auto here = [&] {
      const vec3 point = inCells({position.x + shift.x, position.y + shift.y, position.z + shift.z});
      return Bounds{point, point};
    };
    Bounds path = keyframes.empty() ? here() : emptyBounds();
    for (const Key& keyframe : keyframes) {
      position = keyframe.position.value_or(position);
      path = mergeBounds(path, here());
    }
    return path;
  }

  const ShapeSet& solids() const { return solids_; }
  Bodies& bodies() { return bodies_; }
  const Bodies& bodies() const { return bodies_; }
  const ShapeSet& fills() const { return fills_; }
  const std::vector<uint>& idleFills() const { return seeding_.idleFills(); }
  /// Null without one.
  const CompiledSea* sea() const { return sea_.get(); }
  /// Its domain is what is simulated now, which with a sea may differ from the scene's. It has the colliders
  /// of time 0,
  /// until an edit takes them away.
  const Container& container() const { return container_; }
  void moveDomain(const Bounds& domain);
  Bounds firstDomain() const;
  /// Empty unless the sea has a horizon. It moves smoothly, where the domain jumps.
  std::optional<Seam> seam() const;
  /// How far a solid is from where it was at time 0.
  glm::dvec3 travelOf(uint solid) const;
  /// The domain; but along an axis on which that is vast beside the fills and emitters, the part around
  /// those. Default cameras, lamps and floors are made to fit it.
  Bounds stage() const;
  const SceneEstimate& estimate() const { return estimate_; }

  /// Those of the fills come before it.
  std::uint64_t firstEmittedId() const;
  SolverSettings solverSettings() const;
  /// As they start.
  const std::vector<CompiledEmitter>& emitters() const { return emitters_; }
  const ShapeSet& emitterShapes() const { return emitterShapes_; }
  void placeParticles(Solver& solver) const;

 private:
  std::uint64_t firstParticles() const;
  std::uint64_t mostParticles() const;
  SceneSize size(Device& device) const;
  void declareAttributes(ParticleStore& particles) const;

  uint ranks_;
  Scene given_;
  glm::dvec3 zero_;
  Scene scene_;
  LiquidHistory history_;
  ShapeSet solids_;
  Bodies bodies_;
  ShapeSet fills_;
  ShapeSet emitterShapes_;
  std::vector<CompiledEmitter> emitters_;
  std::vector<glm::dvec3> firstPositions_;  ///< Of the solids.
  std::unique_ptr<CompiledSea> sea_;
  ShapeBins solidBins_;  ///< As they stand at time 0.
  Container container_;
  Seeding seeding_;

  SceneEstimate estimate_;
};

}  // namespace meniscus
