#pragma once

#include "core/record.h"
#include "geometry/origins.h"
#include "geometry/shape_set.h"
#include "surface/wet_map.h"

namespace meniscus {

class Solver;

/// Keeps the wet map. A scene with no matte solid and no painted floor has none.
class Wetting {
 public:
  /// `floor` is the part of it that can get wet.
  Wetting(Device& device, const Scene& scene, const ShapeSet& solids, const Bounds& floor);

  /// After an edit. `origins` are of the solids that keep their shapes, and so stay as wet as they are.
  void assign(const Scene& scene, const Bounds& floor, const Origins& origins);

  /// After a step, with the particles sorted.
  void mark(const Solver& solver, double time) const;

  WetMap view(double time) const;
  /// The places on a solid, or on the floor, that have a grid.
  Bounds mappedPartOf(uint solid) const;
  std::vector<float> read(uint solid, const std::vector<vec3>& points, double time) const;

  void save(Record& record) const;
  void restore(const Record& record);

 private:
  Device* device_;
  const ShapeSet* solids_;
  double start_;
  double dryingTime_;
  std::vector<WetGrid> grids_;
  std::vector<std::string> names_;  ///< In a cache.
  Buffer<WetGrid> storedGrids_;
  Buffer<uint> ticks_;
};

}  // namespace meniscus
