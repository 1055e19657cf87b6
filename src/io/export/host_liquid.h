#pragma once

#include <vector>

#include "geometry/shape_data.h"
#include "liquid/particles/source_attributes.h"
#include "meniscus/world.h"
#include "surface/host_field.h"

namespace meniscus {

struct WorldState;

/// What is exported beside the motion, as in SurfaceMesh.
struct Traits {
  vec3 color;
  vec3 vorticity;
  float age;
  uint source;
};

/// A copy on the host of a world's surface field and flow. Lengths are in cells.
class HostLiquid {
 public:
  /// `solids` are the world's, in the host's memory.
  HostLiquid(WorldState& world, const Shapes& solids);

  const Field& field() const { return field_.view(); }
  const Shapes& solids() const { return solids_; }
  const Bounds& domain() const { return domain_; }

  bool isInSolid(vec3 point) const;
  /// Within the surface and outside the solids. The point must be in the domain.
  bool holds(vec3 point) const { return fieldAt(field(), point) < 0 && !isInSolid(point); }
  bool isAllAir(uint brick) const { return field_.isAllAir(brick); }

  /// The mean of the particles around the point or, where there are none, of the nearest. Zero far from any.
  vec3 velocityAt(vec3 point) const;
  /// As the velocity is. The source is that of the nearest particle.
  Traits traitsAt(vec3 point) const;
  /// Of each particle, in the solver's order.
  std::vector<Traits> traitsOfParticles() const;
  bool hasColors() const { return hasColors_; }
  /// Those that particles reach.
  std::vector<ivec3> wetCells() const;

 private:
  struct CellTraits {
    vec4 dye{0};  ///< These three are weighted as the flow is.
    vec3 vorticity{0};
    float birth = 0;
    float heaviest = 0;
    uint source = 0;
  };

  void readParticles(WorldState& world);
  void gatherFlow();
  void findVorticity();
  /// Calls `visit(cell's number, weight)` for the cells that a mean at the point is taken over.
  template <class Visit>
  void forCellsOfMean(vec3 point, const Visit& visit) const;
  vec3 colorOf(vec4 dye) const;
  uint cellNumber(ivec3 cell) const { return indexInMap(field().map, clampToRegion(cells_, cell)); }

  Shapes solids_;
  Bounds domain_;
  CellRegion cells_;
  HostField field_;
  vec3 absorption_;
  double time_;
  bool hasColors_ = false;
  ParticleSnapshot particles_;
  std::vector<SourceAttributes> attributes_;
  std::vector<CellTraits> traits_;
  std::vector<vec4> flow_;  ///< By cell of the field's tiles: weighted velocities, and their weight.
};

}  // namespace meniscus
