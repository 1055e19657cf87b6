#pragma once

#include <vector>

#include "grid/grid.h"
#include "liquid/particles/particles.h"
#include "liquid/particles/source_attributes.h"

namespace meniscus {

struct WorldState;

/// What is exported of a place in the liquid, as in SurfaceMesh.
struct Traits {
  vec3 velocity;
  vec3 color;
  vec3 vorticity;
  float age;
  uint source;
};

/// A copy on the host of a world's flow. Lengths are in cells. It holds until the world changes.
class HostLiquid {
 public:
  explicit HostLiquid(WorldState& world);

  /// The mean of the particles around the point or, where there are none, of the nearest. Zero far from any.
  /// The source is that of the nearest particle.
  Traits traitsAt(vec3 point) const;
  /// Of each particle, in the solver's order, without its velocity.
  std::vector<Traits> traitsOfParticles() const;
  bool hasColors() const { return hasColors_; }
  /// Those that particles reach.
  std::vector<ivec3> wetCells() const;

 private:
  /// What sources have given to the particles around a cell, weighted as the flow is.
  struct Marks {
    void add(float weight, const Marks& other);

    vec4 dye{0};
    float birth = 0;
    float heaviest = 0;
    uint source = 0;
  };

  void readParticles(WorldState& world);
  /// Trilinear sums over the particles, by cell. `add(sum, weight, particle)` adds one.
  template <class Sum, class Add, class Merge>
  std::vector<Sum> sumsOnCells(const Add& add, const Merge& merge) const;
  void findVorticity();
  /// Calls `visit(cell's number, weight)` for the cells that a mean at the point is taken over.
  template <class Visit>
  void forCellsOfMean(vec3 point, const Visit& visit) const;
  vec3 colorOf(vec4 dye) const;
  vec3 vectorIn(const std::vector<float>& streams, uint particle) const {
    return {streams[particle], streams[stride_ + particle], streams[2 * stride_ + particle]};
  }
  uint cellNumber(ivec3 cell) const { return cellIndex(grid_, clampToRegion(cells_, cell)); }

  Grid grid_;
  CellRegion cells_;
  std::size_t cellCount_;
  vec3 absorption_;
  double time_;
  Marks usual_;
  bool hasColors_ = false;

  std::size_t stride_ = 0;
  std::vector<uint> particleCells_;
  std::vector<float> offsets_;
  std::vector<float> velocities_;
  std::vector<Marks> particleMarks_;  ///< Empty if all are `usual_`, and so is `marks_`.

  std::vector<vec4> flow_;  ///< By cell: weighted velocities, and their weight.
  std::vector<vec3> vorticities_;
  std::vector<Marks> marks_;
};

}  // namespace meniscus
