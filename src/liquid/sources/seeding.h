#pragma once

#include <optional>
#include "geometry/shape_set.h"
#include "liquid/boundary/shape_bins.h"
#include "liquid/particles/particle_store.h"
#include "liquid/sources/fill_region.h"

namespace meniscus {

/// A FillRegion with the arrays that it points to.
struct BinnedFills {
  BinnedFills(Device& device, const Container& container, const ShapeSet& fills,
              const std::optional<Waves>& sea);

  FillRegion region;
  ShapeBins bins;
};

/// From a sample, a count that `Seeding` all but surely reaches.
std::uint64_t leastSeeds(Device& device, const Container& container, const ShapeSet& fills,
                         const std::optional<Waves>& sea);

/// Counts the particles that fills and a sea make, so that they can be allocated, and then places them.
class Seeding {
 public:
  /// Throws SceneError if the fills cover too many tiles. The arrays of `sea` must outlive this, unchanged.
  Seeding(Device& device, const Container& container, const ShapeSet& fills,
          const std::optional<Waves>& sea = {});

  uint count() const { return count_; }
  bool isAnyPartial() const { return isAnyPartial_; }
  /// Those that get particles, in order.
  const std::vector<ivec3>& tiles() const { return wetTiles_; }
  /// Those that make no particle.
  const std::vector<uint>& idleFills() const { return idleFills_; }
  /// Into an empty store.  With the solver's `walls`, deep particles
  /// start merged.
  void place(ParticleStore& particles, const std::vector<FillSettings>& fills, uint seed = 0,
             const std::optional<Bounds>& walls = {}) const;

 private:
  Buffer<uint> mergedStarts(const Bounds& walls) const;

  Device* device_;
  BinnedFills fills_;
  Buffer<ivec3> tiles_;  ///< Those that fills may touch.
  std::vector<ivec3> wetTiles_;
  Buffer<uint> starts_;  ///< By cell of `tiles_`.
  uint count_ = 0;
  bool isAnyPartial_ = false;

  std::vector<uint> idleFills_;
};

}  // namespace meniscus
